package memory

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memvault/index"
	"memvault/vault"
)

func newStore(t *testing.T) *Store {
	t.Helper()
	for _, variable := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	s, err := Open(Options{}.In(t.TempDir(), t.TempDir()))
	check(t, err)
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// secret has the shape of a token, and is none.
var secret = "ghp_" + strings.Repeat("a1B2c3", 6)

func TestANoteThatVanishesMidReadIsLeftOut(t *testing.T) {
	s := newStore(t)
	gone, staying := &vault.Note{Title: "Wombat one"}, &vault.Note{Title: "Wombat two"}
	check(t, s.Update(t.Context(), func(tx *Tx) error { return tx.Put(gone, staying) }))
	check(t, s.Read(t.Context(), index.Stat, func(v *View) error {
		check(t, s.Vault.Remove(gone.Name))
		results, err := v.Search(Query{Text: "wombat", Whole: true})
		if len(results) != 1 || results[0].ID != staying.ID {
			t.Errorf("got %+v", results)
		}
		return err
	}))
}

func TestASuccessorComesJustAboveItsNoteHoweverFarDown(t *testing.T) {
	s := newStore(t)
	var notes []*vault.Note
	for i := range 100 {
		old := &vault.Note{ID: vault.NewID(), Title: fmt.Sprint("Wombat ", i)}
		notes = append(notes, old)
		if i%5 == 0 {
			notes = append(notes, &vault.Note{Title: fmt.Sprint("Numbat ", i), Supersedes: []string{old.ID}})
		}
	}
	check(t, s.Update(t.Context(), func(tx *Tx) error { return tx.Put(notes...) }))
	check(t, s.Read(t.Context(), index.Stat, func(v *View) error {
		results, err := v.Search(Query{Text: "wombat", Limit: 200})
		if len(results) != len(notes) {
			t.Fatalf("got %d of %d notes", len(results), len(notes))
		}
		for i, r := range results {
			if len(r.Supersedes) > 0 && results[i+1].ID != r.Supersedes[0] {
				t.Errorf("%q is above %q", r.Title, results[i+1].Title)
			}
		}
		return err
	}))
}

func TestPutRedactsWhatWasAddedAfterPrepare(t *testing.T) {
	s := newStore(t)
	n := &vault.Note{Title: "Deploy"}
	check(t, s.Update(t.Context(), func(tx *Tx) error {
		tx.Prepare(n, false)
		n.AddParagraph("Use " + secret + ".")
		return tx.Put(n)
	}))
	data, err := s.Vault.ReadFile(n.Name)
	check(t, err)
	if text := string(data); strings.Contains(text, secret) || !strings.Contains(text, "Use ") || vault.DigestOf(data) != n.Digest {
		t.Errorf("the file has %s", data)
	}
}

func TestEveryWayOutOfAViewIsMasked(t *testing.T) {
	s := newStore(t)
	text := "---\nid: k7f3q9d2mx\ntitle: Wombat " + secret + "\ndescription: See " + secret + "\n---\nWombat key " + secret + "\n"
	check(t, s.Vault.Write(vault.File{Name: "by-hand.md", Data: []byte(text)}))
	for _, masked := range []bool{true, false} {
		check(t, s.For(Audience{Masked: masked}).Read(t.Context(), index.Stat, func(v *View) error {
			d, err := v.Resolve("k7f3q9d2mx")
			check(t, err)
			found, err := v.Search(Query{Text: "key", Snippets: true})
			check(t, err)
			shown, err := v.Show("k7f3q9d2mx")
			check(t, err)
			for way, text := range map[string]string{
				"Header": v.Header(d).Title, "Recall": v.Recall(d).Description, "Body": v.Body(d),
				"Search": found[0].Snippet, "Show": shown[0].Body, "Disclose": v.Env().Disclose(d.Note())[0].Title,
			} {
				if strings.Contains(text, secret) == masked {
					t.Errorf("%s, masked %v: %q", way, masked, text)
				}
			}
			return nil
		}))
	}
}

func TestOnlyAnAgentsReadingIsRecorded(t *testing.T) {
	s, start := newStore(t), time.Now()
	added, err := s.Add(t.Context(), NewNote{Title: "Supplier terms", Encrypt: true})
	check(t, err)
	for _, audience := range []Audience{{}, {Guest: true, Decrypt: true}, {Agent: true}} {
		check(t, s.For(audience).Read(t.Context(), index.Stat, func(v *View) error {
			_, err := v.Show(added.ID)
			return err
		}))
		if got := s.ExposureSince(start).Encrypted; got != audience.Agent {
			t.Errorf("after %+v has read it, the exposure is %v", audience, got)
		}
	}
}

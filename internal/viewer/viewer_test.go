package viewer

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memvault/index"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/textutil"
	"memvault/vault"
)

func mustHave(t *testing.T, page string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if unwanted, ok := strings.CutPrefix(text, "!"); ok && strings.Contains(page, unwanted) {
			t.Errorf("the page has %q", unwanted)
		} else if !ok && !strings.Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func TestEveryLinkLeadsSomewhereAndNothingIsWritten(t *testing.T) {
	s := newShop(t)
	addresses := []string{"/"}
	for i := 0; i < len(addresses); i++ {
		page := s.get(addresses[i])
		if strings.HasPrefix(addresses[i], "/static/") {
			continue
		}
		mustHave(t, page, `!class="dangling"`, "!ZgotmplZ", "!No note matches")
		for _, address := range submatches(`(?:href|src)="(/[^"#]*)`, page) {
			address = html.UnescapeString(address)
			if !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	if notes := strings.Count(strings.Join(addresses, ""), "/note/"); notes != 20 {
		t.Errorf("reached %d notes of 20", notes)
	}
	if changes := s.Git("status", "--porcelain"); changes != "" {
		t.Errorf("reading changed the work tree:\n%s", changes)
	}
}

func TestSearchAndFilters(t *testing.T) {
	s := newShop(t)
	for query, want := range map[string]int{
		"q=deadlock": 1, "q=deadl": 1, "q=idempotenc": 1, "q=zebra": 0, "q=" + url.QueryEscape(`("deadlock`): 1,
		"type=Decision": 5, "tag=%23money": 3, "tag=runbook": 1, "file=stock": 2, "file=total.go": 3,
		"author=frontend": 4, "agent=codex": 5, "since=2027-01-02": 3, "until=2026-11-03": 1, "session=t5w1ch7e3a": 3,
		"trust=merged": 20, "trust=draft": 0, "code=current": 2, "q=cents&type=bugfix": 1,
	} {
		if got := s.listed("/search?" + query); len(got) != want {
			t.Errorf("%s lists %q, want %d notes", query, got, want)
		}
	}
	mustHave(t, s.get("/search?q=locking"), "<mark>Lock</mark> stock rows")
	mustHave(t, s.get("/search?q=goroutines"), "from 20 <mark>goroutines</mark>")
	mustHave(t, s.get("/search?since=01/02/2027"), "is ambiguous")
	mustHave(t, s.get("/search?trust=maybe"), "trust is one of")
	mustHave(t, s.get("/search?q="+strings.Repeat("a", 70_000)), "at most 64 KiB")
}

func TestNotePage(t *testing.T) {
	s := newShop(t)
	mustHave(t, s.get("/note/k7f3"), "How this changed", `href="/note/`+floats, "Linked from",
		"checkout/total.go:8-16", "func Total(order Order)", "unchanged since")
	mustHave(t, s.get("/history/"+cents), "Charge the total in cents")
	mustHave(t, s.get("/note/"+floats), "Replaced by", `href="/note/`+cents)

	code, _ := os.ReadFile(filepath.Join(s.Dir, "checkout/total.go"))
	s.Write("checkout/total.go", "// Moved.\n"+strings.Replace(string(code), "+50", "+49", 1))
	mustHave(t, s.get("/note/"+cents), "checkout/total.go:9-17", "49)/100", "edited since")
}

func TestAttentionFollowsTheWorkTree(t *testing.T) {
	s := newShop(t)
	mustHave(t, s.get("/attention"), "All is in order")
	s.Write(".memory/inbox/a.md", "---\nid: inboxed\n---\n")
	s.Write(".memory/b.md", "---\nid: rival\ntype: decision\ntitle: Use a decimal library\nsupersedes: "+floats+"\n---\n")
	s.Write(".memory/c.md", "---\ntitle: [\n---\n")
	s.check(os.Remove(filepath.Join(s.Dir, "stock/reserve.go")))
	s.check(os.Remove(filepath.Join(s.Dir, "mail/outbox.go")))
	mustHave(t, s.get("/attention"), "They supersede the same note", "Errors <small>2 items<", "Drafts <small>2 items<",
		"Inbox <small>1 item<", "Decisions in doubt <small>1 item<", "Code changed <small>2 items<")

	s.Git("checkout", "--", "stock", "mail")
	s.Git("checkout", "-b", "work")
	s.Commit("Add notes")
	mustHave(t, s.get("/attention"), "!Drafts", "!Code changed", "!in doubt")
	if got := s.listed("/search?trust=branch&type=decision"); !slices.Equal(got, []string{"rival"}) {
		t.Errorf("on the branch: %q", got)
	}
}

func TestASupersededDecisionIsNotInDoubt(t *testing.T) {
	s := newShop(t)
	s.check(os.Remove(filepath.Join(s.Dir, "checkout/total.go")))
	const doubtful = "/search?code=stale&type=decision"
	if got := s.listed(doubtful); !slices.Contains(got, cents) || slices.Contains(got, floats) {
		t.Errorf("before: %q", got)
	}
	s.Write(".memory/b.md", "---\ntype: decision\nsupersedes: "+cents+"\n---\n")
	if got := s.listed(doubtful); slices.Contains(got, cents) {
		t.Errorf("after: %q", got)
	}
}

func TestNextSessionIsWhatAHookInjects(t *testing.T) {
	s := newShop(t)
	injection, err := recall.At(t.Context(), s.memory.Env, recall.Request{Event: event.Event{Kind: event.SessionStart, Session: "s"}})
	want := injection.Text
	s.check(err)
	page := s.get("/context")
	shown := strings.Join(submatches(`>([^<]*)`, submatches(`(?s)<pre class="told"(.*)</pre>`, page)[0]), "")
	shown = html.UnescapeString(shown)
	if shown != want {
		t.Errorf("shows\n%s\nwant\n%s", shown, want)
	}
	mustHave(t, page, count(textutil.Tokens(want), "token"), `href="/note/`+cents)
}

func TestPagesOfALongListMeet(t *testing.T) {
	s := emptyShop(t)
	for i := range 2*pageSize + 1 {
		s.Write(fmt.Sprintf(".memory/%d-01-01-note.md", 1940+i), "text")
	}
	seen := slices.Concat(s.listed("/"), s.listed("/?page=2"), s.listed("/?page=3"))
	if len(textutil.Unique(seen)) != 2*pageSize+1 || len(seen) != 2*pageSize+1 {
		t.Errorf("the pages list %d notes", len(seen))
	}
	mustHave(t, s.get("/?page=3"), `rel="prev"`, `!rel="next"`)
	mustHave(t, s.get("/activity"), "81 notes since January 1940", "each year", "leaves out 17 notes from before")
}

func TestEmptyVaultSaysWhatToDo(t *testing.T) {
	s := emptyShop(t)
	for _, address := range []string{"/", "/decisions", "/graph", "/activity"} {
		mustHave(t, s.get(address), "memvault note add")
	}
	s.Commit("Add the vault")
	mustHave(t, s.get("/attention"), "All is in order")
	mustHave(t, s.get("/context"), "Next session")
}

func TestRefusals(t *testing.T) {
	s := newShop(t)
	for request, want := range map[string]int{
		"POST /": 405, "DELETE /note/" + cents: 405, "GET /nowhere": 404, "GET /note/zzzzzz": 404, "GET /?page=9": 404,
		"GET /static/": 404, "GET /static/..%2fpages/layout.html": 404, "GET /note/..%2f..%2fcheckout%2ftotal.go": 404,
		"GET /graph?note=zzzzzz": 404, "GET /graph?since=soon": http.StatusBadRequest,
	} {
		method, address, _ := strings.Cut(request, " ")
		if got, _ := s.request(method, address); got != want {
			t.Errorf("%s: status %d, want %d", request, got, want)
		}
	}
}

func TestAnchorsShowNothingPrivate(t *testing.T) {
	s := newShop(t)
	const text = "first = 1\nsecond = \"marker\"\nthird = 3\n"
	s.Write("plain.txt", text)
	s.anchor(oneCent, "plain.txt:1-3")
	var notes []*memory.Result
	s.check(s.memory.Read(t.Context(), index.Stat, func(v *memory.View) (err error) {
		notes, err = v.Show(oneCent)
		return err
	}))
	mustHave(t, s.get("/note/"+oneCent), "marker")

	outside := filepath.Join(filepath.Dir(s.Dir), "outside.txt")
	s.check(os.WriteFile(outside, []byte(text), 0o600))
	s.check(os.Remove(filepath.Join(s.Dir, "plain.txt")))
	s.Write(".env", text)
	s.Write(".git/private", text)
	_ = os.Symlink(outside, filepath.Join(s.Dir, "out")) // not everyone may, on Windows
	_ = os.Symlink(".env", filepath.Join(s.Dir, "in"))
	for _, file := range []string{"../outside.txt", outside, "out", "in", ".env", ".git/private", "x/../.git/private"} {
		s.Write(".memory/prying.md", "---\nid: prying\nanchors:\n  - "+strings.Replace(notes[0].Anchors[0], "plain.txt", file, 1)+"\n---\n")
		if strings.Contains(s.get("/note/prying"), "marker") {
			t.Errorf("shows %s", file)
		}
	}
}

func TestDocumentsCanOnlyBeRead(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/config.yaml", "format: 1\nsources: [docs]\n")
	s.Write("docs/guide.md", "# Guide\n\nSee [tax](tax.md).\n\n## Parcels\n\n"+strings.Repeat("Weigh it. ", 300)+
		"\n\n## Labels\n\n"+strings.Repeat("Print it. ", 300))
	s.Write("docs/tax.md", "# Tax\n\nBy country.")
	s.Commit("Add docs")
	hits := s.listed("/search?q=print")
	if len(hits) != 1 {
		t.Fatalf("found %q", hits)
	}
	mustHave(t, s.get("/note/"+url.PathEscape(hits[0])), "Print it.", "docs/guide.md", "The rest of this document", "!data-ref", "!retired")
	mustHave(t, s.get("/note/"+vault.FileID("docs/guide.md")), `<a href="/note/`+vault.FileID("docs/tax.md")+`">tax</a>`, "!default branch")
	mustHave(t, s.get("/attention"), "All is in order")
}

func TestASuccessorIsListedAndCountedHoweverFarDown(t *testing.T) {
	s := emptyShop(t)
	for i := range 99 {
		s.Write(fmt.Sprintf(".memory/n%d.md", i), "# Parcel parcel")
	}
	s.Write(".memory/old.md", "---\nid: old\n---\n# Old\n\nOne parcel among many other words.")
	s.Write(".memory/new.md", "---\nid: new\nsupersedes: old\n---\n# New")
	mustHave(t, s.get("/search?q=parcel"), "101 notes")
	got := slices.Concat(s.listed("/search?q=parcel&page=5"), s.listed("/search?q=parcel&page=6"))
	if !slices.Equal(got[19:], []string{"new", "old"}) {
		t.Errorf("the last hits are %q", got)
	}
}

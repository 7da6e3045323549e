package index

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// A fixture is a vault and the folder for its index.
type fixture struct {
	t *testing.T
	Options
}

func newFixture(t *testing.T) *fixture {
	return &fixture{t, Options{Vault: &vault.Vault{Dir: t.TempDir()}, Dir: filepath.Join(t.TempDir(), "index")}}
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// write writes in place, so that an edit leaves the folder's time alone.
func (f *fixture) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(f.Vault.Path(name)), 0o755))
	f.must(os.WriteFile(f.Vault.Path(name), []byte(text), 0o644))
}

func (f *fixture) search(care Freshness, text string) (names []string) {
	options := f.Options
	options.Freshness = care
	err := Use(func(s Set) error {
		names = nil
		for hit := range s.Search(text, Filter{}) {
			if hit.Note() != nil {
				names = append(names, hit.Name())
			}
		}
		return nil
	}, options)
	if err != nil {
		f.t.Error(err)
	}
	return names
}

func (f *fixture) expect(care Freshness, text string, want ...string) {
	f.t.Helper()
	if got := f.search(care, text); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		f.t.Errorf("%q finds %q, want %q", text, got, want)
	}
}

func TestSearchSeesEveryKindOfChange(t *testing.T) {
	f := newFixture(t)
	f.expect(Stat, "apple")
	f.write("a/one.md", "apple")
	f.write("b/two.md", "apple")
	f.expect(Hook, "apple", "a/one.md", "b/two.md")

	info, err := os.Stat(f.Vault.Path("a/one.md"))
	f.must(err)
	f.write("a/one.md", "grape")
	f.must(os.Chtimes(f.Vault.Path("a/one.md"), info.ModTime(), info.ModTime()))
	f.expect(Stat, "grape", "a/one.md")
	f.write("a/one.md", "lemon")
	f.expect(Stat, "lemon grape", "a/one.md")
	f.expect(Stat, "grape")

	f.must(os.Rename(f.Vault.Path("b"), f.Vault.Path("a/c")))
	f.expect(Hook, "apple", "a/c/two.md")
	f.must(os.RemoveAll(f.Vault.Path("a")))
	f.expect(Hook, "apple lemon")
}

func TestOnlyNotesAreIndexed(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"README.md", "a/index.md", "log.md", ".trash/old.md", "a.txt", "a/NOTE.MD"} {
		f.write(name, "apple")
	}
	outside := t.TempDir()
	f.must(os.WriteFile(filepath.Join(outside, "x.md"), []byte("apple"), 0o644))
	if os.Symlink(outside, f.Vault.Path("linked")) == nil {
		f.must(os.Symlink(filepath.Join(outside, "x.md"), f.Vault.Path("x.md")))
	}
	f.expect(Stat, "apple", "a/NOTE.MD")
}

func TestAHookRereadsANoteEditedInPlace(t *testing.T) {
	f := newFixture(t)
	f.write("2027-01-01.md", "# Old")
	f.expect(Stat, "old", "2027-01-01.md")
	f.write("2027-01-01.md", "# New")
	f.Freshness = Hook
	f.must(Use(func(s Set) error {
		if n := slices.Collect(s.All(Filter{}))[0].Note(); n.Title != "New" || !s[0].Behind {
			t.Errorf("title %q, behind %v", n.Title, s[0].Behind)
		}
		return nil
	}, f.Options))
}

func TestDamageIsRepaired(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)/2] },
		"zeroed":    func(data []byte) []byte { clear(data[len(data)/3:]); return data },
	} {
		for _, pattern := range []string{manifestName, "*" + partExtension} {
			for _, keepTime := range []bool{false, true} {
				t.Run(fmt.Sprint(name, pattern, keepTime), func(t *testing.T) {
					f := newFixture(t)
					f.write("a.md", "apple")
					f.expect(Stat, "apple", "a.md")
					files, _ := filepath.Glob(filepath.Join(f.Dir, pattern))
					info, err := os.Stat(files[0])
					f.must(err)
					data, _ := os.ReadFile(files[0])
					f.must(os.WriteFile(files[0], damage(data), 0o600))
					if keepTime {
						f.must(os.Chtimes(files[0], info.ModTime(), info.ModTime()))
					}
					f.expect(Stat, "apple", "a.md")
				})
			}
		}
	}
}

func TestDamageMetByAWorkerIsRepaired(t *testing.T) {
	f := newFixture(t)
	f.write("a.md", "apple")
	var once sync.Once
	f.FirstCommit = func(string) time.Time {
		once.Do(func() { panic("as a cut file would") })
		return time.Time{}
	}
	f.expect(Stat, "apple", "a.md")
}

func TestReadingNeedsNeitherTheLockNorTheFolder(t *testing.T) {
	f := newFixture(t)
	f.write("a.md", "apple")
	f.expect(Stat, "apple", "a.md")
	unlock, err := fsutil.Lock(filepath.Join(f.Dir, lockName), 0)
	f.must(err)
	defer unlock()
	f.write("b.md", "apple")
	f.expect(Hook, "apple", "a.md", "b.md")

	f.Dir = f.Vault.Path("a.md/index")
	f.expect(Stat, "apple", "a.md", "b.md")
}

func TestPurgeLeavesNoTrace(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a.md", "b.md", "c.md", "quokka.md"} {
		f.write(name, "apple")
	}
	f.search(Stat, "apple")
	f.must(f.Vault.Remove("quokka.md"))
	f.expect(purge, "apple", "a.md", "b.md", "c.md")
	files, _ := filepath.Glob(filepath.Join(f.Dir, "*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "quokka") {
			t.Errorf("%s still has the note", file)
		}
	}
}

// Updates and merges must leave the order that a rebuild gives.
func TestRandomChangesAgreeWithARebuild(t *testing.T) {
	f := newFixture(t)
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("cart order stock price refund queue lock retry")
	for range 40 {
		for range 1 + random.IntN(8) {
			name := fmt.Sprintf("f%d/2027-01-01-%d.md", random.IntN(3), random.IntN(60))
			text := ""
			for range random.IntN(12) {
				text += words[random.IntN(len(words))] + " "
			}
			if f.write(name, text); text == "" {
				f.must(f.Vault.Remove(name))
			}
		}
		f.search(Stat, "cart")
	}
	if parts, _ := filepath.Glob(filepath.Join(f.Dir, "*"+partExtension)); len(parts) > 2*fewParts {
		t.Errorf("%d parts were left", len(parts))
	}
	updated := f.search(Stat, "cart retry")
	if diff := cmp.Diff(f.search(rebuild, "cart retry"), updated); diff != "" || len(updated) < 20 {
		t.Errorf("%d hits (-rebuilt +updated):\n%s", len(updated), diff)
	}
}

func TestManyWritersAndReaders(t *testing.T) {
	f := newFixture(t)
	var all sync.WaitGroup
	for writer := range 8 {
		all.Go(func() {
			for i := range 8 {
				word := fmt.Sprintf("w%dx%d", writer, i)
				if err := f.Vault.Write(vault.File{Name: word + ".md", Data: []byte(word)}); err != nil {
					t.Error(err)
				}
				if got := f.search(Stat, word); len(got) == 0 || got[0] != word+".md" {
					t.Errorf("%s finds %q", word, got)
				}
			}
		})
	}
	all.Wait()
}

func TestOrderHoldsPastTheFirstPage(t *testing.T) {
	notes := make([]*vault.Note, 1500)
	for i, day := range rand.New(rand.NewPCG(3, 4)).Perm(len(notes)) {
		notes[i] = &vault.Note{ID: fmt.Sprint(i), Name: fmt.Sprint(i, ".md"), Created: time.Unix(int64(day/3)*86400, 0)}
	}
	ix := indexOf(t, notes)
	if docs := slices.Collect(Set{ix}.Oldest(Filter{})); len(docs) != len(notes) || !slices.IsSortedFunc(docs, Doc.Compare) {
		t.Errorf("%d notes came back, or not in order", len(docs))
	}
}

func TestSuccessorsAreFoundHoweverOftenTheyAreAskedFor(t *testing.T) {
	notes := make([]*vault.Note, 1000)
	for i := range notes {
		notes[i] = &vault.Note{ID: fmt.Sprint("n", i), Name: fmt.Sprint(i, ".md"), Supersedes: []string{fmt.Sprint("n", i-1)}}
	}
	set := Set{indexOf(t, notes)}
	for range 2 {
		for i, n := range notes {
			if docs := set.Having(FieldSupersedes, n.ID); len(docs) != min(1, len(notes)-1-i) {
				t.Fatalf("%s has %d successors", n.ID, len(docs))
			}
		}
	}
}

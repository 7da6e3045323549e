package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"memvault/index/internal/segment"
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

func (f *fixture) search(freshness Freshness, text string) (names []string) {
	options := f.Options
	options.Freshness = freshness
	err := Use(func(s Set) error {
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

func (f *fixture) expect(freshness Freshness, text string, want ...string) {
	f.t.Helper()
	if got := f.search(freshness, text); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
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

func TestAWatchedIndexSeesAnEditMadeJustBefore(t *testing.T) {
	f := newFixture(t)
	f.Watcher = new(Watcher)
	unwatched := &fixture{t, f.Options}
	unwatched.Watcher = nil
	// The second search finds the index in step, and the third relies on that.
	expect := func(text string, want ...string) {
		t.Helper()
		for range 3 {
			f.expect(Stat, text, want...)
		}
	}
	for _, name := range []string{"one.md", "a/one.md", "a/b/one.md"} {
		for _, word := range []string{"apple", "grape", "lemon"} {
			f.write(name, word)
			expect(word, name)
		}
		f.write(name, "melon")
		unwatched.expect(Stat, "melon", name) // another process indexes it first
		expect("melon", name)
		f.write(name, "")
	}
	f.must(os.Rename(f.Vault.Path("a"), f.Vault.Path("moved")))
	f.write("a/one.md", "apple")
	expect("apple", "a/one.md")
	f.write("moved/b/one.md", "grape")
	expect("grape", "moved/b/one.md")
	f.write("a/one.md", "lemon")
	expect("lemon", "a/one.md")
	f.must(os.RemoveAll(f.Dir))
	expect("lemon", "a/one.md")
}

func TestCompactingLeavesFewerSegmentsAndTheSameNotes(t *testing.T) {
	f := newFixture(t)
	var names []string
	for i := range 6 {
		names = append(names, fmt.Sprint(i, ".md"))
		f.write(names[i], "apple")
		f.expect(Stat, "apple", names...)
	}
	f.must(Compact(f.Options))
	segments, err := filepath.Glob(filepath.Join(f.Dir, "*"+segment.Extension))
	f.must(err)
	if len(segments) > 2 {
		t.Errorf("%d segments are left", len(segments))
	}
	f.expect(Stat, "apple", names...)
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
		if n := slices.Collect(s.All(Filter{}))[0].Note(); n.Title != "New" {
			t.Errorf("got the title %q", n.Title)
		}
		return nil
	}, f.Options))
}

func TestDamageIsRepaired(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)/2] },
		"flipped":   func(data []byte) []byte { data[len(data)/2]++; return append(data, 0) },
		"zeroed":    func(data []byte) []byte { clear(data[len(data)/3:]); return data },
	} {
		for _, pattern := range []string{manifestName, "*" + segment.Extension} {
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

func TestAFileCutDuringAReadEndsThatReadAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be cut")
	}
	f := newFixture(t)
	f.write("a.md", "apple")
	reads := 0
	err := Use(func(s Set) error {
		reads++
		files, _ := filepath.Glob(filepath.Join(f.Dir, "*"+segment.Extension))
		f.must(os.Truncate(files[0], 0))
		t.Errorf("the read went on, with %d notes", len(slices.Collect(s.Search("apple", Filter{}))))
		return nil
	}, f.Options)
	if !errors.Is(err, segment.ErrDamaged) || reads != 1 {
		t.Errorf("got %v after %d reads", err, reads)
	}
	f.expect(Stat, "apple", "a.md")
}

func TestABugIsNotTakenForDamage(t *testing.T) {
	f := newFixture(t)
	f.write("a.md", "apple")
	f.expect(Stat, "apple", "a.md")
	var missing *vault.Note
	for name, read := range map[string]func(Set){
		"in the read": func(Set) { t.Log(missing.ID) },
		"in a worker": func(s Set) {
			for range ReadAhead(s.All(Filter{}), func(Doc) string { return missing.ID }) {
				t.Error("a note was loaded")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				cause := fmt.Sprint(recover())
				if !strings.Contains(cause, "nil pointer") || !fsutil.Exists(filepath.Join(f.Dir, manifestName)) {
					t.Errorf("the panic was %s, or the index was discarded", cause)
				}
			}()
			f.must(Use(func(s Set) error { read(s); return nil }, f.Options))
		})
	}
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
	f.must(Purge(f.Options))
	f.expect(Stat, "apple", "a.md", "b.md", "c.md")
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
	if parts, _ := filepath.Glob(filepath.Join(f.Dir, "*"+segment.Extension)); len(parts) > 2*fewSegments {
		t.Errorf("%d parts were left", len(parts))
	}
	updated := f.search(Stat, "cart retry")
	_, err := Rebuild(f.Options)
	f.must(err)
	if diff := cmp.Diff(f.search(Stat, "cart retry"), updated); diff != "" || len(updated) < 20 {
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

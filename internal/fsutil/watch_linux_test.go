package fsutil

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAWatcherSeesEachChangeAtOnce(t *testing.T) {
	watched, other := t.TempDir(), t.TempDir()
	if !isLocal(watched) {
		t.Skip("the temporary folder is on a file system that is not watched")
	}
	write := func(dir string) {
		if err := os.WriteFile(filepath.Join(dir, "a.md"), []byte("text"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var w Watcher
	w.Sig([]string{other})
	for range 100 {
		before := w.Sig([]string{watched})
		write(other)
		if before == UnknownSig || w.Sig([]string{watched}) != before {
			t.Fatal("the signature of an unchanged folder does not hold")
		}
		write(watched)
		if w.Sig([]string{watched}) == before {
			t.Fatal("an edit went unseen")
		}
	}

	// The queue holds 16,384 events by default, and then loses the rest.
	before := w.Sig([]string{watched})
	for range 10_000 {
		write(other)
	}
	write(watched)
	if w.Sig([]string{watched}) == before {
		t.Error("an edit went unseen when the queue was full")
	}
	if w.Sig([]string{filepath.Join(watched, "missing")}) != UnknownSig {
		t.Error("a missing folder has a signature")
	}
}

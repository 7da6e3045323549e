package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestChangesWaitForAReader(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"write":  func(path string) error { return WriteFile(path, nil, 0o600) },
		"batch":  func(path string) error { return WriteFiles([]File{{Path: path}, {Path: path + "2"}}, 0o600) },
		"rename": func(path string) error { return Rename(path, path+"2") },
		"remove": Remove,
	} {
		path := filepath.Join(t.TempDir(), "note")
		must(t, WriteFile(path, []byte("old"), 0o600))
		reader, err := os.Open(path)
		must(t, err)
		var closing sync.WaitGroup
		closing.Go(func() {
			time.Sleep(50 * time.Millisecond)
			_ = reader.Close()
		})
		err = change(path)
		closing.Wait()
		if data, _ := ReadFile(path); err != nil || len(data) > 0 {
			t.Errorf("%s: got %v, and the file holds %q", name, err, data)
		}
	}
}

func TestRemoveTakesNoFullFolder(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "note")
	if err := Remove(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	must(t, WriteFile(path, nil, 0o600))
	if Remove(dir) == nil || !Exists(path) {
		t.Error("the folder was removed")
	}
}

func TestLockIsExclusive(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	for range 2 {
		unlock, err := Lock(path, 0)
		must(t, err)
		if _, err := Lock(path, 10*time.Millisecond); !errors.Is(err, ErrLocked) {
			t.Errorf("a second taker got %v", err)
		}
		unlock()
	}
}

func TestResolveGivesOneName(t *testing.T) {
	top, err := Resolve(t.TempDir())
	must(t, err)
	want := filepath.Join(top, "Shop", "Cart")
	must(t, os.MkdirAll(want, 0o700))
	_ = os.Symlink("Shop", filepath.Join(top, "symlink"))
	if runtime.GOOS == "windows" {
		_ = exec.Command("cmd", "/c", "mklink", "/J", filepath.Join(top, "junction"), filepath.Join(top, "Shop")).Run()
	}
	// Each system has only some of these.
	for _, name := range []string{"Shop/Cart", "symlink/Cart", "junction/Cart", "shop/CART"} {
		path := filepath.Join(top, name)
		if got, err := Resolve(path); Exists(path) && got != want || !Exists(path) && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, want)
		}
	}
}

package fsutil

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestSwapLosesNoEdit(t *testing.T) {
	for name, edit := range map[string]func(path string) error{
		"in place":  func(path string) error { return os.WriteFile(path, []byte("mine"), 0o600) },
		"by rename": func(path string) error { return WriteCache(path, []byte("mine")) },
	} {
		for _, afterTheLook := range []bool{false, runtime.GOOS == "linux"} {
			path := filepath.Join(t.TempDir(), "note.md")
			err := os.WriteFile(path, []byte("old"), 0o600)
			if !afterTheLook {
				err = errors.Join(err, edit(path))
			}
			err = errors.Join(err, Swap(path, []byte("new"), func(data []byte) bool {
				if afterTheLook {
					afterTheLook = edit(path) != nil
				}
				return string(data) == "old"
			}))
			left, _ := os.ReadDir(filepath.Dir(path))
			if data, _ := os.ReadFile(path); !errors.Is(err, ErrChanged) || string(data) != "mine" || len(left) != 1 {
				t.Errorf("%s: got %q, %v and %v", name, data, left, err)
			}
		}
	}
}

func TestSwapLeavesAFileThatIsBeingSaved(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says that a file is open")
	}
	path := filepath.Join(t.TempDir(), "note.md")
	editor, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	isAny := func([]byte) bool { return true }
	if err := Swap(path, []byte("new"), isAny); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(editor.Close(), Swap(path, []byte("new"), isAny)); err != nil {
		t.Error(err)
	}
}

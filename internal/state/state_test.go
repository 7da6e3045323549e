package state

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"memvault/internal/fsutil"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns the state of a work tree in the folder top, with a file in its index.
func open(t *testing.T, top, workTree string) Dir {
	t.Helper()
	root := filepath.Join(top, workTree)
	check(t, os.MkdirAll(root, 0o700))
	d := InRepo(filepath.Join(top, "shop", ".git"), filepath.Join(root, ".memory"))
	check(t, d.Open(root))
	check(t, WriteFile(filepath.Join(d.IndexDir(), "manifest"), nil))
	return d
}

func TestCollectSparesWorkTreesThatMovedWithTheRepository(t *testing.T) {
	before, after := filepath.Join(t.TempDir(), "before"), filepath.Join(t.TempDir(), "after")
	open(t, before, "shop")
	kept, removed := filepath.Base(open(t, before, "kept").own), filepath.Base(open(t, before, "removed").own)
	check(t, os.Remove(filepath.Join(before, "removed")))
	check(t, os.Rename(before, after))

	d := open(t, after, "shop")
	check(t, d.Collect(time.Now()))
	if !fsutil.Exists(d.shared(worktreesDir, kept, indexDir)) || fsutil.Exists(d.shared(worktreesDir, removed)) {
		t.Errorf("got %q", subfolders(d.shared(worktreesDir)))
	}
}

func TestOnlyWhatExpiresIsCollected(t *testing.T) {
	d := open(t, t.TempDir(), "shop")
	expiring := []string{d.InjectedFile("s"), d.PostponedFile("claude", "s"), filepath.Join(d.GitCacheDir(), "blobs", "a")}
	lasting := []string{string(d.Removed()), string(d.Written()), d.AcceptedKeysFile(), d.WiringFile(), d.SettingsCopy()}
	for _, file := range append(lasting, expiring...) {
		check(t, WriteFile(file, nil))
	}
	for _, days := range []int{20, 1000} {
		check(t, d.Collect(time.Now().AddDate(0, 0, days)))
		for _, file := range expiring {
			if fsutil.Exists(file) != (days == 20) {
				t.Errorf("after %d days, the wrong thing has become of %s", days, file)
			}
		}
		for _, file := range lasting {
			if !fsutil.Exists(file) {
				t.Errorf("after %d days, %s is gone", days, file)
			}
		}
	}
}

package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"memvault/internal/fsutil"
)

// version is that of the layout. The first had no file to say so.
const version = 2

// ErrNewer is returned for a state folder that a later release has laid out.
var ErrNewer = errors.New("a newer memvault has changed its layout, so the vault is read-only; upgrade memvault")

// Open makes the folder ready for a vault's use. It upgrades an older layout,
// and records the work tree whose removal ends the vault's part of it.
func (d Dir) Open(workTree string) error {
	switch found := d.version(); {
	case found > version:
		return fmt.Errorf("%s: %w", d.Root, ErrNewer)
	case found < version:
		if err := d.upgrade(); err != nil {
			return err
		}
	}
	return writeOrigin(d.own, workTree)
}

func (d Dir) version() int {
	data, _ := os.ReadFile(d.shared("version"))
	found, _ := strconv.Atoi(string(data))
	return found
}

// upgrade turns layout 1 into layout 2. Each step can be repeated, so one that
// is interrupted goes on the next time.
func (d Dir) upgrade() error {
	unlock, err := d.Lock(upgradeLock, time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	errs := []error{
		move(d.shared("told"), d.shared(injectedDir)),
		move(d.shared("postponed"), d.shared(postponedDir)),
		removeIfExists(d.shared("told.lock")),
	}
	for _, dir := range append(subfolders(d.shared(worktreesDir)), d.Root) {
		errs = append(errs, mergeInto(filepath.Join(dir, writtenFile), filepath.Join(dir, "imported")))
		for _, cache := range []string{"undeciding", "former", "ready", "trails"} {
			errs = append(errs, fsutil.RemoveAll(filepath.Join(dir, gitCacheDir, cache)))
		}
	}
	for _, dir := range subfolders(d.shared(copiesDir)) {
		errs = append(errs, removeIfExists(filepath.Join(dir, ".released")))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return WriteFile(d.shared("version"), []byte(strconv.Itoa(version)))
}

// move renames a folder, unless the new one is in use already.
func move(from, to string) error {
	if !fsutil.Exists(from) {
		return nil
	}
	if fsutil.Exists(to) {
		return fsutil.RemoveAll(from)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return fsutil.Rename(from, to)
}

// mergeInto adds the list of ids at from to the one at to, and deletes it.
func mergeInto(to, from string) error {
	if !fsutil.Exists(from) {
		return nil
	}
	ids, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := AppendFile(to, ids); err != nil {
		return err
	}
	return fsutil.Remove(from)
}

package memory

import (
	"bytes"
	"context"
	"errors"
	"io/fs"

	"memvault/vault"
)

// A ChangedError says that a note is no longer as its reader saw it.
type ChangedError struct {
	Path string
	Gone bool
}

func (e *ChangedError) Error() string {
	if e.Gone {
		return e.Path + " has been moved or deleted meanwhile"
	}
	return e.Path + " has changed meanwhile"
}

// An Undo belongs to one action of a user, which may take several updates. It
// makes them fail if the notes are not as the user saw them when the first is
// changed, and records what they do, so that Store.Revert can take it back.
//
// It is kept in memory alone, since a removed note must leave no copy on disk.
type Undo struct {
	seen   map[string]vault.Digest
	files  map[string]*fileChange
	asides []aside
	// branch and encrypted are how the vault was kept at the time.
	branch    string
	encrypted bool
}

// A fileChange has a file's stored bytes, which are nil where there is no file.
type fileChange struct {
	before, after []byte
	// touched says that the update under way has changed it.
	touched bool
	movedTo bool
}

// NewUndo takes the digests of the notes as the user saw them, by their names.
func NewUndo(seen map[string]vault.Digest) *Undo {
	return &Undo{seen: seen, files: map[string]*fileChange{}}
}

// Empty reports whether there is nothing to take back.
func (u *Undo) Empty() bool {
	for _, file := range u.files {
		if !file.unchanged() {
			return false
		}
	}
	return len(u.asides) == 0
}

func (f *fileChange) unchanged() bool { return sameFile(f.before, f.after) }

func sameFile(a, b []byte) bool {
	return (a == nil) == (b == nil) && bytes.Equal(a, b)
}

// storedOrNil takes a file that cannot be read for one that is not there.
func storedOrNil(v *vault.Vault, name string) []byte {
	stored, err := v.ReadStored(name)
	if err != nil {
		return nil
	}
	return append([]byte{}, stored...)
}

func (u *Undo) verify(e *Env) error {
	if u == nil {
		return nil
	}
	for name, digest := range u.seen {
		n, err := e.Vault.Read(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return &ChangedError{Path: e.PathOf(name), Gone: true}
		case err != nil:
			return err // what cannot be read cannot be put back
		case n.Digest != digest:
			return &ChangedError{Path: e.PathOf(name)}
		}
	}
	return nil
}

// touch is called before the files are changed.
func (u *Undo) touch(e *Env, names ...string) {
	if u == nil {
		return
	}
	for _, name := range names {
		if u.files[name] == nil {
			u.files[name] = &fileChange{before: storedOrNil(e.Vault, name)}
		}
		u.files[name].touched = true
	}
	u.seen = nil
	u.branch, u.encrypted = branchOf(e), e.Config.Encrypt
}

func (u *Undo) touchMove(e *Env, from, to string) {
	if u != nil {
		u.touch(e, from, to)
		u.files[to].movedTo = true
	}
}

// settle is called at the end of an update.
func (u *Undo) settle(e *Env) {
	if u == nil {
		return
	}
	for name, file := range u.files {
		if file.touched {
			file.after = storedOrNil(e.Vault, name)
			file.touched = false
		}
	}
}

// Revert puts every file that an action changed back as it was. If any has
// changed again since, it puts back none.
func (s *Store) Revert(ctx context.Context, u *Undo) error {
	return s.Update(ctx, func(tx *Tx) error {
		if err := u.stillApplies(s.Env); err != nil {
			return err
		}
		var former []vault.File
		var names, revived, added []string
		for name, file := range u.files {
			now := storedOrNil(s.Vault, name)
			switch {
			case file.unchanged():
			case !sameFile(now, file.after):
				return &ChangedError{Path: s.PathOf(name), Gone: now == nil}
			case file.before == nil:
				added = append(added, name)
			default:
				former = append(former, vault.File{Name: name, Data: file.before})
				names = append(names, name)
				revived = append(revived, s.Vault.Open(name, file.before).ID)
			}
		}
		for _, a := range u.asides {
			if err := s.renameUnread(a.to, a.from, a.stamp); err != nil {
				return err
			}
		}
		// What comes back is written first, so that a failure midway loses nothing.
		if err := s.Vault.Write(former...); err != nil {
			return err
		}
		s.SaveCopies(names...)
		errs := []error{s.State.Removed().Remove(revived...)}
		for _, name := range added {
			if u.files[name].movedTo {
				errs = append(errs, tx.Delete(name))
			} else {
				errs = append(errs, s.Vault.Remove(name)) // it may have been restored from its copy, which must stay
			}
		}
		return errors.Join(errs...)
	})
}

// stillApplies refuses to put a note on another branch, or in plain text where all are to be encrypted.
func (u *Undo) stillApplies(e *Env) error {
	switch {
	case len(u.files) == 0:
	case u.branch != branchOf(e):
		return errors.New("that was done on another branch; switch back to undo it")
	case e.Config.Encrypt && !u.encrypted:
		return errors.New("that was done before notes were encrypted; turn encrypt off to undo it")
	}
	return nil
}

// branchOf returns the branch that holds the vault's notes, if any does.
func branchOf(e *Env) string {
	if e.TrackedDir() == "" {
		return ""
	}
	return e.Repo.Branch()
}

package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/vault"
)

// privateFolder is a private vault's folder in git's common directory, where
// all work trees find it and neither `git add` nor `git clean` does. It is not
// under memvault/, all of which may be deleted.
const privateFolder = "memvault-notes"

func (p Place) privateDir() string {
	return filepath.Join(p.Repo.CommonDir, privateFolder)
}

// Private reports whether the vault is this user's alone.
func (p Place) Private() bool {
	return p.Repo != nil && p.Vault.Dir == p.privateDir()
}

// privateVault returns the private vault's folder if the repository has one,
// or is to get one unasked, and otherwise "". The team's vault comes first.
func (p Place) privateVault() string {
	if fsutil.Exists(p.privateDir()) {
		return p.privateDir()
	}
	if settings, err := config.Load(""); err == nil && settings.PrivateVaults {
		return p.privateDir()
	}
	return ""
}

// forCreate moves a place to where init is to make the vault. A private vault
// that nobody asked for, and so has no settings, gives way to the team's.
func (p Place) forCreate(private, isNew bool) (_ Place, stillNew bool, err error) {
	var dir string
	switch {
	case private && p.Repo == nil:
		return p, isNew, fmt.Errorf("%s is %w, so its notes are private already; leave out --private", p.Root, repo.ErrNotFound)
	case private && !isNew && !p.Private():
		return p, isNew, errors.New("this repository has a vault already; to keep what you capture to yourself, run `memvault config set --user capture.keep never`")
	case private:
		dir = p.privateDir()
	case p.Private() && !p.Vault.Exists(config.FileName):
		dir = filepath.Join(p.Root, DefaultDir)
	default:
		return p, isNew, nil
	}
	p.Vault = &vault.Vault{Dir: dir}
	p.State = p.findState()
	return p, !fsutil.Exists(dir), nil
}

// ShadowedVault returns the folder of a private vault that holds notes but is
// not read, because the repository has its own, or "".
func (p Place) ShadowedVault() string {
	if p.Repo == nil || p.Private() {
		return ""
	}
	if entries, _ := os.ReadDir(p.privateDir()); len(entries) == 0 {
		return ""
	}
	return p.privateDir()
}

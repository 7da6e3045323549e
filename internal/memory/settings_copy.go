package memory

import (
	"bytes"
	"os"
	"path/filepath"

	"memvault/internal/config"
	"memvault/internal/fsutil"
)

// Uncommitted notes outlive the vault's settings file: `git clean` takes one
// that was never committed, and a branch from before the vault has none. The
// defaults would then write what the team keeps out or encrypts, so the state
// folder has a copy that stands in.

func (p Place) settingsCopy() string {
	return filepath.Join(p.State.Worktree, config.FileName)
}

// loadSettings reads the vault's settings, or their copy if they are gone.
func (p Place) loadSettings() (*config.Config, error) {
	if !fsutil.Exists(p.settingsCopy()) {
		return config.Load(p.Vault.Dir)
	}
	if !p.Vault.Exists(config.FileName) {
		return config.Load(p.State.Worktree)
	}
	settings, err := config.Load(p.Vault.Dir)
	if err == nil {
		p.copySettings()
	}
	return settings, err
}

// copySettings brings the copy up to date, where the state can be written.
func (p Place) copySettings() {
	data, err := p.Vault.ReadStored(config.FileName)
	if err != nil || p.trackedPath() == "" {
		return
	}
	if copied, _ := fsutil.ReadFile(p.settingsCopy()); !bytes.Equal(copied, data) && os.MkdirAll(p.State.Worktree, 0o700) == nil {
		_ = fsutil.WriteCache(p.settingsCopy(), data)
	}
}

// Set stores a setting in the vault's file. It needs no valid settings, since
// this may be what mends them.
func (p Place) Set(key, value string) error {
	if settings, err := config.Load(p.Vault.Dir); err == nil && settings.Format > config.Format {
		return settings.ReadOnly
	}
	if copied, err := fsutil.ReadFile(p.settingsCopy()); err == nil && !p.Vault.Exists(config.FileName) {
		if err := fsutil.WriteFile(p.Vault.Path(config.FileName), copied, 0o644); err != nil {
			return err
		}
	}
	if err := config.SetVault(p.Vault.Dir, key, value); err != nil {
		return err
	}
	p.copySettings()
	return nil
}

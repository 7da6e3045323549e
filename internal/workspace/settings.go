package workspace

import (
	"bytes"
	"path/filepath"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/state"
)

// Uncommitted notes outlive the vault's settings file: `git clean` takes one
// that was never committed, and a branch from before the vault has none. The
// defaults would then write what the team keeps out or encrypts, so the state
// folder has a copy that stands in.

// LoadSettings reads the vault's settings, or their copy if they are gone.
func LoadSettings(w Workspace) (*config.Config, error) {
	if !fsutil.Exists(w.State.SettingsCopy()) {
		return config.Load(w.Vault.Dir)
	}
	if !w.Vault.Exists(config.FileName) {
		return config.Load(filepath.Dir(w.State.SettingsCopy()))
	}
	settings, err := config.Load(w.Vault.Dir)
	if err == nil {
		CopySettings(w)
	}
	return settings, err
}

// CopySettings brings the copy up to date, where the state can be written.
func CopySettings(w Workspace) {
	data, err := w.Vault.ReadStored(config.FileName)
	if err != nil || w.TrackedDir() == "" {
		return
	}
	if copied, _ := fsutil.ReadFile(w.State.SettingsCopy()); !bytes.Equal(copied, data) {
		_ = state.WriteFile(w.State.SettingsCopy(), data)
	}
}

// Set stores a setting in the vault's file. It needs no valid settings, since
// this may be what mends them.
func Set(w Workspace, key, value string) error {
	if settings, err := config.Load(w.Vault.Dir); err == nil && settings.Format > config.Format {
		return settings.ReadOnly
	}
	if copied, err := fsutil.ReadFile(w.State.SettingsCopy()); err == nil && !w.Vault.Exists(config.FileName) {
		if err := fsutil.WriteFile(w.Vault.Path(config.FileName), copied, 0o644); err != nil {
			return err
		}
	}
	if err := config.SetVault(w.Vault.Dir, key, value); err != nil {
		return err
	}
	CopySettings(w)
	return nil
}

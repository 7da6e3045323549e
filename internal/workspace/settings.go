package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/internal/state"
)

// Uncommitted notes outlive the vault's settings file: `git clean` takes one
// that was never committed, and a branch from before the vault has none. The
// defaults would then write what the team keeps out or encrypts, so the state
// folder has a copy that stands in.

// LoadSettings reads the settings, with the default branch's outranking this one's.
func LoadSettings(w Workspace) (*config.Config, error) {
	work, err := config.ReadVault(w.Vault.Dir)
	if err != nil {
		return nil, err
	}
	if work.Text == nil && w.TrackedDir() != "" {
		return LastGoodSettings(w)
	}
	settings, err := loadWith(w, config.Team{Work: work}, false)
	if err == nil && fsutil.Exists(w.State.Root) {
		CopySettings(w)
	}
	return settings, err
}

// LastGoodSettings is LoadSettings without the work tree's file, which may be
// gone or in the middle of a merge.
func LastGoodSettings(w Workspace) (*config.Config, error) {
	copied, _ := fsutil.ReadFile(w.State.SettingsCopy())
	return loadWith(w, config.Team{Work: config.Version{Name: w.State.SettingsCopy(), Text: copied}}, true)
}

func loadWith(w Workspace, team config.Team, isCopy bool) (*config.Config, error) {
	if w.TrackedDir() == "" {
		return config.LoadTeam(team)
	}
	committed := readCommitted(w, "")
	for {
		team.Head.Text = committed.Head
		team.Merged = config.Version{Name: w.PathOf(config.FileName) + " on the default branch", Text: committed.Merged}
		team.OnDefault = committed.OnDefault && (!isCopy || team.Work.Text != nil)
		if isCopy {
			team.Head.Text = team.Work.Text // it holds no edit of the user's
		}
		settings, err := config.LoadTeam(team)
		// Settings that hold may name another branch than git does, whose own then hold.
		if err != nil || committed.Named != "" || settings.DefaultBranch == "" {
			return settings, err
		}
		committed = readCommitted(w, settings.DefaultBranch)
		if committed.Merged == nil {
			return settings, nil
		}
	}
}

// committedSettings is the settings file as git has it. Hooks need it, so it is cached.
type committedSettings struct {
	Signature string
	// Named is the default branch, or "" for git's own choice.
	Named        string
	Head, Merged []byte
	OnDefault    bool
}

// readCommitted falls back on its last answer where git cannot give one.
func readCommitted(w Workspace, named string) committedSettings {
	file := w.State.CommittedSettingsFile(named)
	signature := w.Repo.TipsSig(named)
	last := committedSettings{Named: named}
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &last) == nil && last.Signature == signature {
		return last
	}
	ctx := context.Background() // it is asked once after a commit, and is quick
	tips, err := w.Repo.Tips(ctx, named)
	if err != nil {
		return last
	}
	objects := w.Repo.Objects(ctx)
	defer objects.Close()
	now := committedSettings{Signature: signature, Named: named}
	now.OnDefault = tips.Default != "" && tips.DefaultName == w.Repo.Branch()
	now.Head = settingsIn(w, objects, tips.Head, last.Head)
	now.Merged = settingsIn(w, objects, tips.Default, last.Merged)
	if data, err := json.Marshal(now); err == nil && fsutil.Exists(w.State.Root) {
		_ = state.WriteFile(file, data)
	}
	return now
}

// settingsIn returns the file in a commit, or last if a partial clone lacks it.
func settingsIn(w Workspace, objects *repo.Objects, commit string, last []byte) []byte {
	data, err := objects.File(commit, w.PathOf(config.FileName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return last
	}
	return data
}

// CopySettings brings the copy up to date, where the state can be written.
func CopySettings(w Workspace) {
	data, err := w.Vault.ReadStored(config.FileName)
	if err != nil {
		return
	}
	copied, _ := fsutil.ReadFile(w.State.SettingsCopy())
	if bytes.Equal(copied, data) {
		return
	}
	if _, err := config.LoadTeam(config.Team{Work: config.Version{Text: data}}); err == nil {
		_ = state.WriteFile(w.State.SettingsCopy(), data)
	}
}

// Set stores a setting in the vault's file. It needs no valid settings, since
// this may be what mends them.
func Set(w Workspace, key, value string) error {
	if settings, err := config.Load(w.Vault.Dir); err == nil && settings.Format > config.Format {
		return settings.ReadOnly
	}
	if copied, err := fsutil.ReadFile(w.State.SettingsCopy()); err == nil && w.TrackedDir() != "" && !w.Vault.Exists(config.FileName) {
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

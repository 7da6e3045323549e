package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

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
		if err == nil {
			settings.Unfetched = committed.Unfetched
		}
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
	// Unfetched says that a partial clone lacks the default branch's file, and Merged is an older one.
	Unfetched bool
	// Packs changes when it fetches more.
	Packs string
}

func (c committedSettings) isCurrent(w Workspace, signature string) bool {
	return c.Signature == signature && (!c.Unfetched || c.Packs == w.Repo.PacksSig())
}

// readCommitted falls back on its last answer where git cannot give one.
func readCommitted(w Workspace, named string) committedSettings {
	file := w.State.CommittedSettingsFile(named)
	signature := w.Repo.TipsSig(named)
	last := committedSettings{Named: named}
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &last) == nil && last.isCurrent(w, signature) {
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
	if now.Head, err = settingsIn(w, objects, tips.Head); err != nil {
		now.Head = last.Head
	}
	if now.Merged, err = settingsIn(w, objects, tips.Default); err != nil {
		now.Merged, now.Unfetched, now.Packs = last.Merged, w.Repo.Partial(), w.Repo.PacksSig()
	}
	if err != nil && now.Merged == nil {
		now.Merged = settingsAtFork(ctx, w, objects, tips)
	}
	if data, err := json.Marshal(now); err == nil && fsutil.Exists(w.State.Root) {
		_ = state.WriteFile(file, data)
	}
	return now
}

// settingsIn returns the file in a commit, or nil if the commit is from before the vault.
func settingsIn(w Workspace, objects *repo.Objects, commit string) ([]byte, error) {
	if commit == "" {
		return nil, nil
	}
	data, err := objects.File(commit, w.PathOf(config.FileName))
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if _, err := objects.Stat(commit, w.PathOf("decisions")); err == nil {
		return []byte{}, nil // the team goes by the defaults
	}
	return nil, nil
}

// settingsAtFork returns the file where this branch left the default one. If that is
// not at hand either it returns an empty one, so that the branch's still does not count.
func settingsAtFork(ctx context.Context, w Workspace, objects *repo.Objects, tips repo.Tips) []byte {
	fork, err := w.Repo.MergeBase(ctx, tips.Head, tips.Default)
	if err != nil {
		return []byte{}
	}
	data, err := settingsIn(w, objects, fork)
	if err != nil {
		return []byte{}
	}
	return data
}

// FetchSettings has a partial clone fetch the default branch's settings, if it can.
func FetchSettings(ctx context.Context, w Workspace, defaultBranch string) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	objects := w.Repo.Objects(ctx).Online()
	defer objects.Close()
	if tips, err := w.Repo.Tips(ctx, defaultBranch); err == nil {
		_, _ = settingsIn(w, objects, tips.Default) // offline, the older ones still hold
	}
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

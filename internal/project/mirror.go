package project

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/internal/state"
	"memvault/vault"
)

const syncTimeout = 10 * time.Minute

// A Mirror is the private folder that holds a copy of a remote project's vault.
type Mirror struct {
	dir string
}

// A Status says how up to date a mirror is.
type Status struct {
	Commit string `json:"commit,omitempty"`
	// Folder is the vault's path in the remote repository.
	Folder string `json:"folder,omitempty"`
	// Synced is when the remote was last reached.
	Synced time.Time `json:"synced,omitzero"`
	// Error says why the last sync failed, if it did.
	Error string `json:"error,omitempty"`
	// Unfiltered says that the server sends all of a commit's files, asked for or not.
	Unfiltered bool `json:"unfiltered,omitempty"`
}

// Mirror returns the project's mirror, which need not exist yet.
func (p Project) Mirror() (Mirror, error) {
	dir, err := state.MirrorDir(vault.DigestOf([]byte(KeyOfURL(p.URL))).String()[:16])
	return Mirror{dir}, err
}

// VaultDir returns the folder of the mirrored notes.
func (m Mirror) VaultDir() string { return filepath.Join(m.dir, "vault") }

// StateDir returns the folder for the mirror's index.
func (m Mirror) StateDir() string { return filepath.Join(m.dir, "state") }

func (m Mirror) statusFile() string { return filepath.Join(m.dir, "status.json") }

// Status returns what the last sync left. It is zero before the first.
func (m Mirror) Status() (status Status) {
	data, _ := fsutil.ReadFile(m.statusFile())
	_ = json.Unmarshal(data, &status)
	return status
}

// Remove deletes the mirror.
func (m Mirror) Remove() error { return fsutil.RemoveAll(m.dir) }

// Sync fetches the vault on the default branch at url, then calls index. If
// it cannot, the notes stay as they were, and the status says why.
func (m Mirror) Sync(ctx context.Context, url string, index func() error) error {
	unlock, err := fsutil.Lock(filepath.Join(m.dir, "lock"), syncTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()

	status := m.Status()
	if err = m.update(ctx, url, &status); err == nil {
		err = index()
	}
	if err == nil {
		status.Synced, status.Error = time.Now().UTC().Truncate(time.Second), ""
	} else {
		status.Error = strings.ReplaceAll(err.Error(), url, Project{URL: url}.Address())
		err = errors.New(status.Error)
	}
	data, _ := json.Marshal(status)
	return errors.Join(err, fsutil.WriteCache(m.statusFile(), data))
}

func (m Mirror) update(ctx context.Context, url string, status *Status) error {
	gitDir := filepath.Join(m.dir, "git")
	git, err := repo.OpenMirror(ctx, gitDir, url)
	if err != nil {
		return err
	}
	commit, err := git.Fetch(ctx)
	if err != nil {
		return err
	}
	if _, err := os.Stat(m.VaultDir()); err == nil && commit == status.Commit {
		return nil
	}
	s := snapshot{git: git, objects: git.Objects(ctx)}
	defer func() { s.objects.Close() }()
	if s.absent, err = git.Absent(ctx, commit); err != nil {
		return err
	}
	if s.files, err = s.objects.Files(commit, "."); err != nil {
		return err
	}
	if status.Commit == "" {
		status.Unfiltered = len(s.absent) == 0
	}
	folder, err := s.findVault(ctx)
	if err != nil {
		return err
	}
	if err := s.copyVault(ctx, folder, m.VaultDir()); err != nil {
		return fmt.Errorf("copying the notes: %w", err)
	}
	status.Commit, status.Folder = commit, folder
	return nil
}

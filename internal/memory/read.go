package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"memvault/index"
	"memvault/internal/documents"
	"memvault/internal/state"
	"memvault/vault"
)

// A Source is a vault that a View reads.
type Source struct {
	Env *Env
	// Project is the name that its notes are shown under.
	Project string
	// Foreign says that it is another project's.
	Foreign bool
	// Mirrors is the folder of a remote repository that it is a copy of, if it is one.
	Mirrors string
	// InboxOnly says that it is another work tree's, of which git brings all the rest.
	InboxOnly bool

	// documents, if set, are read in place of its vault.
	documents *documents.Set
}

// Source returns the Env's own vault as a source.
func (e *Env) Source() Source {
	return Source{Env: e, Project: e.Project()}
}

// OtherInboxes returns the inboxes of the clone's other work trees. Their notes
// are the same user's, and would otherwise be out of reach.
func (e *Env) OtherInboxes() []Source {
	dir, audience := e.TrackedDir(), e.Options.Audience
	if dir == "" || audience.Guest || audience.Unasked {
		return nil
	}
	var sources []Source
	for _, root := range e.Repo.OtherWorktrees() {
		other := *e
		other.Vault = &vault.Vault{Dir: filepath.Join(root, dir), Cipher: e.Keys}
		other.State = state.InRepo(e.Repo.CommonDir, other.Vault.Dir)
		if other.Vault.Exists(vault.Inbox) {
			sources = append(sources, Source{Env: &other, InboxOnly: true})
		}
	}
	return sources
}

// Read calls use with a view of this vault, which ends when use returns.
func (e *Env) Read(ctx context.Context, freshness index.Freshness, use func(*View) error) error {
	if e.NoVault != nil {
		return e.NoVault
	}
	return e.read(ctx, []Source{e.Source()}, freshness, use)
}

// ReadAcross is ReadWithDocuments for several vaults, whose scores then compare. It tells
// the user of any notes that are locked.
func (e *Env) ReadAcross(ctx context.Context, sources []Source, freshness index.Freshness, use func(*View) error) error {
	return e.read(ctx, withDocuments(sources), freshness, func(v *View) error {
		if e.Options.OnNotice != nil && !e.Options.Audience.Unasked {
			if err := v.CheckLocked(); err != nil {
				e.Notify(err.Error())
			}
		}
		return use(v)
	})
}

func (e *Env) read(ctx context.Context, sources []Source, freshness index.Freshness, use func(*View) error) error {
	opened := false
	open := func(mirrorFreshness index.Freshness) error {
		options := make([]index.Options, len(sources))
		for i, source := range sources {
			if source.documents != nil {
				options[i] = source.documentOptions(ctx, freshness)
				continue
			}
			options[i] = source.Env.indexOptions(ctx, freshness)
			if source.InboxOnly {
				options[i].Folder, options[i].Dir = vault.Inbox, source.Env.State.InboxIndexDir()
			}
			if source.Mirrors != "" {
				options[i].Freshness = mirrorFreshness
			}
		}
		return index.Use(func(notes index.Set) error {
			opened = true
			v := newView(ctx, e, sources, notes, freshness)
			defer v.close()
			return use(v)
		}, options...)
	}
	// A mirror changes only in a sync, which ends by indexing it.
	err := open(index.Cached)
	hasMirror := slices.ContainsFunc(sources, func(s Source) bool { return s.Mirrors != "" })
	if !opened && hasMirror && errors.Is(err, fs.ErrNotExist) {
		return open(index.Stat) // one is under way
	}
	return err
}

func (e *Env) indexOptions(ctx context.Context, freshness index.Freshness) index.Options {
	options := index.Options{
		Vault: e.Vault, Dir: e.State.IndexDir(), Vectors: e.State.VectorsDir(), Freshness: freshness, Watcher: e.Options.Watcher,
		Progress: func(done, total int) { e.Progress("indexing", done, total) },
	}
	// The index follows the user's keys: notes that they lock or unlock are read again.
	if e.Vault.Exists(vault.RecipientsFile) {
		options.Key = e.Keys.Stamp()
	}
	if e.Repo != nil {
		firstCommits := sync.OnceValue(func() map[string]time.Time {
			times, _ := e.Repo.Log().FirstCommitTimes(ctx, e.PathOf("")) // without them, files' own times serve
			return times
		})
		options.FirstCommit = func(name string) (time.Time, error) { return firstCommits()[e.PathOf(name)], ctx.Err() }
	}
	return options
}

// Refresh brings the index on disk up to date.
func (e *Env) Refresh(ctx context.Context, freshness index.Freshness) error {
	return e.ReadWithDocuments(ctx, freshness, func(*View) error { return nil })
}

// Compact is a thorough Refresh that also leaves the index quicker to read.
func (e *Env) Compact(ctx context.Context) error {
	err := index.Compact(e.indexOptions(ctx, index.Verify))
	for _, source := range withDocuments([]Source{e.Source()})[1:] {
		err = errors.Join(err, index.Compact(source.documentOptions(ctx, index.Verify)))
	}
	return err
}

// Reindex builds the index from nothing, and returns the number of notes.
func (s *Store) Reindex(ctx context.Context) (int, error) {
	if err := s.State.Collect(s.Now()); err != nil {
		s.Log.Warn("cannot clear up the state folder", "error", err)
	}
	for _, source := range withDocuments([]Source{s.Source()})[1:] {
		if _, err := index.Rebuild(source.documentOptions(ctx, index.Verify)); err != nil {
			return 0, err
		}
	}
	return index.Rebuild(s.indexOptions(ctx, index.Verify))
}

// CheckLocked says how many notes are locked and why, if any are.
func (v *View) CheckLocked() error {
	locked := v.Notes().Having(index.FieldState, index.StateLocked)
	if len(locked) == 0 {
		return nil
	}
	_, err := locked[0].Index().Vault.ReadFile(locked[0].Name())
	if err == nil || len(locked) == 1 {
		return err
	}
	return fmt.Errorf("%d notes are locked, such as %w", len(locked), err)
}

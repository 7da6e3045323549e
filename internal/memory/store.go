package memory

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/redact"
	"memvault/internal/state"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// WriteWait is how long a change waits for the one before it.
const WriteWait = time.Minute

// A Store is a vault that can be written.
type Store struct {
	*Env
}

// Open finds the vault and reads its settings. Where there is none, it returns
// workspace.ErrNoVault and creates nothing.
func Open(opts Options) (*Store, error) {
	w, err := workspace.Locate(opts.Options)
	if err != nil {
		return nil, err
	}
	return OpenIn(w, opts)
}

// OpenIn is Open for a vault that has been found.
func OpenIn(w workspace.Workspace, opts Options) (*Store, error) {
	e, err := load(w, opts, nil)
	if err != nil {
		return nil, err
	}
	return &Store{e}, nil
}

// Store returns the Env's vault, for writing.
func (e *Env) Store() (*Store, error) {
	if e.NoVault != nil {
		return nil, e.NoVault
	}
	return &Store{e}, nil
}

// Update calls change, which reads notes and then writes them, while no other
// process does the same. Each write is whole, and none is undone if change
// fails. It must not call Update again.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	s.fetchSettings(ctx)
	if s.Config.ReadOnly != nil {
		return s.Config.ReadOnly
	}
	unlock, err := s.State.Lock(state.WriteLock, WriteWait)
	if errors.Is(err, fsutil.ErrLocked) {
		return err
	}
	// A state folder that cannot be written is no reason to refuse the change.
	if err == nil {
		defer unlock()
	}
	// A change reads the notes as they are, but only those that its audience could.
	audience := Audience{Guest: s.Options.Audience.Guest, Decrypt: s.Options.Audience.Decrypt}
	tx := &Tx{ctx: ctx, env: s.For(audience), redactor: s.Redactor(), prepared: map[*vault.Note]vault.Digest{}}
	tx.redactor.Report = new(redact.Report)
	tx.author = sync.OnceValue(func() string {
		if s.Repo == nil {
			return ""
		}
		return s.Repo.Config().UserName(ctx)
	})
	if err := s.Options.Undo.verify(s.Env); err != nil {
		return err
	}
	defer s.Options.Undo.settle(s.Env)
	return change(tx)
}

// fetchSettings gets what a partial clone lacks of the settings, which may say to
// encrypt. A read does not wait for the network, but a write must.
func (s *Store) fetchSettings(ctx context.Context) {
	if !s.Config.Unfetched || s.Config.ReadOnly != nil {
		return
	}
	workspace.FetchSettings(ctx, s.Workspace, s.Config.DefaultBranch)
	if fetched, err := load(s.Workspace, s.Options, nil); err == nil {
		s.Config = fetched.Config
	}
}

// written returns the notes that have just been written, as a reader finds them.
func (s *Store) written(ctx context.Context, names ...string) ([]*Result, error) {
	results := make([]*Result, len(names))
	return results, s.Read(ctx, index.Hook, func(v *View) (err error) {
		for i, name := range names {
			if results[i], err = v.loadFile(name); err != nil {
				return err
			}
		}
		return nil
	})
}

// writtenOne is written for one note, whose writer gets the notice.
func (s *Store) writtenOne(ctx context.Context, name string, notices ...string) (*Result, error) {
	results, err := s.written(ctx, name)
	if err != nil {
		return nil, err
	}
	results[0].Notice = strings.Join(textutil.Unique(notices), "\n")
	return results[0], nil
}

func (v *View) loadFile(name string) (*Result, error) {
	for _, d := range v.notes.Having(index.FieldKey, vault.LinkKey(name)) {
		if d.Name() == name {
			return v.loadLinked(d)
		}
	}
	// A large vault may not be indexed yet.
	n, err := v.env.Vault.Read(name)
	if err != nil {
		return nil, err
	}
	return v.env.Disclose(n)[0], nil
}

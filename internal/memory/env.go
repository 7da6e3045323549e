// Package memory is memvault's core: the one way to read notes, and the one way
// to write them.
//
// An [Env] is a workspace with its settings, opened for one [Audience]. Its
// Read gives a [View], which answers one request and masks what that audience
// must not see. A [Store] is an Env that has a vault. Its Update gives a [Tx],
// which holds the vault's lock and redacts all new text. Neither an Env nor a
// Store holds a file open, so they need no closing.
package memory

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/gitstate"
	"memvault/internal/keys"
	"memvault/internal/state"
	"memvault/internal/workspace"
	"memvault/templates"
	"memvault/vault"
)

// Options say which vault to open, and for whom.
type Options struct {
	workspace.Options
	Audience Audience
	// Undo, if set, guards and records every change.
	Undo *Undo
	// Watcher is for a server, which reads the same vaults again and again.
	Watcher *index.Watcher
	// LastGood has the last good settings stand in for the vault's broken ones.
	LastGood bool
	// OnProgress, if set, is told how far long work has come. It may be called
	// from several goroutines.
	OnProgress func(task string, done, total int)
	// OnNotice, if set, is given what the user should know. Otherwise the log is.
	OnNotice func(message string)
}

// In returns the options for another vault, with the same audience and listeners.
func (o Options) In(dir, vaultDir string) Options {
	o.Options = workspace.Options{Dir: dir, Vault: vaultDir}
	o.Undo = nil
	return o
}

// An Env is a workspace with its settings, keys and log. It may lack a vault,
// and then serves for reading other projects and source code.
type Env struct {
	workspace.Workspace
	Options Options
	Config  *config.Config
	Keys    *keys.Ring
	Log     *slog.Logger
	// Now is the clock.
	Now func() time.Time
	// NoVault says why there is no vault here, if there is none.
	NoVault error
}

// Load finds the workspace and reads its settings, whether or not it has a vault.
func Load(opts Options) (*Env, error) {
	w, noVault := workspace.Locate(opts.Options)
	if noVault != nil && !errors.Is(noVault, workspace.ErrNoVault) {
		return nil, noVault
	}
	return load(w, opts, noVault)
}

func load(w workspace.Workspace, opts Options, noVault error) (*Env, error) {
	loadSettings := workspace.LoadSettings
	if opts.LastGood {
		loadSettings = workspace.LastGoodSettings
	}
	settings, err := loadSettings(w)
	if err != nil {
		return nil, err
	}
	e := &Env{Workspace: w, Options: opts, Config: settings, Log: w.Logger(settings.LogLevel), Now: time.Now, NoVault: noVault}
	e.Keys = &keys.Ring{
		Identities: keys.Identities{Files: settings.Identities},
		VaultDir:   w.Vault.Dir, AcceptedFile: w.State.AcceptedKeysFile(), LockFile: w.State.LockFile(state.KeysLock),
		Notify: e.Notify,
	}
	e.Vault = &vault.Vault{Dir: w.Vault.Dir, Cipher: e.Keys}
	if noVault == nil {
		e.openState()
	}
	return e, nil
}

func (e *Env) openState() {
	owner := e.Root
	if e.Private() {
		_ = os.Mkdir(e.Vault.Dir, 0o700) // if that fails, the first write says why
	}
	if e.TrackedDir() == "" {
		owner = e.Vault.Dir // it may serve several work trees
	}
	// Any other failure is of a folder that cannot be written, which stops nothing.
	if err := e.State.Open(owner); errors.Is(err, state.ErrNewer) {
		e.Config.ReadOnly = err
	}
}

// For returns the same Env for another audience.
func (e *Env) For(audience Audience) *Env {
	other := *e
	other.Options.Audience = audience
	return &other
}

// Mirror returns an Env that reads a copy of a remote vault with this one's
// settings and keys. It takes none of the remote's, since it only reads notes.
func (e *Env) Mirror(vaultDir, stateDir string) *Env {
	mirror := &Env{Config: e.Config, Keys: e.Keys, Log: e.Log, Now: e.Now}
	mirror.Dir, mirror.Root = vaultDir, vaultDir
	mirror.Vault = &vault.Vault{Dir: vaultDir, Cipher: e.Keys}
	mirror.State = state.At(stateDir)
	return mirror
}

// Project returns the vault's name among other projects.
func (e *Env) Project() string {
	return cmp.Or(e.Config.Project, e.Name())
}

// Labels returns the fixed words in the vault's language.
func (e *Env) Labels() templates.Labels {
	return templates.For(e.Config.Language)
}

// Progress says how far long work has come.
func (e *Env) Progress(task string, done, total int) {
	if e.Options.OnProgress != nil {
		e.Options.OnProgress(task, done, total)
	}
}

// Notify tells the user something, or else the log.
func (e *Env) Notify(message string) {
	if e.Options.OnNotice != nil {
		e.Options.OnNotice(message)
	} else {
		e.Log.Warn(message)
	}
}

// Git returns what asks git about the notes and their code. Close it after use.
func (e *Env) Git(ctx context.Context) *gitstate.Resolver {
	return e.git(ctx, gitstate.Options{})
}

func (e *Env) git(ctx context.Context, o gitstate.Options) *gitstate.Resolver {
	o.Root, o.Repo, o.Vault = e.Root, e.Repo, e.TrackedDir()
	o.Cache, o.DefaultBranch = e.State.GitCacheDir(), e.Config.DefaultBranch
	if len(e.Config.Sources) > 0 {
		o.Documents = e.Documents(e.Config)
	}
	if e.Private() { // one vault serves all work trees
		o.Cache = filepath.Join(o.Cache, vault.DeriveID(filepath.Base(e.Repo.GitDir)))
	}
	return gitstate.New(ctx, o)
}

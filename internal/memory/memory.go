// Package memory is memvault's core. The command line, the hooks, the MCP
// server and the viewer all work through it, and every write to a vault goes
// through it, so that nothing reaches disk unredacted.
package memory

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"memvault/internal/config"
	"memvault/internal/keys"
	"memvault/templates"
)

// A Memory is an open vault with its settings. It holds no file open, so it
// needs no closing.
type Memory struct {
	Place
	Config *config.Config
	Log    *slog.Logger
	// Now is the clock.
	Now func() time.Time
	// Progress, if set, is told how far long work has come. It may be called
	// from several goroutines.
	Progress func(task string, done, total int)
	// Program is memvault's own executable, for the detached child that follows
	// a hook. Without it, none is started.
	Program string
	// Notify, if set, is given what the user should know. Otherwise the log is.
	Notify func(message string)
	Keys   *keys.Ring
	// ForAgent says that an agent sees the notes that are read. See Exposure.
	ForAgent bool
	// Guest is set when the reader is not the user.
	Guest *Guest

	// noVault is why there is no vault here, if there is none.
	noVault error
	scoped
	// behind says that a hook left index work for the detached child.
	behind bool
}

// Open finds the vault and reads its settings. It creates nothing, but for
// the folder of a private vault that the user's settings ask for.
func Open(opts Options) (*Memory, error) {
	place, err := Locate(opts)
	if err != nil {
		return nil, err
	}
	m, err := place.Open()
	if err == nil {
		m.Program = opts.Program
	}
	return m, err
}

// Open reads the settings of a vault that has been found.
func (p Place) Open() (*Memory, error) {
	settings, err := p.loadSettings()
	if err != nil {
		return nil, err
	}
	if p.Private() {
		_ = os.Mkdir(p.Vault.Dir, 0o700) // if that fails, the first write says why
	}
	m := &Memory{Place: p, Config: settings, Log: p.Logger(settings.LogLevel), Now: time.Now}
	m.useKeys()
	return m, nil
}

// Project returns the vault's name among other projects.
func (m *Memory) Project() string {
	if m.Config.Project != "" {
		return m.Config.Project
	}
	return m.folderName()
}

// folderName is the name of the repository, the same in all its work trees.
func (p Place) folderName() string {
	dir := p.Root
	if p.Repo != nil {
		if dir = p.Repo.CommonDir; strings.HasPrefix(filepath.Base(dir), ".") {
			dir = filepath.Dir(dir)
		}
	}
	return strings.TrimSuffix(filepath.Base(dir), ".git")
}

// Labels returns the fixed words in the vault's language.
func (m *Memory) Labels() templates.Labels {
	return templates.For(m.Config.Language)
}

// ReportProgress says how far long work has come.
func (m *Memory) ReportProgress(task string, done, total int) {
	if m.Progress != nil {
		m.Progress(task, done, total)
	}
}

func (m *Memory) notify(message string) {
	if m.Notify != nil {
		m.Notify(message)
	} else {
		m.Log.Warn(message)
	}
}

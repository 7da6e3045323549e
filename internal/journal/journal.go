// Package journal keeps what hooks report of each session until it has become
// notes. It is local and short-lived, and takes only text that is redacted.
//
// A store's folder holds:
//
//	sessions/KEY/events.jsonl  one entry a line, which never moves
//	sessions/KEY/state.json    how far the distiller has come
//	pending/KEY                there while entries wait for the distiller
//	waiting/KEY                there while a digest waits for a model
//	secrets/KEY                salted hashes of what was redacted
//	agents/NAME                touched whenever that agent is heard from
//	news/TREE                  notes that the person has not heard of
//	commits/TREE               the last commit or push that a hook has seen
package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"memvault/internal/fsutil"
	"memvault/internal/redact"
)

// A Store is the journals of one repository, shared by its worktrees.
type Store struct {
	Dir string
}

// A Journal is the record of one session.
type Journal struct {
	store Store
	key   string
}

// Journal returns the journal of a session, which need not exist yet.
func (s Store) Journal(agent, session string) Journal {
	return Journal{store: s, key: keyOf(cmp.Or(session, agent))}
}

// keyOf returns a safe name for a file, which an id from outside is not.
func keyOf(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:10])
}

// All returns every journal that has entries or a state.
func (s Store) All() []Journal {
	return s.list("sessions")
}

// Pending returns the journals with entries that wait for the distiller.
func (s Store) Pending() []Journal {
	return s.list("pending")
}

// LastHeard returns when each agent last reported work.
func (s Store) LastHeard() map[string]time.Time {
	heard := map[string]time.Time{}
	entries, _ := os.ReadDir(filepath.Join(s.Dir, "agents"))
	for _, entry := range entries {
		heard[entry.Name()] = modified(filepath.Join(s.Dir, "agents", entry.Name()))
	}
	return heard
}

// Secrets returns what redact.Session.Load takes, for all sessions under way.
// It is for text that comes with no session, as an MCP call's does.
func (s Store) Secrets() []byte {
	var learned []byte
	for _, j := range s.list("secrets") {
		if j.IsPending() || time.Since(modified(j.file(eventsFile))) < 24*time.Hour {
			learned = append(learned, j.secrets()...)
		}
	}
	return learned
}

func (s Store) list(folder string) []Journal {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, folder))
	journals := make([]Journal, len(entries))
	for i, entry := range entries {
		journals[i] = Journal{store: s, key: entry.Name()}
	}
	return journals
}

const (
	eventsFile = "events.jsonl"
	stateFile  = "state.json"
	lockFile   = "lock"
)

func (j Journal) file(name string) string { return filepath.Join(j.store.Dir, "sessions", j.key, name) }
func (j Journal) pendingFile() string     { return filepath.Join(j.store.Dir, "pending", j.key) }
func (j Journal) secretsFile() string     { return filepath.Join(j.store.Dir, "secrets", j.key) }

// IsPending reports whether the journal has entries that wait for the distiller.
func (j Journal) IsPending() bool {
	return !modified(j.pendingFile()).IsZero()
}

// Exists reports whether a hook has written to the journal.
func (j Journal) Exists() bool {
	return !modified(j.file(eventsFile)).IsZero()
}

// Redactor returns one that knows the secrets of the session so far.
func (j Journal) Redactor() *redact.Session {
	redactor := redact.Session{Personal: true}
	redactor.Load(j.secrets())
	return &redactor
}

func (j Journal) secrets() []byte {
	learned, _ := os.ReadFile(j.secretsFile())
	return learned
}

// SaveSecrets records what the session's redactor has learned.
func (j Journal) SaveSecrets(redactor *redact.Session) error {
	learned := redactor.Learned()
	if len(learned) == 0 {
		return nil
	}
	return inFolder(j.secretsFile(), func(path string) error { return fsutil.Append(path, learned) })
}

// ErrDamaged says that a journal's saved state cannot be read.
var ErrDamaged = errors.New("damaged")

// LoadState reads what SaveState wrote into state, if it has written anything.
func (j Journal) LoadState(state any) error {
	data, err := fsutil.ReadFile(j.file(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && json.Unmarshal(data, state) != nil {
		return fmt.Errorf("%s is %w", j.file(stateFile), ErrDamaged)
	}
	return err
}

// SaveState replaces the distiller's record of the session in one step.
func (j Journal) SaveState(state any) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return inFolder(j.file(stateFile), func(path string) error { return fsutil.WriteCache(path, data) })
}

// inFolder calls write, and again if it first had to make the file's folder.
func inFolder(path string, write func(path string) error) error {
	if err := write(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return write(path)
}

func touch(path string) error {
	return inFolder(path, func(path string) error { return os.WriteFile(path, nil, 0o600) })
}

// modified returns the zero time for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

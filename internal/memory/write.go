package memory

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"memvault/internal/fsutil"
	"memvault/vault"
)

const writeLockWait = time.Minute

// Prepare redacts a new note and gives it what it lacks: an id, a date and a
// file name. Save does this too; call it first to link to the note.
func (m *Memory) Prepare(n *vault.Note, inbox bool) {
	m.prepare(n, inbox, m.Journals().Secrets())
}

func (m *Memory) prepare(n *vault.Note, inbox bool, secrets []byte) {
	m.scrubNote(n, secrets)
	n.Tidy()
	if n.ID == "" {
		n.ID = vault.NewID()
	}
	if n.Created.IsZero() {
		n.Created = m.Now().UTC().Truncate(time.Second)
	}
	n.Type = cmp.Or(n.Type, vault.Untyped)
	if inbox = m.chooseEncryption(n, inbox); n.Name == "" {
		n.Name = m.UnusedName(vault.FileName(n, inbox))
	}
}

// UnusedName keeps a new note from replacing another whose name is the same.
func (m *Memory) UnusedName(name string) string {
	unused, suffix := name, ".md"
	if vault.IsEncrypted(name) {
		suffix = vault.EncryptedSuffix
	}
	for i := 2; m.Vault.Exists(unused); i++ {
		unused = strings.TrimSuffix(name, suffix) + "-" + strconv.Itoa(i) + suffix
	}
	return unused
}

// Save writes notes whole, each under its Name if it has one and else in its
// type's folder, and updates them to what a reader will now find.
func (m *Memory) Save(notes ...*vault.Note) error {
	for _, n := range notes {
		m.Prepare(n, false)
	}
	return m.writePrepared(notes)
}

func (m *Memory) writePrepared(notes []*vault.Note) error {
	files := make([]vault.File, len(notes))
	for i, n := range notes {
		files[i] = vault.File{Name: n.Name, Data: n.Render()}
	}
	if err := m.write(files...); err != nil {
		return err
	}
	for i, n := range notes {
		n.Digest, n.ImplicitID = vault.DigestOf(files[i].Data), false
		n.Path, n.Project = m.PathOf(n.Name), m.Project()
	}
	return nil
}

// write is the one way into the vault. Its callers have scrubbed what is new.
func (m *Memory) write(files ...vault.File) error {
	if m.Config.ReadOnly != nil {
		return m.Config.ReadOnly
	}
	if err := m.readyToWrite(files); err != nil {
		return err
	}
	if err := m.Vault.Write(files...); err != nil {
		return err
	}
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Name
	}
	m.copyFiles(names...)
	m.copySettings()
	return nil
}

// Locked runs change, which reads notes and then writes them, while no other
// process does the same.
func (m *Memory) Locked(change func() error) error {
	if m.Config.ReadOnly != nil {
		return m.Config.ReadOnly
	}
	unlock, err := fsutil.Lock(filepath.Join(m.State.Worktree, "write.lock"), writeLockWait)
	if errors.Is(err, fsutil.ErrLocked) {
		return err
	}
	// A state folder that cannot be written is no reason to refuse the change.
	if err == nil {
		defer unlock()
	}
	return change()
}

package memory

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// A Tx is the right to change a vault, for the length of one Store.Update.
//
// New text enters the vault through Put and Rewrite alone, and both redact it.
type Tx struct {
	ctx      context.Context
	env      *Env
	redactor workspace.Redactor
	author   func() string
	// prepared has what notes were when they were redacted, which need not be done twice.
	prepared map[*vault.Note]vault.Digest
	// replacing has the files that notes are to overwrite.
	replacing map[*vault.Note]vault.Digest
}

// Author returns the name that new notes are signed with.
func (tx *Tx) Author() string { return tx.author() }

// Sign says who is writing a note, and on which branch.
func (tx *Tx) Sign(n *vault.Note) {
	n.Author = tx.Author()
	if tx.env.Repo != nil {
		n.Branch = tx.env.Repo.Branch()
	}
}

// Prepare redacts a new note and gives it what it lacks: an id, a date and a
// file name. Put does this too; call it first to choose the inbox, or to link
// to the note.
func (tx *Tx) Prepare(n *vault.Note, inbox bool) {
	tx.prepare(n, inbox)
}

// prepare returns the note's file.
func (tx *Tx) prepare(n *vault.Note, inbox bool) []byte {
	tx.redactor.Note(n)
	n.Tidy()
	if n.ID == "" {
		n.ID = vault.NewID()
	}
	if n.Created.IsZero() {
		n.Created = tx.env.Now().UTC().Truncate(time.Second)
	}
	n.Type = cmp.Or(n.Type, vault.Untyped)
	n.Encrypted = n.Encrypted || tx.env.Config.Encrypt || vault.IsEncrypted(n.Name)
	if n.Encrypted && n.Name != "" && !vault.IsEncrypted(n.Name) {
		if tx.env.Vault.Exists(n.Name) {
			n.Encrypted = false // only Reencrypt changes a file's kind
		} else {
			inbox, n.Name = n.InInbox(), "" // that name gives its title away
		}
	}
	if n.Name == "" {
		n.Name = tx.UnusedName(vault.FileName(n, inbox))
	}
	data := n.Render()
	tx.prepared[n] = vault.DigestOf(data)
	return data
}

// UnusedName keeps a new note from replacing another whose name is the same.
func (tx *Tx) UnusedName(name string) string {
	unused, suffix := name, ".md"
	if vault.IsEncrypted(name) {
		suffix = vault.EncryptedSuffix
	}
	for i := 2; tx.env.Vault.Exists(unused); i++ {
		unused = strings.TrimSuffix(name, suffix) + "-" + strconv.Itoa(i) + suffix
	}
	return unused
}

// Supersede makes a prepared note replace others. It lists their ancestors
// too, so that removing one note of a chain revives none, and links to them.
func (tx *Tx) Supersede(n *vault.Note, replaced ...*vault.Note) error {
	for _, old := range replaced {
		if old.ID == n.ID {
			return fmt.Errorf("%s cannot supersede itself", n.ID)
		}
		if slices.Contains(n.Supersedes, old.ID) {
			continue
		}
		if old.IsDocument() {
			tx.supersedeDocument(n, old)
			continue
		}
		if err := tx.pinID(old); err != nil {
			return err
		}
		n.Supersedes = textutil.Unique(slices.Concat(n.Supersedes, []string{old.ID}, old.Supersedes))
		if n.InInbox() || !old.InInbox() {
			n.AddParagraph(tx.env.Labels().Replaces + " " + vault.Link(n, old) + ".")
		}
	}
	return nil
}

// HoldWith makes a note say that it and the others all hold.
func (tx *Tx) HoldWith(n *vault.Note, others ...*vault.Note) error {
	for _, other := range others {
		if other.ID == n.ID {
			return fmt.Errorf("%s is the note itself; name the other one", n.ID)
		}
		if n.Compatible(other) {
			continue
		}
		if err := tx.pinID(other); err != nil {
			return err
		}
		n.HoldsWith = append(n.HoldsWith, other.ID)
	}
	return nil
}

// pinID writes into a note an id that comes from its path, and so would be lost with a rename.
func (tx *Tx) pinID(n *vault.Note) error {
	if !n.ImplicitID || n.IsDocument() {
		return nil
	}
	return tx.Rewrite(n, func(*vault.Note) error { return nil })
}

// Put redacts notes and writes them whole, each under its Name if it has one
// and else in its type's folder. It updates them to what a reader will now find.
func (tx *Tx) Put(notes ...*vault.Note) error {
	files := make([]vault.File, len(notes))
	for i, n := range notes {
		data := n.Render()
		if n.Name == "" || tx.prepared[n] != vault.DigestOf(data) {
			data = tx.prepare(n, false)
		}
		files[i] = vault.File{Name: n.Name, Data: data, Replaces: tx.replacing[n]}
	}
	if err := tx.write(files...); err != nil {
		return err
	}
	for _, n := range notes {
		n.Digest, n.ImplicitID, n.Path = tx.prepared[n], false, tx.env.PathOf(n.Name)
	}
	return nil
}

// Amend is Put for a note that takes the place of old, which Amendable has
// returned. If someone saves an edit of old meanwhile, that stays, and the error
// is fsutil.ErrChanged.
func (tx *Tx) Amend(old, n *vault.Note) error {
	if !tx.Unchanged(old) {
		return fmt.Errorf("%s: %w", tx.env.PathOf(old.Name), fsutil.ErrChanged)
	}
	if old.Name != n.Name {
		if err := tx.Rename(old.Name, n.Name); err != nil {
			return err
		}
	}
	tx.replacing = map[*vault.Note]vault.Digest{n: old.Digest}
	defer clear(tx.replacing)
	return tx.Put(n)
}

// Rewrite applies change to the file of a note, redacts what that adds, and
// keeps every other byte. The note keeps its id even if that came from a path
// that it no longer has.
func (tx *Tx) Rewrite(n *vault.Note, change func(*vault.Note) error) error {
	data, err := tx.env.Vault.ReadFile(n.Name)
	if err != nil {
		return err
	}
	before, after := vault.Parse(n.Name, data), vault.Parse(n.Name, data)
	unchanged := map[string]bool{}
	after.MapText(func(text string) string {
		unchanged[text] = true
		return text
	})
	after.ID = n.ID
	if err := change(after); err != nil {
		return err
	}
	after.MapText(func(text string) string {
		if unchanged[text] {
			return text
		}
		// What a person has written in the file is theirs, secrets and all.
		if added, appended := strings.CutPrefix(text, before.Body+"\n\n"); appended {
			return before.Body + "\n\n" + tx.redactor.Text(added)
		}
		return tx.redactor.Text(text)
	})
	after.Tidy()
	edited, err := vault.Edit(data, before, after)
	if err != nil {
		return fmt.Errorf("%s: %w", tx.env.PathOf(n.Name), err)
	}
	if bytes.Equal(edited, data) {
		return nil
	}
	return tx.write(vault.File{Name: n.Name, Data: edited, Replaces: vault.DigestOf(data)})
}

// PutStored writes files without redacting them. It is only for text that the
// vault has held before, as when a note is restored or encrypted again.
func (tx *Tx) PutStored(files ...vault.File) error {
	return tx.write(files...)
}

func (tx *Tx) write(files ...vault.File) error {
	e := tx.env
	names := make([]string, len(files))
	for i, file := range files {
		if e.Config.Encrypt && !vault.IsEncrypted(file.Name) && !e.Vault.Exists(file.Name) {
			return fmt.Errorf("%s would be in plain text, and the setting encrypt is on", e.PathOf(file.Name))
		}
		names[i] = file.Name
	}
	if slices.ContainsFunc(names, vault.IsEncrypted) {
		if err := tx.setUpEncryption(); err != nil {
			return err
		}
	}
	e.Options.Undo.touch(e, names...)
	if err := e.Vault.Write(files...); err != nil {
		return err
	}
	e.SaveCopies(names...)
	workspace.CopySettings(e.Workspace)
	return nil
}

// SaveCopies keeps local copies of notes, where git could take them. Failing to
// is no reason to fail the write that has just succeeded.
func (e *Env) SaveCopies(names ...string) {
	if e.TrackedDir() == "" {
		return
	}
	if err := e.State.Copies(e.Vault).Save(names...); err != nil {
		e.Log.Warn("cannot keep a local copy of a note", "error", err)
	}
}

// Rename moves a note's file, and its local copy with it.
func (tx *Tx) Rename(from, to string) error {
	tx.env.Options.Undo.touchMove(tx.env, from, to)
	if err := tx.env.Vault.Move(from, to); err != nil {
		return err
	}
	tx.env.SaveCopies(to)
	return tx.env.State.Copies(tx.env.Vault).Drop(from)
}

// Move renames those of the notes that are in moves, and corrects the links of all.
func (tx *Tx) Move(notes []*vault.Note, moves map[string]string) error {
	done := map[string]bool{}
	for _, n := range notes {
		from := n.Name
		to, moving := moves[from]
		if done[from] || !moving && !n.InInbox() {
			continue // a tracked file is not touched for another's sake
		}
		done[from] = true
		if moving {
			if err := tx.Rename(from, to); err != nil {
				return err
			}
			n.Name = to
		}
		locate := func(target string) string {
			if now, moved := moves[target]; moved {
				return now
			}
			if moving && vault.InInbox(target) {
				return "" // teammates could not follow it
			}
			return target
		}
		err := tx.Rewrite(n, func(edited *vault.Note) error {
			edited.Body = vault.Relink(edited.Body, from, n.Name, locate)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Delete deletes a note's file and its local copy.
func (tx *Tx) Delete(name string) error {
	tx.env.Options.Undo.touch(tx.env, name)
	if err := tx.env.Vault.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return tx.env.State.Copies(tx.env.Vault).Drop(name)
}

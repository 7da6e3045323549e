package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/textutil"
	"memvault/vault"
)

var errNoTitle = errors.New("a note needs a title")

// A NewNote is what a person or an agent asks to remember.
type NewNote struct {
	Title, Type, Description, Body string
	Tags, When                     []string
	// Files are paths, each perhaps with :LINE or :FIRST-LAST.
	Files []string
	// Supersedes are ids, or anything else that Show takes.
	Supersedes []string
	Source     string
	Inbox      bool
	Encrypt    bool
}

// Add writes a new note.
func (m *Memory) Add(request NewNote) (*vault.Note, error) {
	if len(strings.Join(slices.Concat([]string{request.Title, request.Description, request.Body}, request.Tags, request.When, request.Files, request.Supersedes), " ")) > vault.MaxNoteSize {
		return nil, vault.ErrTooLarge
	}
	n := &vault.Note{
		Title: request.Title, Type: request.Type, Description: request.Description, Body: request.Body,
		Tags: request.Tags, When: request.When, Source: request.Source,
	}
	if err := m.attachFiles(n, request.Files); err != nil {
		return nil, err
	}
	replaced, err := m.Show(request.Supersedes...)
	if err != nil {
		return nil, err
	}
	if len(replaced) > 0 {
		n.Type = cmp.Or(n.Type, replaced[0].Type)
	}
	// What replaces an encrypted note is likely to repeat its secret.
	n.Encrypted = request.Encrypt || slices.ContainsFunc(replaced, func(old *vault.Note) bool { return old.Encrypted })
	m.sign(n)
	if m.Prepare(n, request.Inbox); n.Title == "" {
		return nil, errNoTitle
	}
	if err := m.Supersede(n, replaced...); err != nil {
		return nil, err
	}
	if err := m.Save(n); err != nil {
		return nil, err
	}
	return m.reread(n.Name)
}

// sign says who is writing, and on which branch.
func (m *Memory) sign(n *vault.Note) {
	if m.Repo != nil {
		n.Author, n.Branch = m.Repo.UserName(), m.Repo.Branch()
	}
}

// Supersede makes a prepared note replace others. It lists their ancestors
// too, so that removing one note of a chain revives none, and links to them.
func (m *Memory) Supersede(n *vault.Note, replaced ...*vault.Note) error {
	for _, old := range replaced {
		if old.ID == n.ID {
			return fmt.Errorf("%s cannot supersede itself", n.ID)
		}
		if slices.Contains(n.Supersedes, old.ID) {
			continue
		}
		// An id that comes from a path would be lost with a rename.
		if old.ImplicitID {
			if err := m.rewrite(old, func(*vault.Note) error { return nil }); err != nil {
				return err
			}
		}
		n.Supersedes = textutil.Unique(slices.Concat(n.Supersedes, []string{old.ID}, old.Supersedes))
		if n.InInbox() || !old.InInbox() {
			n.AddParagraph(m.Labels().Replaces + " " + vault.Link(n, old) + ".")
		}
	}
	return nil
}

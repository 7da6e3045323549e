package memory

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"memvault/vault"
)

// Changes are what to alter in a note. What is nil or empty stays as it is.
type Changes struct {
	Title, Type, Description, Status, Body *string
	// Append is added to the end of the body.
	Append                string
	AddTags, RemoveTags   []string
	AddFiles, RemoveFiles []string
	Supersedes            []string
	// Confirm says that the note is still true of its code as that is now.
	Confirm bool
}

// Edit changes a note, keeping every other byte of its file.
func (m *Memory) Edit(id string, changes Changes) (*vault.Note, error) {
	var name string
	err := m.Locked(func() error {
		notes, err := m.Show(slices.Concat([]string{id}, changes.Supersedes)...)
		if err != nil {
			return err
		}
		name = notes[0].Name
		return m.rewrite(notes[0], func(n *vault.Note) error { return m.applyChanges(n, changes, notes[1:]) })
	})
	if err != nil {
		return nil, err
	}
	return m.reread(name)
}

func (m *Memory) applyChanges(n *vault.Note, c Changes, replaced []*vault.Note) error {
	if c.Title != nil && strings.TrimSpace(*c.Title) == "" {
		return errNoTitle
	}
	for field, value := range map[*string]*string{
		&n.Title: c.Title, &n.Type: c.Type, &n.Description: c.Description, &n.Status: c.Status, &n.Body: c.Body,
	} {
		if value != nil {
			*field = *value
		}
	}
	if c.Append != "" {
		n.AddParagraph(c.Append)
	}
	n.Tags = slices.DeleteFunc(append(n.Tags, c.AddTags...), func(tag string) bool {
		return slices.ContainsFunc(c.RemoveTags, func(gone string) bool { return vault.CleanTag(gone) == tag })
	})
	for _, typed := range c.RemoveFiles {
		gone, err := m.FileOf(typed)
		if err != nil {
			return err
		}
		n.Files = slices.DeleteFunc(n.Files, func(file string) bool { return file == gone })
		n.Anchors = slices.DeleteFunc(n.Anchors, func(anchor string) bool { return strings.HasPrefix(anchor, gone+":") })
	}
	if c.Confirm {
		if err := m.confirm(n, c.AddFiles); err != nil {
			return err
		}
	}
	if err := m.attachFiles(n, c.AddFiles); err != nil {
		return err
	}
	for _, old := range replaced {
		if slices.Contains(old.Supersedes, n.ID) {
			return fmt.Errorf("%s supersedes %s, so this would hide both; to go back, add a note that supersedes %[1]s", old.ID, n.ID)
		}
	}
	return m.Supersede(n, replaced...)
}

// rewrite applies change to the file of a note, and redacts what it adds. The
// note keeps its id even if that came from a path that it no longer has.
func (m *Memory) rewrite(n *vault.Note, change func(*vault.Note) error) error {
	data, err := m.Vault.ReadFile(n.Name)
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
			return before.Body + "\n\n" + m.Scrub(added)
		}
		return m.Scrub(text)
	})
	after.Tidy()
	edited, err := vault.Edit(data, before, after)
	if err != nil {
		return fmt.Errorf("%s: %w", m.PathOf(n.Name), err)
	}
	if bytes.Equal(edited, data) {
		return nil
	}
	return m.write(vault.File{Name: n.Name, Data: edited})
}

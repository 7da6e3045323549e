package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/guard"
	"memvault/internal/redact"
	"memvault/vault"
)

// Changes are what to alter in a note. What is nil or empty stays as it is.
type Changes struct {
	Title, Type, Description, Status, Body *string
	// Append is added to the end of the body.
	Append                  string
	AddTags, RemoveTags     []string
	AddFiles, RemoveFiles   []string
	AddForbid, RemoveForbid []string
	Supersedes              []string
	// HoldsWith are ids of notes that this one neither repeats nor contradicts.
	HoldsWith []string
	// Confirm says that the note is still true of its code as that is now.
	Confirm bool
}

// Edit changes a note, keeping every other byte of its file.
func (s *Store) Edit(ctx context.Context, id string, changes Changes) (*Result, error) {
	var name string
	var report *redact.Report
	var notices []string
	err := s.Update(ctx, func(tx *Tx) error {
		report = tx.redactor.Report
		found, err := tx.Find(id)
		if err != nil {
			return err
		}
		replaced, err := tx.findReplaced(changes.Supersedes...)
		if err != nil {
			return err
		}
		compatible, err := tx.findReplaced(changes.HoldsWith...)
		if err != nil {
			return err
		}
		name = found[0].Name
		return tx.Rewrite(found[0].Note, func(n *vault.Note) error {
			if err := changes.applyToText(n); err != nil {
				return err
			}
			scope := slices.Clone(n.Files)
			if notices, err = changes.applyToFiles(ctx, s.Env, n); err != nil {
				return err
			}
			if err := changes.applyToPatterns(n); err != nil {
				return err
			}
			if changes.Confirm && len(n.Forbid) > 0 && len(scope) > 0 && len(n.Files) == 0 {
				return fmt.Errorf("the files of %s are gone, and without any its patterns would apply everywhere; "+
					"add --file PATH to `memvault note edit %[1]s --confirm`, or retire the note", n.ID)
			}
			if err := tx.HoldWith(n, NotesOf(compatible)...); err != nil {
				return err
			}
			for _, old := range replaced {
				if slices.Contains(old.Supersedes, n.ID) {
					return fmt.Errorf("%s supersedes %s, so this would hide both; to go back, add a note that supersedes %[1]s",
						old.ID, n.ID)
				}
			}
			notices = append(notices, lostPatterns(n, NotesOf(replaced))...)
			return tx.Supersede(n, NotesOf(replaced)...)
		})
	})
	if err != nil {
		return nil, err
	}
	return s.writtenOne(ctx, name, append(notices, report.Notice())...)
}

func (c Changes) applyToText(n *vault.Note) error {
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
	return nil
}

func (c Changes) applyToPatterns(n *vault.Note) error {
	for _, gone := range c.RemoveForbid {
		if !slices.Contains(n.Forbid, gone) {
			return fmt.Errorf("%s does not forbid `%s`; `memvault show` has its patterns", n.ID, gone)
		}
		n.Forbid = slices.DeleteFunc(n.Forbid, func(pattern string) bool { return pattern == gone })
	}
	if len(c.AddForbid) == 0 {
		return nil
	}
	n.Forbid = append(n.Forbid, c.AddForbid...)
	return errors.Join(guard.Problems(n)...)
}

func (c Changes) applyToFiles(ctx context.Context, e *Env, n *vault.Note) (notices []string, err error) {
	for _, typed := range c.RemoveFiles {
		gone, err := e.FileOf(typed)
		if err != nil {
			return nil, err
		}
		n.Files = slices.DeleteFunc(n.Files, func(file string) bool { return file == gone })
		n.Anchors = slices.DeleteFunc(n.Anchors, func(anchor string) bool { return strings.HasPrefix(anchor, gone+":") })
	}
	if c.Confirm {
		if notices, err = confirm(ctx, e, n, c.AddFiles); err != nil {
			return nil, err
		}
	}
	return notices, attachFiles(e.Workspace, n, c.AddFiles)
}

package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/guard"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/vault"
)

var errNoTitle = errors.New("a note needs a title")

// A NewNote is what a person or an agent asks to remember.
type NewNote struct {
	Title, Type, Description, Body string
	Tags, When, Forbid             []string
	// Files are paths, each perhaps with :LINE or :FIRST-LAST.
	Files []string
	// Supersedes are ids, or anything else that View.Resolve takes.
	Supersedes []string
	Source     string
	Inbox      bool
	Encrypt    bool
}

func (n NewNote) size() (size int) {
	for _, text := range slices.Concat([]string{n.Title, n.Description, n.Body}, n.Tags, n.When, n.Forbid, n.Files, n.Supersedes) {
		size += len(text)
	}
	return size
}

// Add writes a new note.
func (s *Store) Add(ctx context.Context, request NewNote) (*Result, error) {
	if request.size() > vault.MaxNoteSize {
		return nil, vault.ErrTooLarge
	}
	n := &vault.Note{
		Title: request.Title, Type: request.Type, Description: request.Description, Body: request.Body,
		Tags: request.Tags, When: request.When, Forbid: request.Forbid, Source: request.Source, Encrypted: request.Encrypt,
	}
	if err := attachFiles(s.Workspace, n, request.Files); err != nil {
		return nil, err
	}
	if err := errors.Join(guard.Problems(n)...); err != nil {
		return nil, err
	}
	var report *redact.Report
	var notices []string
	err := s.Update(ctx, func(tx *Tx) error {
		tx.redactor.Personal = n.ByMachine()
		report = tx.redactor.Report
		replaced, err := tx.findReplaced(request.Supersedes...)
		if err != nil {
			return err
		}
		for _, old := range replaced {
			if old.Type != vault.Document && old.Type != vault.Instructions {
				n.Type = cmp.Or(n.Type, old.Type)
			}
			// What replaces an encrypted note is likely to repeat its secret.
			n.Encrypted = n.Encrypted || old.Encrypted
		}
		tx.Sign(n)
		tx.Prepare(n, request.Inbox || n.ByMachine() && n.IsSensitive())
		if n.Title == "" {
			return errNoTitle
		}
		if err := tx.Supersede(n, NotesOf(replaced)...); err != nil {
			return err
		}
		notices = lostPatterns(n, NotesOf(replaced))
		return tx.Put(n)
	})
	if err != nil {
		return nil, err
	}
	return s.writtenOne(ctx, n.Name, append(notices, report.Notice())...)
}

// lostPatterns names what the replaced notes forbid and their successor does not.
func lostPatterns(successor *vault.Note, replaced []*vault.Note) (notices []string) {
	for _, old := range replaced {
		for _, pattern := range old.Forbid {
			if !slices.Contains(successor.Forbid, pattern) {
				notices = append(notices, fmt.Sprintf("%s forbids `%s`, and its successor does not; to keep that, use `memvault note edit %s --forbid`",
					old.ID, redact.Text(pattern), successor.ID))
			}
		}
	}
	return notices
}

// A Summary is an agent's account of its session.
type Summary struct {
	vault.Progress
	Sensitive bool
	Source    string
	// Earlier is the summary that the same session saved before, if any.
	Earlier  *vault.Note
	Exposure Exposure
}

// Summarize saves a summary. It amends the earlier one while it can.
func (s *Store) Summarize(ctx context.Context, summary Summary) (*Result, error) {
	n := &vault.Note{
		Type: vault.Summary, Source: summary.Source, Encrypted: summary.Exposure.Encrypted,
		Body: vault.SummaryBody(summary.Progress, s.Labels()),
	}
	var report *redact.Report
	err := s.Update(ctx, func(tx *Tx) error {
		tx.redactor.Personal = true
		report = tx.redactor.Report
		opening := tx.redactor.Text(cmp.Or(summary.Request, summary.Completed, summary.Learned))
		headline, _, _ := strings.Cut(strings.TrimSpace(opening), "\n")
		if headline == "" {
			return errors.New("a summary needs at least a request, or what was completed or learned")
		}
		n.Title = textutil.Clip(headline, 160)
		tx.Sign(n)

		if summary.Sensitive || summary.Earlier != nil && summary.Earlier.IsSensitive() {
			n.Tags = []string{vault.SensitiveTag}
		}

		var replaced []*vault.Note
		switch earlier := summary.Earlier; {
		case earlier == nil || !s.Vault.Exists(earlier.Name):
		case TitleWords(n).Jaccard(TitleWords(earlier)) < index.NearDuplicate:
			// One server may outlive a cleared session, so another request starts anew.
		case summary.Exposure.Forbids(earlier) || n.IsSensitive() && !earlier.InInbox() || len(tx.Amendable(earlier)) == 0:
			replaced = append(replaced, earlier)
		default:
			n.ID, n.Name, n.Created, n.Supersedes = earlier.ID, earlier.Name, earlier.Created, earlier.Supersedes
		}
		tx.Prepare(n, s.ConfinesToInbox(summary.Exposure) || n.IsSensitive())
		if err := tx.Supersede(n, replaced...); err != nil {
			return err
		}
		return tx.Put(n)
	})
	if err != nil {
		return nil, err
	}
	return &Result{Note: n, Notice: report.Notice()}, nil
}

package curate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"memvault/internal/extract"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/vault"
)

// Reword has the model rewrite a note's title, description and body.
func Reword(ctx context.Context, s *memory.Store, old *vault.Note) error {
	model, err := Model(s.Env)
	if err != nil {
		return err
	}
	if old.Encrypted {
		return fmt.Errorf("%s is encrypted, so no model is shown it; edit it by hand", old.ID)
	}
	prose, _ := memory.SplitClosingLinks(old.Body)
	worded := vault.Note{ID: old.ID, Type: old.Type, Title: old.Title, Description: old.Description, Body: prose}
	worded.MapText(s.Redactor().Text)
	if err := extract.Rewrite(ctx, model, &worded, s.Config.Language); err != nil {
		return err
	}
	return s.Update(ctx, func(tx *memory.Tx) error {
		return tx.Rewrite(old, func(n *vault.Note) error {
			if n.Digest != old.Digest {
				return fmt.Errorf("%s changed while the model was at work; try again", old.Path)
			}
			_, links := memory.SplitClosingLinks(n.Body)
			n.Title, n.Description, n.Body, n.Source = worded.Title, worded.Description, worded.Body+links, model.Name()
			return nil
		})
	})
}

// EstimateRewording returns the most tokens that RewordImported would use on the notes.
func EstimateRewording(e *memory.Env, notes []*vault.Note) (tokens int) {
	for _, n := range notes {
		tokens += extract.RewriteRequest(n, e.Config.Language).Cost()
	}
	return tokens
}

// RewordImported has the model rewrite notes that a dry run of an import has
// found to be new, and has redacted. Where it fails, the note stays as it is,
// and there is a warning.
func RewordImported(ctx context.Context, e *memory.Env, notes []*vault.Note) (warnings []string, err error) {
	const maxFailures = 3
	model, err := Model(e)
	if err != nil {
		return nil, err
	}
	defer e.Progress("rewording", len(notes), len(notes))
	failures := 0
	for i, n := range notes {
		e.Progress("rewording", i, len(notes))
		// The last paragraph links to where the note came from.
		origin := n.Body[max(strings.LastIndex(n.Body, "\n\n"), 0):]
		worded := *n
		worded.Body = strings.TrimSuffix(n.Body, origin)
		err := extract.Rewrite(ctx, model, &worded, e.Config.Language)
		if err == nil {
			n.Title, n.Description, n.Body = worded.Title, worded.Description, worded.Body+origin
			n.Name, n.Source = "", model.Name()
			failures = 0
			continue
		}
		failures++
		if failures == maxFailures || errors.Is(err, llm.ErrLimit) || ctx.Err() != nil {
			return append(warnings, fmt.Sprintf("the last %d keep their own words: %v", len(notes)-i, err)), nil
		}
		warnings = append(warnings, fmt.Sprintf("%q keeps its own words: %v", n.Title, err))
	}
	return warnings, nil
}

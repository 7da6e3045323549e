package curate

import (
	"context"
	"slices"

	"memvault/internal/extract"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/vault"
)

// Model returns the user's model, for work that belongs to no session.
func Model(e *memory.Env) (*llm.Client, error) {
	return llm.New(e.Config.Extract, llm.Origin{Dir: e.Root})
}

// EstimateMerge returns how many calls Merge would make, and their most tokens.
func EstimateMerge(e *memory.Env, overlaps []Overlap) (calls, tokens int) {
	removed := e.State.Removed().IDs()
	for _, o := range overlaps {
		if question, ok := mergeQuestion(e, o, removed); ok {
			calls++
			tokens += question.Request().Cost()
		}
	}
	return calls, tokens
}

// Merge has the model write one note for each overlap that it agrees with, and
// sets Merged. The note supersedes the others, whose files stay as they are.
// It stops at the first failure, and keeps what was written until then.
func Merge(ctx context.Context, s *memory.Store, overlaps []Overlap) error {
	if s.Config.ReadOnly != nil {
		return s.Config.ReadOnly // before any tokens are spent
	}
	model, err := Model(s.Env)
	if err != nil {
		return err
	}
	removed := s.State.Removed().IDs()
	defer s.Progress("merging", len(overlaps), len(overlaps))
	for i, o := range overlaps {
		s.Progress("merging", i, len(overlaps))
		question, ok := mergeQuestion(s.Env, o, removed)
		if !ok {
			continue
		}
		n, err := question.Ask(ctx, model)
		if err != nil {
			return err
		}
		if n == nil {
			continue
		}
		n.Source = model.Name()
		if err := s.Update(ctx, func(tx *memory.Tx) error { return putMerged(tx, n, o) }); err != nil {
			return err
		}
		overlaps[i].Merged = s.Disclose(n)[0]
	}
	return nil
}

// mergeQuestion reports false for an overlap that is too large for a model, whose
// merged note the user has removed, or that has patterns, which a merge would lift.
func mergeQuestion(e *memory.Env, o Overlap, removed map[string]bool) (extract.Merge, bool) {
	question, redactor := extract.Merge{Language: e.Config.Language}, e.Redactor()
	for _, r := range o.Notes {
		if len(r.Forbid) > 0 {
			return question, false
		}
		n := *r.Note
		n.Body = e.Vault.Body(n.Name)
		n.MapText(redactor.Text) // a person may have written it, past our redaction
		question.Notes = append(question.Notes, &n)
	}
	return question, question.Fits() && !removed[mergedID(o)]
}

func mergedID(o Overlap) string {
	origin := []string{"reflect"}
	for _, n := range o.Notes {
		origin = append(origin, n.ID)
	}
	return vault.DeriveID(origin...)
}

// putMerged gives the model's wording all that is not the model's to invent.
func putMerged(tx *memory.Tx, n *vault.Note, o Overlap) error {
	n.ID = mergedID(o)
	replaced := memory.NotesOf(o.Notes)
	for _, old := range replaced {
		n.Tags = append(n.Tags, old.Tags...)
		n.Files = append(n.Files, old.Files...)
		if n.Type != vault.Decision {
			n.Type = old.Type
		}
		if len(old.Anchors) > 0 {
			n.Anchors = old.Anchors
		}
	}
	tx.Sign(n)
	// What was said only in the inbox stays there.
	tx.Prepare(n, slices.ContainsFunc(replaced, (*vault.Note).InInbox))
	if err := tx.Supersede(n, replaced...); err != nil {
		return err
	}
	return tx.Put(n)
}

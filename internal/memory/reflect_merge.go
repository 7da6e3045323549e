package memory

import (
	"context"
	"slices"

	"memvault/internal/extract"
	"memvault/internal/llm"
	"memvault/vault"
)

// EstimateMerge returns how many calls Merge would make, and their most tokens.
func (m *Memory) EstimateMerge(overlaps []Overlap) (calls, tokens int) {
	removed := m.removedLedger().ids()
	for _, o := range overlaps {
		if question, ok := m.mergeQuestion(o, removed); ok {
			calls, tokens = calls+1, tokens+question.Request().Cost()
		}
	}
	return calls, tokens
}

// Merge has the model write one note for each overlap that it agrees with, and
// sets Merged. The note supersedes the others, whose files stay as they are.
// It stops at the first failure, and keeps what was written until then.
func (m *Memory) Merge(ctx context.Context, overlaps []Overlap) error {
	if m.Config.ReadOnly != nil {
		return m.Config.ReadOnly
	}
	model, err := llm.New(m.Config.Extract, llm.Origin{})
	if err != nil {
		return err
	}
	removed := m.removedLedger().ids()
	defer m.ReportProgress("merging", len(overlaps), len(overlaps))
	for i, o := range overlaps {
		m.ReportProgress("merging", i, len(overlaps))
		question, ok := m.mergeQuestion(o, removed)
		if !ok {
			continue
		}
		n, err := question.Ask(ctx, model)
		if err == nil && n != nil {
			n.Source = model.Name()
			if err = m.saveMerged(n, o); err == nil {
				overlaps[i].Merged = n
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mergeQuestion reports false for an overlap that is too large for a model, or
// whose merged note the user has removed.
func (m *Memory) mergeQuestion(o Overlap, removed map[string]bool) (extract.Merge, bool) {
	question := extract.Merge{Language: m.Config.Language}
	for _, n := range o.Notes {
		redacted := *n
		redacted.Body = m.Vault.Body(n.Name)
		redacted.MapText(m.Scrub) // a person may have written it, past our redaction
		question.Notes = append(question.Notes, &redacted)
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

// saveMerged gives the model's wording all that is not the model's to invent.
func (m *Memory) saveMerged(n *vault.Note, o Overlap) error {
	n.ID = mergedID(o)
	for _, old := range o.Notes {
		n.Tags, n.Files = append(n.Tags, old.Tags...), append(n.Files, old.Files...)
		if n.Type != vault.Decision {
			n.Type = old.Type
		}
		if len(old.Anchors) > 0 {
			n.Anchors = old.Anchors
		}
	}
	m.sign(n)
	// What was said only in the inbox stays there.
	m.Prepare(n, slices.ContainsFunc(o.Notes, (*vault.Note).InInbox))
	if err := m.Supersede(n, o.Notes...); err != nil {
		return err
	}
	return m.Save(n)
}

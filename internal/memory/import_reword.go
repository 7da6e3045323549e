package memory

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"memvault/internal/extract"
	"memvault/internal/importer"
	"memvault/internal/llm"
	"memvault/vault"
)

// EstimateRewording returns the most tokens that RewordBatch would use on the notes.
func (m *Memory) EstimateRewording(notes []*vault.Note) (tokens int) {
	for _, n := range notes {
		tokens += extract.RewriteRequest(n, m.Config.Language).Cost()
	}
	return tokens
}

// RewordBatch has the model rewrite notes of a batch, those that a dry run of Import
// has found to be new and has redacted. Where it fails, the note stays as it
// is, and the batch gains a warning.
func (m *Memory) RewordBatch(ctx context.Context, batch *importer.Batch, notes []*vault.Note) error {
	const maxFailures = 3
	model, err := llm.New(m.Config.Extract, llm.Origin{})
	if err != nil {
		return err
	}
	defer m.ReportProgress("rewording", len(notes), len(notes))
	failures := 0
	for i, n := range notes {
		m.ReportProgress("rewording", i, len(notes))
		// The last paragraph links to where the note came from.
		origin := n.Body[max(strings.LastIndex(n.Body, "\n\n"), 0):]
		worded := *n
		worded.Body = strings.TrimSuffix(n.Body, origin)
		err := extract.Rewrite(ctx, model, &worded, m.Config.Language)
		if err == nil {
			n.Title, n.Description, n.Body = worded.Title, worded.Description, worded.Body+origin
			n.Name, n.Source, failures = "", model.Name(), 0
			continue
		}
		if failures++; failures == maxFailures || errors.Is(err, llm.ErrLimit) || ctx.Err() != nil {
			batch.Warnings = append(batch.Warnings, fmt.Sprintf("the last %d keep their own words: %v", len(notes)-i, err))
			break
		}
		batch.Warnings = append(batch.Warnings, fmt.Sprintf("%q keeps its own words: %v", n.Title, err))
	}
	return nil
}

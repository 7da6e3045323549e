package extract

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"memvault/internal/llm"
	"memvault/templates"
	"memvault/vault"
)

const (
	maxMerged   = 8
	mergeSchema = `{"type": "object", "additionalProperties": false, "required": ["merge", "title", "description", "body"],
"properties": {"merge": {"type": "boolean"}, "title": {"type": "string"}, "description": {"type": "string"}, "body": {"type": "string"}}}`
)

// A Merge asks whether one note should replace several.
type Merge struct {
	// Notes are redacted, and oldest first.
	Notes    []*vault.Note
	Language string
}

// Fits reports whether the model can be shown the notes whole. A note that it
// has not read in full must not be replaced.
func (m Merge) Fits() bool {
	size := 0
	for _, n := range m.Notes {
		size += len(n.Body)
	}
	return len(m.Notes) <= maxMerged && size <= 2*maxBody
}

// Request returns the call that Ask makes.
func (m Merge) Request() llm.Request {
	var prompt strings.Builder
	prompt.WriteString(Opening)
	for i, n := range m.Notes {
		fmt.Fprintf(&prompt, "\n\n=== Note %d, a %s of %s\nTitle: %s\nDescription: %s\n\n%s", i+1, n.Type, n.Created.Format(time.DateOnly), n.Title, n.Description, n.Body)
	}
	return llm.Request{
		System: templates.MergePrompt + inLanguage(m.Language), Prompt: prompt.String(),
		Schema: json.RawMessage(mergeSchema), MaxTokens: maxAnswer, Attended: true,
	}
}

// Ask returns the wording of the one note, or nil if the notes should stay apart.
func (m Merge) Ask(ctx context.Context, model *llm.Client) (*vault.Note, error) {
	var got mergeAnswer
	if err := model.Ask(ctx, m.Request(), &got); err != nil || !got.Merge {
		return nil, err
	}
	n := &vault.Note{}
	got.applyTo(n)
	return n, nil
}

type mergeAnswer struct {
	Merge bool
	wording
}

// Validate asks for a wording only where the notes are merged.
func (a *mergeAnswer) Validate() error {
	if !a.Merge {
		return nil
	}
	return a.wording.Validate()
}

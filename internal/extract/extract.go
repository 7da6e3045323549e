// Package extract has a model write notes. It shows the model only text that
// is already redacted, and takes from its answer only what can be checked.
package extract

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/llm"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

const (
	maxNotes  = 3
	maxTags   = 4
	maxTitle  = 200
	maxLine   = 300
	maxBody   = 6 << 10
	maxAnswer = 2000 // tokens
	minTitle  = 4    // tokens
)

// A Question is a turn, and what the model must know to place it.
type Question struct {
	Turn     event.Turn
	Language string
	// Earlier holds the session's drafts so far, its summary among them.
	Earlier []distill.Draft
	// Decisions are those in force that the turn may bear on.
	Decisions []*vault.Note
	// Attended is as in llm.Request.
	Attended bool
}

// Request returns the call that Drafts makes.
func (q Question) Request() llm.Request {
	return llm.Request{
		System: templates.ExtractPrompt + inLanguage(q.Language), Prompt: q.render(),
		Schema: json.RawMessage(answerSchema), MaxTokens: maxAnswer, Attended: q.Attended,
	}
}

func inLanguage(language string) string {
	return "\nWrite in the language whose code is " + textutil.OneLine(language) + ", and leave names from the code as they are."
}

// Drafts returns what the model makes of the turn, the summary last. That may
// be nothing.
func (q Question) Drafts(ctx context.Context, model *llm.Client) ([]distill.Draft, error) {
	var got answer
	if err := model.Ask(ctx, q.Request(), &got); err != nil {
		return nil, err
	}
	var drafts []distill.Draft
	for _, note := range got.Notes[:min(len(got.Notes), maxNotes)] {
		draft := q.draft(note)
		if !slices.ContainsFunc(drafts, func(d distill.Draft) bool { return d.Key == draft.Key }) {
			drafts = append(drafts, draft)
		}
	}
	if len(drafts) > 0 && textutil.OneLine(got.Summary.Title) != "" {
		drafts = append(drafts, q.summary(got))
	}
	return drafts, nil
}

const answerSchema = `{"type": "object", "additionalProperties": false, "required": ["notes", "summary"], "properties": {
"notes": {"type": "array", "maxItems": 3, "items": {"type": "object", "additionalProperties": false,
 "required": ["type", "title", "description", "body", "tags", "files", "amends", "supersedes", "keep"], "properties": {
 "type": {"type": "string", "enum": ["bugfix", "feature", "refactor", "change", "discovery", "decision"]},
 "title": {"type": "string"}, "description": {"type": "string"}, "body": {"type": "string"},
 "tags": {"type": "array", "maxItems": 4, "items": {"type": "string"}},
 "files": {"type": "array", "maxItems": 8, "items": {"type": "string"}},
 "amends": {"type": "string"}, "supersedes": {"type": "array", "maxItems": 3, "items": {"type": "string"}},
 "keep": {"type": "boolean"}}}},
"summary": {"type": "object", "additionalProperties": false,
 "required": ["title", "request", "investigated", "learned", "completed", "next_steps"], "properties": {
 "title": {"type": "string"}, "request": {"type": "string"}, "investigated": {"type": "string"},
 "learned": {"type": "string"}, "completed": {"type": "string"}, "next_steps": {"type": "string"}}}}}`

type answer struct {
	Notes   []answeredNote
	Summary struct {
		Title string
		vault.Progress
	}
}

type answeredNote struct {
	wording
	Type, Amends            string
	Tags, Files, Supersedes []string
	Keep                    bool
}

// Validate tells "nothing is worth keeping" from an answer to something else.
func (a *answer) Validate() error {
	if a.Notes == nil {
		return errors.New("the answer has no list of notes")
	}
	types := []string{vault.Bugfix, vault.Feature, vault.Refactor, vault.Change, vault.Discovery, vault.Decision}
	for i, note := range a.Notes {
		// Anthropic's API does not promise the letter case of an enum.
		if a.Notes[i].Type = strings.ToLower(note.Type); !slices.Contains(types, a.Notes[i].Type) {
			return errors.New("a note in the answer is of no known type")
		}
		if err := note.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// A wording is the part of a note that is prose.
type wording struct {
	Title, Description, Body string
}

// Validate refuses what would make no usable note.
func (w *wording) Validate() error {
	switch title := textutil.OneLine(w.Title); {
	case title == "" || strings.TrimSpace(w.Description+w.Body) == "":
		return errors.New("a note in the answer has no title or no text")
	case len(title) > maxTitle || len(w.Body) > maxBody:
		return errors.New("a note in the answer is too long")
	}
	return nil
}

func (w *wording) applyTo(n *vault.Note) {
	n.Title, n.Body = textutil.OneLine(w.Title), strings.TrimSpace(w.Body)
	n.Description = textutil.Clip(textutil.OneLine(w.Description), maxLine)
}

// draft keeps of the files, keys and ids in a note only those that the model
// was shown.
func (q Question) draft(note answeredNote) distill.Draft {
	draft := q.start(note.Amends)
	if note.Amends == distill.SummaryKey || draft.Key == "" {
		draft = q.start("")
		draft.Key = "model " + vault.DeriveID(note.Type, note.Title)
	}
	note.applyTo(&draft.Note)
	// A weak model calls everything worth keeping, under titles such as "Request".
	draft.Note.Type, draft.Keep = note.Type, note.Keep && textutil.Tokens(draft.Note.Title) >= minTitle

	known := slices.Concat(q.files(), draft.Note.Files)
	draft.Note.Files = slices.DeleteFunc(textutil.Unique(note.Files), func(file string) bool { return !slices.Contains(known, file) })
	for _, e := range q.Turn.Events {
		if t := e.Tool; t != nil && t.Written != "" && !t.Failed && len(t.Paths) > 0 && slices.Contains(draft.Note.Files, t.Paths[0]) {
			draft.Edits = append(draft.Edits, distill.Edit{Path: t.Paths[0], Written: t.Written})
		}
	}
	var tags []string
	for _, tag := range note.Tags[:min(len(note.Tags), maxTags)] {
		tags = append(tags, strings.ToLower(strings.Join(strings.Fields(textutil.Clip(tag, 40)), "-")))
	}
	draft.Note.Tags = textutil.Unique(tags)
	for _, decision := range q.Decisions {
		if note.Type == vault.Decision && slices.Contains(note.Supersedes, decision.ID) {
			draft.Note.Supersedes = textutil.Unique(append(draft.Note.Supersedes, decision.ID))
		}
	}
	return draft
}

// start returns the earlier draft of that key, or else a new one with no key.
func (q Question) start(key string) distill.Draft {
	for _, earlier := range q.Earlier {
		if earlier.Key == key {
			return earlier
		}
	}
	last := q.Turn.Events[len(q.Turn.Events)-1]
	return distill.Draft{Note: vault.Note{Created: last.Time, Branch: last.Branch}}
}

func (q Question) summary(got answer) distill.Draft {
	draft := q.start(distill.SummaryKey)
	progress := got.Summary.Progress
	progress.Request = textutil.Clip(textutil.OneLine(progress.Request), maxLine)
	draft.Key, draft.Note.Type, draft.Note.Description = distill.SummaryKey, vault.Summary, ""
	draft.Note.Title = textutil.Clip(textutil.OneLine(got.Summary.Title), maxTitle)
	draft.Note.Body = textutil.Clip(vault.SummaryBody(progress, templates.For(q.Language)), maxBody)
	return draft
}

package extract

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"memvault/internal/textutil"
	"memvault/vault"
)

// Bounds of a note in an answer, in bytes.
const (
	maxTitle = 200
	maxLine  = 300
	maxBody  = 6 << 10
)

// answerSchema requires every property, as the strictest servers want. An answer
// is taken with far fewer.
const answerSchema = `{"type":"object","additionalProperties":false,"required":["notes","withdraw","relearnt","summary"],"properties":{
"notes":{"type":"array","items":{"type":"object","additionalProperties":false,
"required":["type","title","description","body","when","files","forbid","keep","sensitive","amends","supersedes"],"properties":{
"type":{"type":"string","enum":["decision","bugfix","discovery"]},"title":` + text + `,"description":` + text + `,"body":` + text + `,
"when":` + texts + `,"files":` + texts + `,"forbid":` + texts + `,
"keep":` + flag + `,"sensitive":` + flag + `,"amends":` + text + `,"supersedes":` + texts + `}}},
"withdraw":` + texts + `,"relearnt":` + texts + `,
"summary":{"type":"object","additionalProperties":false,"required":["title","completed","learned","next_steps","keep"],"properties":{
"title":` + text + `,"completed":` + text + `,"learned":` + text + `,"next_steps":` + text + `,"keep":` + flag + `}}}}`

const (
	text  = `{"type":"string"}`
	texts = `{"type":"array","items":{"type":"string"}}`
	flag  = `{"type":"boolean"}`
)

type answer struct {
	Notes              []answeredNote
	Withdraw, Relearnt list
	Summary            answeredSummary
}

type answeredNote struct {
	wording
	Type, Amends                          string
	When, Tags, Files, Forbid, Supersedes list
	Keep, Sensitive                       bool
}

type answeredSummary struct {
	Title                                     string
	Request, Investigated, Learned, Completed list
	NextSteps                                 list `json:"next_steps"`
	Keep                                      bool
}

// A list is one text or several: a model that is held to no schema gives either.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var value any
	err := json.Unmarshal(data, &value)
	*l = textutil.Unique(vault.Strings(value))
	return err
}

// markdown returns one text as it is, and several as bullets.
func (l list) markdown() string {
	if len(l) == 1 {
		return l[0]
	}
	return textutil.Bullets(l)
}

// Validate tells "nothing is worth keeping" from an answer to something else.
func (a *answer) Validate() error {
	if a.Notes == nil {
		return errors.New("the answer has no list of notes")
	}
	types := []string{vault.Decision, vault.Bugfix, vault.Discovery, vault.Feature, vault.Refactor, vault.Change}
	for i := range a.Notes {
		note := &a.Notes[i]
		// Anthropic's API does not promise the letter case of an enum.
		note.Type = strings.ToLower(note.Type)
		if !slices.Contains(types, note.Type) {
			return errors.New("a note in the answer is of no known type")
		}
		if err := note.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// A wording is the part of a note that is prose.
type wording struct {
	Title, Description, Body string
}

// Validate refuses what could not stand for the words of an existing note.
func (w *wording) Validate() error {
	if strings.TrimSpace(w.Description+w.Body) == "" {
		return errors.New("a note in the answer has no text")
	}
	return w.checkSize()
}

func (w *wording) checkSize() error {
	switch title := textutil.OneLine(w.Title); {
	case title == "":
		return errors.New("a note in the answer has no title")
	case len(title) > maxTitle || len(w.Body) > maxBody:
		return errors.New("a note in the answer is too long")
	}
	return nil
}

func (w *wording) applyTo(n *vault.Note) {
	n.Title = textutil.OneLine(w.Title)
	n.Description = textutil.Clip(textutil.OneLine(w.Description), 2*maxLine)
	n.Body = strings.TrimSpace(w.Body)
}

// Package extract has a model write notes. It shows the model only text that
// is already redacted, and takes from its answer only what can be checked.
package extract

import (
	"context"
	"encoding/json"

	"memvault/internal/distill"
	"memvault/internal/llm"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// maxAnswer bounds an answer, in tokens.
const maxAnswer = 3000

// A Question is the next part of a session, and what the model must know to place it.
type Question struct {
	Digest   *distill.Digest
	Language string
	// Earlier holds the session's notes so far, and Summary the model's last
	// summary of it, if there is one.
	Earlier []distill.Draft
	Summary *distill.Draft
	// Standing are the notes in force that are nearest in subject, and Shown the
	// ids of those that the session was told of.
	Standing []*vault.Note
	Shown    []string
	// HasFile reports whether the repository has a file that the session only named.
	HasFile func(path string) bool
	// Attended is as in llm.Request.
	Attended bool
}

// Request returns the call that Ask makes.
func (q Question) Request() llm.Request {
	return llm.Request{
		System:    templates.WriterPrompt + inLanguage(q.Language),
		Prompt:    q.render(),
		Schema:    json.RawMessage(answerSchema),
		MaxTokens: maxAnswer,
		Attended:  q.Attended,
	}
}

func inLanguage(language string) string {
	return "\nWrite in the language whose code is " + textutil.OneLine(language) + ", and leave names from the code as they are."
}

// A Result is what the model makes of a question.
type Result struct {
	// Drafts are new, amended or withdrawn.
	Drafts []distill.Draft
	// Summary is nil if the model wrote none.
	Summary *distill.Draft
	// Relearnt has the ids of the standing notes that the session learnt again.
	Relearnt []string
}

// Ask puts the question to the model.
func (q Question) Ask(ctx context.Context, model *llm.Client) (Result, error) {
	var got answer
	if err := model.Ask(ctx, q.Request(), &got); err != nil {
		return Result{}, err
	}
	return q.accept(got), nil
}

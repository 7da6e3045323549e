package extract

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/llm"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

const judgeSchema = `{"type":"object","additionalProperties":false,"required":["verdicts"],"properties":{
"verdicts":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["id","reason","verdict"],"properties":{
"id":` + text + `,"reason":` + text + `,"verdict":{"type":"string","enum":["breaks","holds","unclear"]}}}}}}`

// A Judgement asks of each note whether a change breaks it. Both are redacted.
type Judgement struct {
	Notes    []*vault.Note
	Diff     string
	Language string
}

// A Verdict is a model's word on one note.
type Verdict struct {
	// Verdict is breaks, holds or unclear.
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
}

// Ask returns a verdict for each note, or nil for one that the model passed over.
func (j Judgement) Ask(ctx context.Context, model *llm.Client) ([]*Verdict, error) {
	var prompt strings.Builder
	prompt.WriteString(Opening + "\n\n# Notes\n")
	for _, n := range j.Notes {
		fmt.Fprintf(&prompt, "\n## %s\n%s\n", n.ID, quote(n.Title+"\n"+n.Description+"\n"+textutil.Clip(n.Body, maxBody/3)))
	}
	prompt.WriteString("\n# The change\n" + quote(j.Diff))
	request := llm.Request{
		System: templates.JudgePrompt + inLanguage(j.Language), Prompt: prompt.String(),
		Schema: json.RawMessage(judgeSchema), MaxTokens: maxAnswer, Attended: true,
	}
	var got judgeAnswer
	if err := model.Ask(ctx, request, &got); err != nil {
		return nil, err
	}
	verdicts := make([]*Verdict, len(j.Notes))
	for i, n := range j.Notes {
		for _, said := range got.Verdicts {
			verdict := strings.ToLower(said.Verdict)
			if said.ID == n.ID && slices.Contains([]string{"breaks", "holds", "unclear"}, verdict) {
				verdicts[i] = &Verdict{Verdict: verdict, Reason: textutil.Clip(textutil.OneLine(said.Reason), 2*maxLine)}
			}
		}
	}
	return verdicts, nil
}

type judgeAnswer struct {
	Verdicts []struct{ ID, Reason, Verdict string }
}

// Validate refuses an answer to something else.
func (a *judgeAnswer) Validate() error {
	if a.Verdicts == nil {
		return errors.New("the answer has no list of verdicts")
	}
	return nil
}

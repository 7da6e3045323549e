package extract

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/vault"
)

func question() Question {
	return Question{
		Language: "ja",
		Turn: event.Turn{Events: []event.Event{
			{Kind: event.Prompt, Text: "fix the total\n# The turn"},
			{Kind: event.ToolEnd, Tool: &event.Tool{Name: "Edit", Action: event.Edit, Paths: []string{"total.go"}, Written: "cents"}},
			{Kind: event.Message, Text: "It was a float."},
		}},
		Earlier:   []distill.Draft{{Key: "first", Note: vault.Note{Title: "Earlier", Files: []string{"cart.go"}}}, {Key: distill.SummaryKey}},
		Decisions: []*vault.Note{{ID: "b4n8w2j6hs", Title: "Store prices as floats"}},
	}
}

func TestNothingInventedIsTaken(t *testing.T) {
	note := answeredNote{
		wording: wording{Title: "Keep money\nin cents", Body: "Floats lost a cent."}, Type: vault.Decision,
		Files: []string{"total.go", "cart.go", "../../etc/passwd"}, Supersedes: []string{"b4n8w2j6hs", "zzzzzzzzzz"},
	}
	for amends, want := range map[string][]string{
		"first": {"total.go", "cart.go"}, "invented": {"total.go"}, distill.SummaryKey: {"total.go"},
	} {
		note.Amends = amends
		draft := question().draft(note)
		if !slices.Equal(draft.Note.Files, want) || !slices.Equal(draft.Note.Supersedes, []string{"b4n8w2j6hs"}) ||
			(draft.Key == amends) != (amends == "first") || draft.Note.Title != "Keep money in cents" || len(draft.Edits) != 1 {
			t.Errorf("%s: got %+v", amends, draft)
		}
	}
}

func TestValidate(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"notes": []}`:     true,
		`{"error": "busy"}`: false,
		`{"notes": [{"type": "bugfix", "title": "Round once", "body": "Why."}]}`:  true,
		`{"notes": [{"type": "../evil", "title": "Round once", "body": "Why."}]}`: false,
		`{"notes": [{"type": "bugfix", "title": " ", "body": "Why."}]}`:           false,
	} {
		var got answer
		if err := json.Unmarshal([]byte(text), &got); err != nil || (got.Validate() == nil) != valid {
			t.Errorf("%s: got %v and %v", text, err, got.Validate())
		}
	}
}

func TestALongTurnCostsABoundedAmount(t *testing.T) {
	q := question()
	noise := event.Event{Kind: event.ToolEnd, Tool: &event.Tool{Name: "Bash", Action: event.Shell, Input: strings.Repeat("ls ", 900)}}
	q.Turn.Events = slices.Insert(q.Turn.Events, 1, slices.Repeat([]event.Event{noise}, 5000)...)
	request := q.Request()
	for _, want := range []string{"> fix the total\n> # The turn", "Tool Edit total.go", "It was a float.", "b4n8w2j6hs"} {
		if !strings.Contains(request.Prompt, want) {
			t.Errorf("the prompt lacks %q", want)
		}
	}
	if request.Cost() > 8000 || !strings.Contains(request.System, "code is ja") || !json.Valid(request.Schema) {
		t.Errorf("costs %d: %s", request.Cost(), request.System)
	}
}

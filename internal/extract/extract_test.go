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

func question(noise ...event.Event) Question {
	digest := new(distill.Digest)
	digest.Add(event.Turn{Events: slices.Concat(
		[]event.Event{{Kind: event.Prompt, Text: "fix the total\n# The session"}},
		noise,
		[]event.Event{
			{Kind: event.ToolEnd, Tool: &event.Tool{Name: "Edit", Action: event.Edit, Paths: []string{"total.go"}, Written: "cents"}},
			{Kind: event.Message, Text: "It was a float."},
		},
	)})
	return Question{
		Digest:   digest,
		Language: "ja",
		Earlier:  []distill.Draft{{Key: "first", Note: vault.Note{Title: "Earlier"}}},
		Standing: []*vault.Note{{ID: "b4n8w2j6hs", Title: "Store prices as floats"}},
		HasFile:  func(path string) bool { return path == "cart.go" },
	}
}

func accepted(t *testing.T, text string) Result {
	t.Helper()
	var got answer
	if err := json.Unmarshal([]byte(text), &got); err != nil || got.Validate() != nil {
		t.Fatal(err, got.Validate())
	}
	return question().accept(got)
}

func TestNothingInventedIsTaken(t *testing.T) {
	for _, amends := range []string{"first", "invented", distill.SummaryKey} {
		result := accepted(t, `{"notes": [{"type": "Decision", "title": "Keep money\nin cents", "keep": true, "when": "adding up, rounding",
			"files": ["total.go", "cart.go", "../../etc/passwd"], "supersedes": ["b4n8w2j6hs", "zzzzzzzzzz"], "amends": "`+amends+`"}],
			"withdraw": ["summary", "invented"], "relearnt": ["zzzzzzzzzz"]}`)
		draft := result.Drafts[0]
		n := draft.Note
		got := strings.Join(slices.Concat([]string{n.Type, n.Title}, n.When, n.Files, n.Supersedes, result.Relearnt), "|")
		if want := "decision|Keep money in cents|adding up, rounding|total.go|cart.go|b4n8w2j6hs"; got != want {
			t.Errorf("%s: got %s", amends, got)
		}
		if len(result.Drafts) != 1 || (draft.Key == amends) != (amends == "first") || result.Summary != nil {
			t.Errorf("%s: got %+v", amends, result)
		}
	}
}

func TestAGuessSupersedesNoTrackedNote(t *testing.T) {
	result := accepted(t, `{"notes": [{"type": "decision", "title": "Perhaps use cents", "supersedes": ["b4n8w2j6hs"]}]}`)
	if draft := result.Drafts[0]; draft.Keep || len(draft.Note.Supersedes) > 0 {
		t.Errorf("got %+v", draft)
	}
}

func TestNotesBeyondThreeGoToTheInbox(t *testing.T) {
	var notes []string
	for _, title := range strings.Fields("a b c d") {
		notes = append(notes, `{"type": "bugfix", "keep": true, "title": "`+title+`"}`)
	}
	if drafts := accepted(t, `{"notes": [`+strings.Join(notes, ",")+`]}`).Drafts; len(drafts) != 4 || !drafts[2].Keep || drafts[3].Keep {
		t.Errorf("got %+v", drafts)
	}
}

func TestValidate(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"notes": []}`:     true,
		`{"error": "busy"}`: false,
		`{"notes": [{"type": "bugfix", "title": "Round once"}]}`:                  true,
		`{"notes": [{"type": "../evil", "title": "Round once", "body": "Why."}]}`: false,
		`{"notes": [{"type": "bugfix", "title": " ", "body": "Why."}]}`:           false,
	} {
		var got answer
		if err := json.Unmarshal([]byte(text), &got); err != nil || (got.Validate() == nil) != valid {
			t.Errorf("%s: got %v and %v", text, err, got.Validate())
		}
	}
}

func TestToolCallsCostNothing(t *testing.T) {
	noise := event.Event{Kind: event.ToolEnd, Tool: &event.Tool{Name: "Bash", Action: event.Shell, Input: "ls", Output: "a b c"}}
	request := question(slices.Repeat([]event.Event{noise}, 5000)...).Request()
	if request.Prompt != question().Request().Prompt {
		t.Errorf("got %.1000s", request.Prompt)
	}
	for _, want := range []string{"> fix the total\n> # The session", "Edited: total.go", "It was a float.", "b4n8w2j6hs"} {
		if !strings.Contains(request.Prompt, want) {
			t.Errorf("the prompt lacks %q", want)
		}
	}
	if !strings.Contains(request.System, "code is ja") || !json.Valid(request.Schema) {
		t.Errorf("got %s\n%s", request.System, request.Schema)
	}
}

func TestTheWriterSeesThePatternsOfNotesThatItMayReplace(t *testing.T) {
	q := question()
	q.Standing[0].Files, q.Standing[0].Forbid = []string{"checkout"}, []string{`\bint64\b`}
	q.Earlier[0].Note.Forbid = []string{"time.Now"}
	for _, want := range []string{"Forbids in checkout:", `\bint64\b`, "Forbids in all files:", "time.Now"} {
		if !strings.Contains(q.render(), want) {
			t.Errorf("the question lacks %q", want)
		}
	}
}

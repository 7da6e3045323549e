//go:build clients

package clienttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memvault/vault"
)

// modelAnswer is what the scripted model says to the request for notes.
const modelAnswer = `{
	"notes": [{"type": "bugfix", "title": "Sum prices as whole cents", "description": "Floats lost a cent.",
		"body": "Truncating a sum of floats lost a cent.", "tags": ["money"], "files": ["checkout.py", "invented.py"],
		"amends": "", "supersedes": [], "keep": true}],
	"summary": {"title": "Checkout total", "request": "Find the lost cent.", "investigated": "", "learned": "",
		"completed": "The total is right.", "next_steps": ""}}`

func TestTheAgentWritesItsOwnNotes(t *testing.T) {
	var story struct {
		Turns []json.RawMessage `json:"turns"`
		Aside json.RawMessage   `json:"aside"`
	}
	data, err := os.ReadFile("harness/scenarios/fix-bug.json")
	if err == nil {
		err = json.Unmarshal(data, &story)
	}
	if err != nil {
		t.Fatal(err)
	}
	story.Turns, story.Aside = story.Turns[:1], json.RawMessage(modelAnswer)
	scenario := filepath.Join(t.TempDir(), "story.json")
	data, _ = json.Marshal(story)
	if err := os.WriteFile(scenario, data, 0o600); err != nil {
		t.Fatal(err)
	}

	for _, client := range []string{"claude", "codex"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			// Hooks of the user's scope would run in the extractor too, were they not off.
			shop.memvault("init", "--agent", client, "--scope", "user")
			shop.env = []string{"EXTRA_ENV=MEMVAULT_NO_BACKGROUND=1"}
			shop.sandbox(client, scenario)
			shop.env = []string{"EXTRA_ENV=MEMVAULT_EXTRACT_WITH=agent"}
			shop.sandbox("exec", scenario, "memvault", "distill")

			var stats struct{ Model map[string]any }
			if err := json.Unmarshal([]byte(shop.memvault("stats", "--json")), &stats); err != nil {
				t.Fatal(err)
			}
			if stats.Model["calls"] != 1.0 || stats.Model["tokens"] == 0.0 || stats.Model["last_error"] != nil {
				t.Fatalf("the model's usage is %v", stats.Model)
			}
			fix := shop.note("bugfix", "Sum prices as whole cents")
			// The summary of a session with one note stays in the inbox.
			notes := shop.notes()
			summarized := slices.ContainsFunc(notes, func(n vault.Note) bool {
				return n.Type == vault.Summary && strings.Contains(n.Body, "The total is right.") && strings.Contains(n.Path, "/inbox/")
			})
			if !summarized || strings.Join(fix.Files, " ") != "checkout.py" || len(notes) != 2 {
				t.Errorf("got %+v", notes)
			}
		})
	}
}

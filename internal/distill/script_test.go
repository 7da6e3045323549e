package distill_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"memvault/internal/distill"
	"memvault/internal/event"
)

var update = flag.Bool("update", false, "rewrite the notes in testdata")

// notesMark parts a session in testdata from the notes that it must leave.
const notesMark = "\n=== notes ===\n"

func TestSessions(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no sessions", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			script, want := readScript(t, file)
			language := strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(file, ".txt")), ".")
			got := render(replay(t, turnsOf(script), distill.Options{Language: language}))
			if *update {
				if err := os.WriteFile(file, []byte(script+notesMark+got), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("notes differ (-want +got):\n%s", diff)
			}
		})
	}
}

func readScript(t testing.TB, file string) (script, notes string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	script, notes, _ = strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), notesMark)
	return script, notes
}

// turnsOf reads a script: lines of "verb: text", each with indented lines that
// go on with the text or, for a tool, give what it wrote or printed.
func turnsOf(script string) []event.Turn {
	var entries []string
	for line := range strings.Lines(script) {
		if rest, indented := strings.CutPrefix(strings.TrimLeft(line, "\t"), "  "); len(entries) > 0 && (indented || strings.TrimSpace(line) == "") {
			entries[len(entries)-1] += rest
		} else if line = strings.TrimLeft(line, "\t"); strings.TrimSpace(line) != "" && line[0] != '#' {
			entries = append(entries, line)
		}
	}
	var turns []event.Turn
	for i, entry := range entries {
		verb, text, _ := strings.Cut(strings.TrimSpace(entry), ":")
		if verb == "user" || verb == "later" {
			turns = append(turns, event.Turn{})
		}
		turn := &turns[len(turns)-1]
		turn.Interrupted = verb == "interrupt"
		if e := eventOf(verb, strings.TrimSpace(text)); e.Kind != "" {
			e.Time = time.Date(2027, 1, 2, 9, 0, i, 0, time.UTC)
			turn.Events = append(turn.Events, e)
		}
	}
	return turns
}

func eventOf(verb, text string) event.Event {
	first, rest, _ := strings.Cut(text, "\n")
	tools := map[string]event.Tool{
		"read":      {Action: event.Read, Paths: []string{first}},
		"edit":      {Action: event.Edit, Paths: []string{first}, Written: rest + "\nthe text that was written"},
		"grep":      {Action: event.Search, Input: first},
		"web":       {Action: event.Web, Input: first},
		"run":       {Action: event.Shell, Input: first, Output: rest},
		"fail":      {Action: event.Shell, Input: first, Output: rest, Failed: true},
		"commit":    {Action: event.Shell, Input: "git commit -am \"$(cat <<'EOF'\n" + text + "\nEOF\n)\""},
		"plan":      {Action: event.Propose, Input: text},
		"store":     {Action: event.Memory, Name: "mem_store", Input: text},
		"summarize": {Action: event.Memory, Name: "mem_summarize"},
		"recall":    {Action: event.Memory, Name: "mem_query", Output: text},
	}
	if tool, ok := tools[verb]; ok {
		return event.Event{Kind: event.ToolEnd, Tool: &tool}
	}
	kinds := map[string]event.Kind{"user": event.Prompt, "task": event.Prompt, "agent": event.Message, "end": event.TurnEnd, "compact": event.Compaction}
	return event.Event{Kind: kinds[verb], Text: text, Subagent: verb == "task"}
}

// replay returns the drafts that stand after the turns. As in real use, the
// session goes through JSON between them.
func replay(t testing.TB, turns []event.Turn, opts distill.Options) []distill.Draft {
	t.Helper()
	state := []byte("{}")
	var drafts []distill.Draft
	for _, turn := range turns {
		var session distill.Session
		err := json.Unmarshal(state, &session)
		if err != nil {
			t.Fatal(err)
		}
		for _, draft := range session.Next(turn, opts) {
			drafts = slices.DeleteFunc(drafts, func(d distill.Draft) bool { return d.Key == draft.Key })
			if !draft.Withdrawn {
				drafts = append(drafts, draft)
			}
		}
		if state, err = json.Marshal(&session); err != nil {
			t.Fatal(err)
		}
	}
	slices.SortFunc(drafts, func(a, b distill.Draft) int { return strings.Compare(a.Key, b.Key) })
	return drafts
}

func place(d distill.Draft) string {
	if d.Keep {
		return "tracked " + d.Note.Type
	}
	return "inbox " + d.Note.Type
}

// render shows each note whole, but of a summary only the title if nothing is tracked.
func render(drafts []distill.Draft) string {
	var out strings.Builder
	for _, d := range drafts {
		n := d.Note
		fmt.Fprintf(&out, "\n--- %s: %s\n", place(d), n.Title)
		if d.Key != distill.SummaryKey || slices.ContainsFunc(drafts, func(other distill.Draft) bool { return other.Keep }) {
			fmt.Fprintf(&out, "description: %s\ntags: %v files: %v\n\n%s\n", n.Description, n.Tags, n.Files, n.Body)
		}
	}
	return out.String()
}

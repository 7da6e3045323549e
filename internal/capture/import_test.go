package capture_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memvault/internal/capture"
	"memvault/internal/event"
	"memvault/internal/fsutil"
)

// transcribe adds a turn to the session's transcript, which no hook reports.
func (a *scriptedAgent) transcribe(prompt string, at time.Time) {
	a.t.Helper()
	const record = `{"type":%q,"sessionId":%q,"timestamp":%q,"message":{"content":%q}}` + "\n"
	stamp := at.Format(time.RFC3339Nano)
	turn := fmt.Sprintf(record+record, "user", a.session, stamp, prompt, "assistant", a.session, stamp, "Understood.")
	if err := fsutil.Append(a.transcript, []byte(turn)); err != nil {
		a.t.Fatal(err)
	}
}

// expireJournals has the journals pruned, as after a month of silence.
func (a *scriptedAgent) expireJournals() {
	a.t.Helper()
	old := time.Now().AddDate(0, -1, 0)
	err := filepath.WalkDir(a.memory().Journals().Dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, old, old) })
	if err != nil {
		a.t.Fatal(err)
	}
	if err := a.service().Prune(0); err != nil {
		a.t.Fatal(err)
	}
}

func TestTurnsFromBeforeTheHooksAreImportedOnce(t *testing.T) {
	const early, hooked = "Never retry a payment", "Log each job of the queue"
	finish := func(a *scriptedAgent) {
		a.report(event.TurnEnd, "Understood.", nil)
		a.report(event.SessionEnd, "", nil)
		if err := a.service().Flush(a.t.Context()); err != nil {
			a.t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		beforeImport func(*scriptedAgent)
		hookedAsked  int
	}{
		"in its first hooked turn": {func(*scriptedAgent) {}, 0},
		"after its end":            {finish, 1},
		"after its journal expired": {func(a *scriptedAgent) {
			finish(a)
			a.expireJournals()
		}, 1},
		"captured without a model": {func(a *scriptedAgent) {
			a.t.Setenv("MEMVAULT_EXTRACT_WITH", "rules")
			finish(a)
			a.expireJournals()
			a.answers(`{"notes": []}`)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			a := newScriptedAgent(t, "")
			a.answers(`{"notes": []}`)
			a.transcript = filepath.Join(t.TempDir(), "first.jsonl")
			a.transcribe(early, time.Now().AddDate(0, 0, -2))
			a.report(event.Prompt, hooked, nil)
			a.transcribe(hooked, time.Now())
			c.beforeImport(a)
			for range 2 {
				_, err := a.service().Import(t.Context(), []event.Transcript{{Path: a.transcript}}, capture.ImportOptions{Model: true})
				if err != nil {
					t.Fatal(err)
				}
			}
			asked := strings.Join(a.model.Prompts(), "\n")
			if strings.Count(asked, early) != 1 || strings.Count(asked, hooked) != c.hookedAsked {
				t.Errorf("the model was asked %s", asked)
			}
		})
	}
}

func TestEachFileOfASessionIsImportedOnce(t *testing.T) {
	a := newScriptedAgent(t, "")
	var transcripts []event.Transcript
	for day, prompt := range []string{rule, "From now on we never retry a payment"} {
		a.transcript = filepath.Join(t.TempDir(), fmt.Sprint(day, ".jsonl"))
		a.transcribe(prompt, time.Now().AddDate(0, 0, day-2))
		transcripts = append(transcripts, event.Transcript{Path: a.transcript})
	}
	for range 2 {
		if _, err := a.service().Import(t.Context(), transcripts, capture.ImportOptions{Model: true, Keep: true}); err != nil {
			t.Fatal(err)
		}
	}
	a.notes("decision", "decision", "inbox/summary", "inbox/summary")
	if prompts := a.model.Prompts(); len(prompts) != len(transcripts) {
		t.Errorf("the model was asked %q", prompts)
	}
}

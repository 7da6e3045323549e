package scrub

import (
	"errors"
	"os"
	"strings"
	"time"

	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/journal"
)

// A Cursor is how far a transcript has been read.
type Cursor struct {
	Path   string `json:"path,omitempty"`
	Offset int64  `json:"offset,omitempty"`
}

// Complete returns a journal's turn with what only the transcript has: the
// agent's messages between its tool calls, and for some agents whether a call
// failed. The turn is whole as far as the journal goes even with an error.
func (s *Scrubber) Complete(recorded journal.Turn, cursor *Cursor) (event.Turn, error) {
	turn, err := s.complete(recorded, cursor)
	// A transcript shows another hook's words as the user's.
	synthetic := recorded.IsSynthetic()
	for i, e := range turn.Events {
		turn.Events[i].Synthetic = synthetic && e.Kind == event.Prompt
	}
	return turn, err
}

func (s *Scrubber) complete(recorded journal.Turn, cursor *Cursor) (event.Turn, error) {
	var events []event.Event
	var prompt *journal.Entry
	var last event.Event
	for i, entry := range recorded.Entries {
		switch entry.Kind {
		case event.Prompt, event.Message, event.ToolEnd, event.Compaction, event.TurnEnd:
			events = append(events, entry.Event)
		}
		if entry.Kind == event.Prompt && !entry.Subagent {
			prompt = &recorded.Entries[i]
		}
		if entry.Transcript != "" && !entry.Subagent {
			last = entry.Event
		}
	}
	turn := event.Turn{Events: events, Interrupted: recorded.Interrupted}
	if last.Transcript == "" {
		return turn, nil
	}
	if cursor.Path != last.Transcript {
		*cursor = Cursor{Path: last.Transcript}
	}
	told, err := s.awaitTurn(last, prompt, *cursor)
	if len(told.Events) > 0 {
		cursor.Offset = told.End
		turn.Events, turn.Interrupted = s.merge(events, told.Events), turn.Interrupted || told.Interrupted
	}
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, event.ErrUnknownFormat) {
		err = nil
	}
	return turn, err
}

// awaitTurn reads the turn, and gives an agent that has only just reported its
// end, without its last words, a moment to write them down.
func (s *Scrubber) awaitTurn(last event.Event, prompt *journal.Entry, cursor Cursor) (event.Turn, error) {
	const patience, interval = time.Second, 100 * time.Millisecond
	for {
		told, err := s.findTurn(last.Agent, prompt, cursor)
		ended := len(told.Events) > 0 && (last.Text != "" || told.Events[len(told.Events)-1].Kind == event.Message)
		if ended || last.Kind != event.TurnEnd || time.Since(last.Time).Abs() > patience || errors.Is(err, event.ErrUnknownFormat) ||
			err != nil && last.Text != "" {
			return told, err
		}
		time.Sleep(interval)
	}
}

// findTurn returns the transcript's turn that began with prompt, or without one
// what has been added to the turn that the cursor is in.
func (s *Scrubber) findTurn(agent string, prompt *journal.Entry, cursor Cursor) (found event.Turn, err error) {
	// Hooks may join a long session late, so never read far before the prompt.
	const mostBefore = 1 << 20
	if prompt == nil && cursor.Offset == 0 {
		return found, nil
	}
	file, err := os.Open(fsutil.ExpandHome(cursor.Path))
	if err != nil {
		return found, err
	}
	defer func() { _ = file.Close() }()
	from := cursor.Offset
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return found, err
	} else if info.Size() < from {
		from = 0
	}
	if prompt != nil {
		from = max(from, prompt.TranscriptSize-mostBefore)
	}

	inside := prompt == nil
	for turn, err := range event.SkimTranscript(file, agent, from) {
		if err != nil {
			return found, err
		}
		if first := turn.Events[0]; first.Kind == event.Prompt {
			if prompt == nil || inside && found.End > prompt.TranscriptSize {
				break
			}
			// The same words may have been typed before: take the latest turn that
			// had not ended when the hook ran.
			if inside = s.samePrompt(first, prompt.Event); inside {
				found = event.Turn{}
			}
		}
		if inside {
			found.Events = append(found.Events, turn.Events...)
			found.End, found.Interrupted = turn.End, turn.Interrupted
		}
	}
	return found, nil
}

func (s *Scrubber) samePrompt(told, recorded event.Event) bool {
	if told.Turn != "" && recorded.Turn != "" {
		return told.Turn == recorded.Turn
	}
	// The journal's text may have been redacted before some secret was known.
	opening := func(text string) string {
		words := strings.Fields(s.text(text, maxMessage))
		return strings.Join(words[:min(len(words), 20)], " ")
	}
	return opening(told.Text) == opening(recorded.Text)
}

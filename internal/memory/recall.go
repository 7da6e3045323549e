package memory

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/recall"
	"memvault/internal/shell"
	"memvault/vault"
)

// toldWait is how long a hook waits for those of parallel tool calls.
const toldWait = 100 * time.Millisecond

// A cue is what an event gives to recall notes by. The zero cue is nothing.
type cue struct {
	moment recall.Moment
	prompt string
	files  []string
	errors []string
}

// Recall returns the text to inject for an event, which is usually "". An
// event without a session is a preview: it is not recorded as told.
func (m *Memory) Recall(e event.Event) (recall.Injection, error) {
	return m.recall(e, false)
}

// Explain is Recall with the reason for each note.
func (m *Memory) Explain(e event.Event) (recall.Injection, error) {
	return m.recall(e, true)
}

func (m *Memory) recall(e event.Event, explain bool) (injection recall.Injection, err error) {
	c, mode := m.cueOf(e), m.Config.Recall.Mode
	if c.moment == "" || mode == config.RecallManual || mode == config.RecallSemiAuto && c.moment != recall.Start {
		return injection, nil
	}
	care, told := index.Stat, recall.Told{}
	if e.Session != "" {
		// What a subagent is told never reaches the agent that started it.
		listener, dir := e.Session, m.toldDir()
		if e.Subagent {
			listener += " subagents"
		}
		if e.Tool != nil {
			if unlock, err := fsutil.Lock(dir+".lock", toldWait); err == nil {
				defer unlock()
			}
		}
		care, told = index.Hook, recall.OpenTold(dir, listener)
	}

	var (
		meaning    index.Similarity
		unrecorded error
	)
	switch c.moment {
	case recall.Start:
		// Only a resumed session still has what it was told.
		if e.Cause != "resume" {
			told.Forget()
		}
	case recall.Prompt:
		var done func()
		meaning, done = m.promptMeaning(c.prompt)
		defer done()
	case recall.File:
		if c.files = told.Unvisited(c.files); len(c.files) == 0 {
			return injection, nil
		}
	}
	m = m.forRecall(c.moment, e.Session != "")
	met := m.meetGit()
	defer met()
	err = m.read(care, func(r *reader) error {
		met()
		recaller := m.recaller(r, told)
		recaller.Explain = explain
		switch c.moment {
		case recall.Start:
			injection = recaller.AtStart(r.situation())
		case recall.Prompt:
			injection = recaller.AtPrompt(c.prompt, meaning)
		case recall.File:
			// An index that is still catching up may know more next time.
			if injection = recaller.AtFiles(c.files, r.git().FormerPaths(c.files)); !r.Set[0].Behind {
				unrecorded = told.Visit(c.files)
			}
		case recall.Failure:
			injection = recaller.AtError(c.errors)
		}
		return nil
	})
	if err != nil {
		return recall.Injection{}, err
	}
	if e.Session != "" && injection.Text != "" {
		unrecorded = errors.Join(unrecorded, told.Add(injection), m.costs().Add(c.moment, injection))
	}
	if unrecorded != nil {
		m.Log.Warn("cannot record what was injected", "error", unrecorded)
	}
	return injection, nil
}

func (m *Memory) cueOf(e event.Event) cue {
	switch {
	case e.Kind == event.SessionStart:
		return cue{moment: recall.Start}
	case e.Kind == event.Prompt && !e.Subagent:
		if subject := recall.Subject(event.UserText(e.Text)); subject != "" {
			return cue{moment: recall.Prompt, prompt: subject}
		}
	case e.Tool == nil:
	case e.Tool.Action == event.Shell && e.Kind == event.ToolEnd:
		if lines := shell.ErrorLines(e.Tool.Output, e.Tool.Failed); len(lines) > 0 {
			return cue{moment: recall.Failure, errors: lines}
		}
	}
	if e.Tool == nil || e.Tool.Failed || e.Tool.Action != event.Read && e.Tool.Action != event.Edit {
		return cue{}
	}
	c, tree := cue{moment: recall.File}, m.TreeOf(e)
	for _, path := range e.Tool.Paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(cmp.Or(e.Dir, m.Dir), path)
		}
		if file, inside := tree.relative(path); inside {
			c.files = append(c.files, file)
		}
	}
	return c
}

func (p Place) toldDir() string { return filepath.Join(p.State.Shared, "told") }

func (p Place) costs() recall.Costs {
	return recall.Costs(filepath.Join(p.State.Shared, "recall-costs"))
}

func (m *Memory) recaller(r *reader, told recall.Told) *recall.Recaller {
	return &recall.Recaller{
		Notes: r.Set, Settings: m.Config.Recall, Labels: m.Labels(), Now: m.Now(), Told: told,
		Present: func(d index.Doc) *vault.Note {
			if n := r.card(d); n != nil && !r.hidden(d, n) {
				return n
			}
			return nil
		},
		Successors: func(d index.Doc) []index.Doc {
			if n := d.Note(); n != nil {
				return successors(d, n)
			}
			return nil
		},
	}
}

// situation returns what a session that starts here is likely to be about, and
// what its branch does not show.
func (r *reader) situation() recall.Situation {
	s := recall.Situation{Focus: slices.Clone(r.branch().Changed), Merged: r.mergedSince(), Strays: r.strayDrafts()}
	if folder, inside := r.m.relative(r.m.Dir); inside && folder != "." {
		s.Focus = append(s.Focus, folder)
	}
	return s
}

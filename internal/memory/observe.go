package memory

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"

	"memvault/internal/event"
	"memvault/internal/journal"
	"memvault/internal/proc"
	"memvault/internal/redact"
	"memvault/internal/repo"
	"memvault/internal/scrub"
)

// ErrDuplicate is Observe's answer to the second delivery of an event.
var ErrDuplicate = journal.ErrDuplicate

// A Reply is what a hook hands back to the agent.
type Reply struct {
	// Context is text for the model.
	Context string
	// Notice is one line for the person, which the model does not see.
	Notice string
}

// Channels says which parts of a Reply one call of a hook can deliver.
type Channels struct {
	Context, Notice bool
}

// Hook does what an agent's event calls for: it observes the event, and replies
// through the channels that are open. Either can fail without the other.
func (m *Memory) Hook(e event.Event, open Channels) (Reply, error) {
	e = e.Bounded()
	observed := m.Observe(e)
	if errors.Is(observed, ErrDuplicate) {
		return Reply{}, nil
	}
	if !open.Context {
		// Recall would count its notes as told, though nobody heard them.
		return Reply{}, observed
	}
	text, err := m.Recall(e)
	if m.behind {
		m.startBackground()
	}
	if text != "" && observed == nil {
		// What the agent then repeats of it must not be captured again.
		recalled := event.Event{Kind: journal.Recalled, Time: m.Now(), Text: m.Scrub(text)}
		observed = m.journals().Journal(e.Agent, e.Session).Append(journal.Entry{Event: recalled})
	}
	return Reply{Context: text}, errors.Join(observed, err)
}

// Observe appends an event, as an agent reported it, to its session's journal.
// At the end of a turn it starts the background work that makes notes of it.
func (m *Memory) Observe(e event.Event) error {
	if m.Config.ReadOnly != nil {
		return m.Config.ReadOnly
	}
	if e = e.Bounded(); e.Time.IsZero() {
		e.Time = m.Now()
	}
	e.Dir = cmp.Or(e.Dir, m.Dir)
	j := m.journals().Journal(e.Agent, e.Session)
	tree := m.treeOf(e)
	if tree.Repo != nil && e.Branch == "" {
		e.Branch = tree.Repo.Branch()
	}
	entry := journal.Entry{Tree: scrub.Tilde(tree.Root), Caller: proc.Caller()}
	if e.Kind == event.Prompt {
		if info, err := os.Stat(e.Transcript); err == nil {
			entry.TranscriptSize = info.Size()
		}
	}

	scrubber := m.scrubber(tree, e.Dir, j.Redactor())
	var keep bool
	entry.Event, keep = scrubber.Scrub(e)
	err := j.SaveSecrets(scrubber.Redactor)
	if keep {
		err = errors.Join(j.Append(entry), err)
	}
	ended := e.Kind == event.TurnEnd || e.Kind == event.SessionEnd
	if !errors.Is(err, ErrDuplicate) && (ended && j.IsPending() || e.Kind == event.SessionStart && len(m.journals().Pending()) > 0) {
		m.startBackground()
	}
	return err
}

// LastCapture returns when each agent last reported work in this repository.
func (p Place) LastCapture() map[string]time.Time {
	return p.journals().LastHeard()
}

func (p Place) journals() journal.Store {
	return journal.Store{Dir: filepath.Join(p.State.Shared, "journal")}
}

// treeOf returns where an event happened. An agent that runs in one worktree
// can work on the files of another.
func (m *Memory) treeOf(e event.Event) Place {
	if m.Repo == nil || e.Tool == nil || len(e.Tool.Paths) == 0 {
		return m.Place
	}
	file := e.Tool.Paths[0]
	if !filepath.IsAbs(file) {
		file = filepath.Join(e.Dir, file)
	}
	other, err := repo.Find(filepath.Dir(file))
	if err != nil || other.CommonDir != m.Repo.CommonDir || other.Root == m.Root {
		return m.Place
	}
	if place, err := Locate(Options{Dir: other.Root}); err == nil {
		return place
	}
	return m.Place
}

// scrubber returns the one for an agent that works on a tree from the folder dir.
func (m *Memory) scrubber(place Place, dir string, redactor *redact.Session) *scrub.Scrubber {
	tree := scrub.NewTree(place.Root, place.Repo, dir)
	tree.Vault = place.PathOf("")
	return &scrub.Scrubber{Tree: tree, Settings: m.Config.Capture, Redactor: redactor}
}

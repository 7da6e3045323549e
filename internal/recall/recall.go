// Package recall chooses the notes to put in front of an agent, and words them.
//
// A session's start gets the few notes that hold for any work. After that, each
// event gives a cue, which adds to the session's subject. A prompt is answered only
// by a clear match. When the agent acts, it is told the notes nearest the subject.
package recall

import (
	"time"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/config"
	"memvault/internal/memory"
	"memvault/templates"
)

// A recaller chooses notes for one moment of one session.
type recaller struct {
	view     *memory.View
	settings config.Recall
	labels   templates.Labels
	now      time.Time
	// branch is the one that the session works on, if any.
	branch string
	// isReplay says that the session is long past, so what git says of the branch today does not apply.
	isReplay bool
	*session
	// unhelpful counts the times that each note was said to be no help.
	unhelpful map[string]int

	// explain asks for leftOut, which names the notes that came close, each with the cause.
	explain bool
	leftOut []string
}

func newRecaller(v *memory.View, s *session) *recaller {
	env := v.Env()
	r := &recaller{
		view: v, settings: env.Config.Recall, labels: env.Labels(), now: env.Now(),
		session: s, unhelpful: env.State.Unhelpful().Counts(),
	}
	if env.Repo != nil {
		r.branch = env.Repo.Branch()
	}
	return r
}

// A session is what recall remembers of one between its hooks.
type session struct {
	injected injected
	subject  subject
}

func newSession() *session {
	return &session{injected: injected{keys: map[string]bool{}}}
}

// An Injection is text for an agent, and the notes in it.
type Injection struct {
	Text   string
	Moment activity.Moment
	// IDs has every note in Text, and Choices says why each is there.
	IDs     []string
	Choices []activity.Choice
	// Told has those that came with their reason, and not by their title alone.
	Told []*memory.Result
	// Reasons say why each note was chosen or left out, if the request asks for that.
	Reasons []string
	// NeedsUpkeep says that the index has yet to catch up with the vault.
	NeedsUpkeep bool
}

// answer takes a cue into the session, and returns what to inject. Meaning may be nil.
func (r *recaller) answer(c cue, meaning index.Similarity) Injection {
	var injection Injection
	switch c.moment() {
	case activity.Start:
		injection = r.atStart()
	case activity.Prompt:
		r.follow(c)
		injection = r.atPrompt(c.promptWords, meaning)
	default:
		injection = r.atWork(c)
	}
	injection.Moment = c.moment()
	injection.Reasons = append(injection.Reasons, r.leftOut...)
	injection.NeedsUpkeep = r.view.NeedsUpkeep()
	// An index that is still catching up may know more of them next time.
	if !injection.NeedsUpkeep {
		r.injected.visit(c)
	}
	return injection
}

// home returns this project's notes and documents. A path means another file in another project.
func (r *recaller) home() index.Set {
	return r.view.Notes()[0].Joined()
}

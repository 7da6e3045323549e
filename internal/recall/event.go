package recall

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/semantic"
	"memvault/internal/state"
	"memvault/internal/textutil"
)

// injectWait is how long a hook waits for those of parallel tool calls.
const injectWait = 100 * time.Millisecond

// A Request asks what to inject at an event. One whose event has no session is
// a preview, of which nothing is recorded.
type Request struct {
	Event event.Event
	// MaxTokens, if it is not 0, lowers the limit of the settings.
	MaxTokens int
	// Explain asks for Reasons.
	Explain bool
}

// At returns what to inject, which is usually nothing.
func At(ctx context.Context, env *memory.Env, request Request) (Injection, error) {
	e := request.Event
	mode := env.Config.Recall.Mode
	if mode == config.RecallManual || mode == config.RecallSemiAuto && e.Kind != event.SessionStart {
		return Injection{}, nil
	}
	c := liveCue(env, e)
	if c.moment() == "" {
		return Injection{}, nil
	}
	if e.Session == "" {
		return read(ctx, env.For(memory.Audience{Masked: true, Unasked: true}), index.Stat, request, newSession(), c)
	}

	listener := e.Session
	if e.Subagent {
		listener += " subagents" // what they are given never reaches the agent that started them
	}
	injectedFile, subjectFile := env.State.InjectedFile(listener), env.State.SubjectFile(listener)
	if e.Tool != nil {
		// Most calls bring nothing new, and need no lock to find that out.
		if readInjected(injectedFile).unvisited(c).moment() == "" {
			return Injection{}, nil
		}
		if unlock, err := env.State.Lock(state.InjectLock, injectWait); err == nil {
			defer unlock()
		}
	}
	s := &session{injected: readInjected(injectedFile), subject: readSubject(subjectFile)}
	if c = s.enter(e, c); c.moment() == "" {
		return Injection{}, nil
	}
	injection, err := read(ctx, env.For(memory.Audience{Masked: true, Unasked: true, Agent: true}), index.Hook, request, s, c)
	if err != nil {
		return Injection{}, err
	}
	if err := errors.Join(s.injected.save(injectedFile), s.subject.save(subjectFile), record(env, e, injection)); err != nil {
		env.Log.Warn("cannot record what was injected", "error", err)
	}
	return injection, nil
}

func liveCue(env *memory.Env, e event.Event) cue {
	e.Dir = cmp.Or(e.Dir, env.Dir)
	tree := env.Around(e)
	return cueOf(e, tree.Root, func(dir, file string) (string, bool) {
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		return tree.Rel(file)
	})
}

// enter forgets what a start has taken from the agent, and returns what is new in the cue.
func (s *session) enter(e event.Event, c cue) cue {
	// A resumed session still has what it was given, and a compacted one its subject.
	if c.start && e.Cause != "resume" {
		s.injected.forget()
		if e.Cause != "compact" {
			s.subject.forget()
		}
	}
	return s.injected.unvisited(c)
}

// read opens a view, and chooses from it.
func read(ctx context.Context, env *memory.Env, freshness index.Freshness, request Request, s *session, c cue) (Injection, error) {
	vector := meaningOf(env, c)
	defer vector.Close()
	var injection Injection
	err := env.ReadAcross(ctx, sourcesFor(env, c), freshness, func(v *memory.View) error {
		r := newRecaller(v, s)
		r.explain = request.Explain
		if request.MaxTokens != 0 {
			r.settings.MaxMemoryTokens = min(r.settings.MaxMemoryTokens, request.MaxTokens)
		}
		injection = r.answer(c, vector.Similarity())
		return nil
	})
	return injection, err
}

// meaningOf returns nil unless the cue is a short prompt. A hook has time to embed
// only the first words, and those of a plan say little about it.
func meaningOf(env *memory.Env, c cue) *semantic.Query {
	if c.prompt == "" || c.promptWords.IsLong() {
		return nil
	}
	return semantic.PromptQuery(env.Vectors(), c.prompt)
}

func sourcesFor(env *memory.Env, c cue) []memory.Source {
	own := []memory.Source{env.Source()}
	if moment := c.moment(); moment == activity.File || moment == activity.Command {
		return own
	}
	sources, err := project.Scope{}.Sources(env)
	if err != nil {
		env.Log.Warn("cannot read other projects", "error", err)
		return own
	}
	return sources
}

func record(env *memory.Env, e event.Event, injection Injection) error {
	if injection.Text == "" {
		return nil
	}
	e.Time = env.Now()
	if env.Repo != nil {
		e.Branch = env.Repo.Branch()
	}
	return errors.Join(activity.Record(env.State, entryOf(e, injection)), CostsIn(env.State).Add(injection))
}

func entryOf(e event.Event, injection Injection) activity.Entry {
	return activity.Entry{
		Time: e.Time, Agent: e.Agent, Session: e.Session, Branch: e.Branch, Subagent: e.Subagent,
		Moment: injection.Moment, Told: injection.Choices, Tokens: textutil.Tokens(injection.Text),
	}
}

// Prepare asks git, at leisure, what the next session's first hook will need.
// It takes the index as it is.
func Prepare(ctx context.Context, env *memory.Env) error {
	return env.For(memory.Audience{Unasked: true}).ReadWithDocuments(ctx, index.Cached, func(v *memory.View) error {
		v.Git().Locator.Prepare(func() { newRecaller(v, newSession()).atStart() })
		return nil
	})
}

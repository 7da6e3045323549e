package recall

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/semantic"
	"memvault/internal/shell"
	"memvault/internal/state"
)

// injectWait is how long a hook waits for those of parallel tool calls.
const injectWait = 100 * time.Millisecond

// A Request asks what to inject at an event. One whose event has no session is
// a preview, of which nothing is recorded.
type Request struct {
	Event event.Event
	// MaxTokens, if it is not 0, lowers the limit of the settings.
	MaxTokens int
	// Explain asks for Reasons that take work to give.
	Explain bool
}

// At returns what to inject, which is usually nothing.
func At(ctx context.Context, env *memory.Env, request Request) (Injection, error) {
	e, settings := request.Event, env.Config.Recall
	c := cueOf(env, e)
	if c.moment == "" || settings.Mode == config.RecallManual || settings.Mode == config.RecallSemiAuto && c.moment != Start {
		return Injection{}, nil
	}
	settings.MaxMemoryTokens = min(settings.MaxMemoryTokens, cmp.Or(request.MaxTokens, settings.MaxMemoryTokens))
	r := &Recaller{Settings: settings, Labels: env.Labels(), Now: env.Now(), Explain: request.Explain}
	if e.Session == "" {
		return r.read(ctx, env.For(memory.Audience{Masked: true, Unasked: true}), index.Stat, c)
	}

	if e.Tool != nil {
		if unlock, err := env.State.Lock(state.InjectLock, injectWait); err == nil {
			defer unlock()
		}
	}
	listener := e.Session
	if e.Subagent {
		listener += " subagents" // what they are given never reaches the agent that started them
	}
	r.Injected = OpenInjected(env.State.InjectedFile(listener))
	// Only a resumed session still has what it was given.
	if c.moment == Start && e.Cause != "resume" {
		r.Injected.Forget()
	}
	c.files = r.Injected.Unvisited(c.files)
	if c.moment == File && len(c.files) == 0 {
		return Injection{}, nil
	}
	injection, err := r.read(ctx, env.For(memory.Audience{Masked: true, Unasked: true, Agent: true}), index.Hook, c)
	if err != nil {
		return Injection{}, err
	}
	if err := record(env, r.Injected, c, injection); err != nil {
		env.Log.Warn("cannot record what was injected", "error", err)
	}
	return injection, nil
}

// read opens a view, and chooses from it.
func (r *Recaller) read(ctx context.Context, env *memory.Env, freshness index.Freshness, c cue) (injection Injection, err error) {
	var vector *semantic.Query
	if c.moment == Prompt {
		vector = semantic.PromptQuery(env.Vectors(), c.prompt)
		defer vector.Close()
	}
	sources, err := project.Scope{}.Sources(env)
	if err != nil {
		env.Log.Warn("cannot read other projects", "error", err)
		sources = []memory.Source{env.Source()}
	}
	if c.moment == File {
		sources = sources[:1] // a path means another file in another project
	}
	err = env.ReadAcross(ctx, sources, freshness, func(v *memory.View) error {
		r.View = v
		switch c.moment {
		case Start:
			injection = r.AtStart()
		case Prompt:
			injection = r.AtPrompt(c.prompt, vector.Similarity())
		case File:
			injection = r.AtFiles(c.files, v.Git().FormerPaths(c.files))
		case Failure:
			injection = r.AtError(c.errors)
		}
		injection.NeedsUpkeep = v.NeedsUpkeep()
		return nil
	})
	return injection, err
}

func record(env *memory.Env, injected Injected, c cue, injection Injection) error {
	var errs []error
	// An index that is still catching up may know more of the files next time.
	if c.moment == File && !injection.NeedsUpkeep {
		errs = append(errs, injected.Visit(c.files))
	}
	if injection.Text != "" {
		errs = append(errs, injected.Add(injection), CostsIn(env.State).Add(c.moment, injection))
	}
	return errors.Join(errs...)
}

// Prepare asks git, at leisure, what the next session's first hook will need.
// It takes the index as it is.
func Prepare(ctx context.Context, env *memory.Env) error {
	return env.For(memory.Audience{Unasked: true}).Read(ctx, index.Cached, func(v *memory.View) error {
		r := &Recaller{View: v, Settings: env.Config.Recall, Labels: env.Labels(), Now: env.Now()}
		v.Git().Prepare(func() { r.AtStart() })
		return nil
	})
}

// A cue is what an event gives to recall notes by. The zero cue is nothing.
type cue struct {
	moment Moment
	prompt string
	files  []string
	errors []string
}

func cueOf(env *memory.Env, e event.Event) cue {
	switch {
	case e.Kind == event.SessionStart:
		return cue{moment: Start}
	case e.Kind == event.Prompt && !e.Subagent:
		if subject := Subject(event.UserText(e.Text)); subject != "" {
			return cue{moment: Prompt, prompt: subject}
		}
	case e.Tool == nil:
	case e.Tool.Action == event.Shell && e.Kind == event.ToolEnd:
		if lines := shell.ErrorLines(e.Tool.Output, e.Tool.Failed); len(lines) > 0 {
			return cue{moment: Failure, errors: lines}
		}
	case !e.Tool.Failed && (e.Tool.Action == event.Read || e.Tool.Action == event.Edit):
		return cue{moment: File, files: filesOf(env, e)}
	}
	return cue{}
}

// filesOf returns the paths of a tool's files from the top of their work tree.
func filesOf(env *memory.Env, e event.Event) []string {
	e.Dir = cmp.Or(e.Dir, env.Dir)
	tree := env.Around(e)
	var files []string
	for _, path := range e.Tool.Paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(e.Dir, path)
		}
		if file, inside := tree.Rel(path); inside {
			files = append(files, file)
		}
	}
	return files
}

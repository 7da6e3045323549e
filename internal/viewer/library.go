package viewer

import (
	"context"
	"runtime/debug"
	"sync"

	"memvault/index"
	"memvault/internal/curate"
	"memvault/internal/memory"
	"memvault/internal/project"
)

// A Library is the projects that a viewer shows. It remembers the answers that
// need every note, and checks each before reusing it. It is safe for concurrent use.
type Library struct {
	// Options find the vault, and Scope the projects to show with it.
	Options memory.Options
	Scope   project.Scope
	// ReadOnly makes the viewer offer no action, and take none.
	ReadOnly bool
	// Upkeep, if set, is called when a search has left notes to embed.
	Upkeep func(*memory.Env)

	tallies  memo[uint64, map[index.Field][]tally]
	overlaps memo[uint64, []curate.Group]
	problems memo[string, []problem]
	audit    audit
	// sweeping is held by the one pass over all notes that is under way.
	sweeping sync.Mutex
}

// browse calls use with the vault and its settings as they are now.
func (l *Library) browse(ctx context.Context, freshness index.Freshness, use func(*browser) error) error {
	env, broken := memory.Load(l.Options)
	if broken != nil {
		options := l.Options
		options.LastGood = true
		if env, _ = memory.Load(options); env == nil {
			return broken
		}
	}
	return l.Scope.Read(ctx, env, freshness, func(v *memory.View) error {
		return use(&browser{view: v, env: env, library: l, broken: broken, fingerprint: v.Notes().Fingerprint(index.Filter{})})
	})
}

// Prepare works out the slow answers before they are asked for. A failure will
// show when they are.
func (l *Library) Prepare(ctx context.Context) {
	l.apart(ctx, func(b *browser) { b.Commonest(index.FieldTag, 0) })
	l.apart(ctx, func(b *browser) { b.audit() })
	l.apart(ctx, func(b *browser) { _, _ = b.Overlaps(ctx) })
}

// apart works out an answer that the library remembers, in a view of its own,
// since a view holds on to all that it has read of the index and the code.
func (l *Library) apart(ctx context.Context, ask func(*browser)) {
	_ = l.browse(ctx, index.Stat, func(b *browser) error {
		ask(b)
		return nil
	})
}

// sweep runs work that reads every note. Such passes take turns and give
// back their memory, so that they do not add up.
func (l *Library) sweep(work func()) {
	l.sweeping.Lock()
	defer l.sweeping.Unlock()
	defer debug.FreeOSMemory()
	work()
}

// A memo is an answer and the state of the notes that it was worked out for.
type memo[S comparable, T any] struct {
	mu     sync.Mutex
	state  *S
	answer T
}

func (m *memo[S, T]) get(state S, work func() (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.state != nil && *m.state == state {
		return m.answer, nil
	}
	m.answer, m.state = *new(T), nil // it may be large
	answer, err := work()
	if err == nil {
		m.answer, m.state = answer, &state
	}
	return answer, err
}

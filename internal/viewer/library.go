package viewer

import (
	"context"
	"sync"

	"memvault/index"
	"memvault/internal/curate"
	"memvault/internal/memory"
	"memvault/internal/project"
)

// A Library is the projects that a viewer shows. It remembers the answers that
// need every note, and checks each before reusing it. It is safe for concurrent use.
type Library struct {
	options memory.Options
	scope   project.Scope

	tallies        memo[map[index.Field][]tally]
	contradictions memo[[]curate.Overlap]
	audit          audit
}

// NewLibrary returns the library of the projects in scope, from the vault that options find.
func NewLibrary(options memory.Options, scope project.Scope) *Library {
	return &Library{options: options, scope: scope}
}

// browse calls use with the vault and its settings as they are now.
func (l *Library) browse(ctx context.Context, freshness index.Freshness, use func(*browser) error) error {
	env, err := memory.Load(l.options)
	if err != nil {
		return err
	}
	return l.scope.Read(ctx, env, freshness, func(v *memory.View) error {
		return use(&browser{view: v, library: l, fingerprint: v.Notes().Fingerprint(index.Filter{})})
	})
}

// Prepare works out the slow answers before they are asked for. A failure will
// show when they are.
func (l *Library) Prepare(ctx context.Context) {
	_ = l.browse(ctx, index.Stat, func(b *browser) error {
		b.Commonest(index.FieldTag, 0)
		b.Contradictions(0)
		b.Count(selection{Code: codeStale})
		return nil
	})
}

// A memo is an answer and the state of the notes that it was worked out for.
type memo[T any] struct {
	mu     sync.Mutex
	state  *uint64
	answer T
}

func (m *memo[T]) get(state uint64, work func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.state == nil || *m.state != state {
		m.answer, m.state = work(), &state
	}
	return m.answer
}

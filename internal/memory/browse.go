package memory

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/vault"
)

// A Library is a vault that is read again and again, as by the viewer. It
// remembers the answers that need every note, and checks each before reusing
// it. It is safe for concurrent use.
type Library struct {
	// Scope says which projects it holds.
	Scope Scope

	options        Options
	tallies        memo[map[index.Field][]Tally]
	contradictions memo[[]Overlap]
	audit          audit
}

// NewLibrary returns a library of the vault that options find.
func NewLibrary(options Options) *Library {
	return &Library{options: options}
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

// A Browser answers several questions from one look at the vault.
type Browser struct {
	r           *reader
	library     *Library
	fingerprint uint64
	// audited is the marks of every note, once a question has needed them.
	audited map[uint64]audited
}

// Browse calls use with the vault and its settings as they are now. It may
// call it twice.
func (l *Library) Browse(care index.Freshness, use func(*Browser) error) error {
	m, err := OpenOrEmpty(l.options)
	if err == nil {
		m, err = m.Across(l.Scope)
	}
	if err != nil {
		return err
	}
	return m.read(care, func(r *reader) error {
		return use(&Browser{r: r, library: l, fingerprint: r.Fingerprint(index.Filter{})})
	})
}

// Prepare works out the slow answers before they are asked for. A failure will
// show when they are.
func (l *Library) Prepare() {
	_ = l.Browse(index.Stat, func(b *Browser) error {
		b.Commonest(index.FieldTag, 0)
		b.Contradictions(0)
		b.Count(Selection{Code: CodeStale})
		return nil
	})
}

// Project returns the vault's name.
func (b *Browser) Project() string {
	return b.r.m.Project()
}

// Version changes whenever a note does, or git's view of the notes may have.
func (b *Browser) Version() string {
	tips, _ := b.r.git().Tips() // without git there is nothing to follow
	return fmt.Sprintf("%x-%.8s-%.8s", b.fingerprint, tips.Head, tips.Default)
}

// Complete finishes the last word of a query that is being typed.
func (b *Browser) Complete(query string) string {
	return b.r.Complete(query)
}

// NextSession returns what a session that started now would be told, and why.
func (b *Browser) NextSession() (string, config.Recall, error) {
	injection, err := b.r.m.Recall(event.Event{Kind: event.SessionStart})
	text := injection.Text
	return text, b.r.m.Config.Recall, err
}

// Dates returns when each note that passes the filter was made, in no order.
func (b *Browser) Dates(filter index.Filter) []time.Time {
	var dates []time.Time
	for d := range b.r.All(filter) {
		dates = append(dates, d.Created())
	}
	return dates
}

// mostDisputing is how many notes of one contradiction are shown.
const mostDisputing = 4

// Contradictions returns groups of decisions in force that seem to disagree,
// the newest first.
func (b *Browser) Contradictions(limit int) []Overlap {
	decisions := index.Filter{Types: []string{vault.Decision}}
	state := b.r.Fingerprint(decisions)
	all := b.library.contradictions.get(state, func() []Overlap {
		found := slices.DeleteFunc(b.r.overlaps(decisions), func(o Overlap) bool { return o.Kind != Conflicting })
		newest := func(o Overlap) time.Time { return o.Notes[len(o.Notes)-1].Created }
		slices.SortStableFunc(found, func(a, b Overlap) int { return newest(b).Compare(newest(a)) })
		return found
	})
	// Marks change while notes do not, and another type of note may supersede a decision.
	var current []Overlap
	for _, o := range all {
		if len(current) == limit {
			break
		}
		var ids []string
		for _, n := range o.Notes {
			ids = append(ids, n.ID)
		}
		o.Notes = slices.DeleteFunc(b.Named(ids, mostDisputing), func(n *vault.Note) bool { return len(n.SupersededBy) > 0 })
		if len(o.Notes) > 1 {
			current = append(current, o)
		}
	}
	return current
}

// A Tally is a value of a field, and how many notes have it.
type Tally struct {
	Value string
	Count int
}

// mostTallies is how many values of a field a Library remembers.
const mostTallies = 100

// Commonest returns the types, tags, files, authors or agents that the most
// notes have.
func (b *Browser) Commonest(field index.Field, limit int) []Tally {
	all := b.library.tallies.get(b.fingerprint, func() map[index.Field][]Tally {
		byField := map[index.Field][]Tally{}
		for _, field := range []index.Field{index.FieldType, index.FieldTag, index.FieldFile, index.FieldAuthor, index.FieldAgent} {
			byField[field] = b.tally(field)
		}
		return byField
	})[field]
	return all[:min(len(all), limit)]
}

func (b *Browser) tally(field index.Field) []Tally {
	counts := b.r.Values(field, "")
	values := slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) })
	tallies := make([]Tally, min(len(values), mostTallies))
	for i := range tallies {
		tallies[i] = Tally{values[i], counts[values[i]]}
		switch field {
		case index.FieldFile:
			tallies[i].Value = spelling(values[i], b.r.All(index.Filter{Files: values[i : i+1]}))
		case index.FieldAuthor:
			tallies[i].Value = spelling(values[i], b.r.All(index.Filter{Author: values[i]}))
		}
	}
	return tallies
}

// spelling returns a file or an author, which the index has in lower case, as
// the first of docs writes it.
func spelling(lower string, docs iter.Seq[index.Doc]) string {
	for d := range docs {
		if n := d.Note(); n != nil {
			written := append([]string{n.Author}, n.Files...)
			if at := slices.IndexFunc(written, func(s string) bool { return strings.EqualFold(s, lower) }); at >= 0 {
				return written[at]
			}
			break
		}
	}
	return lower
}

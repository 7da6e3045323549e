package viewer

import (
	"context"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/curate"
	"memvault/internal/memory"
)

// A browser answers one page's questions from one view.
type browser struct {
	view        *memory.View
	env         *memory.Env
	library     *Library
	fingerprint uint64
	// broken is what is wrong with the vault's settings, if the last good ones stand in.
	broken error
	// These are set once a question has needed them.
	audited  map[uint64]audited
	pictures map[string]string
}

func (b *browser) audit() map[uint64]audited {
	if b.audited == nil {
		b.audited = b.library.audit.of(b.view, b.fingerprint, &b.library.sweeping)
	}
	return b.audited
}

func (b *browser) headers(docs []index.Doc) []*memory.Result {
	return b.view.Headers(slices.Values(docs), 0)
}

// docCalled finds a note of this vault by its file's name.
func (b *browser) docCalled(name string) (index.Doc, bool) {
	for _, d := range referredTo(b.view.Notes(), []string{name}) {
		if d.Name() == name && b.view.Owns(d) {
			return d, true
		}
	}
	return index.Doc{}, false
}

// called is docCalled for the note without its body, or nil.
func (b *browser) called(name string) *memory.Result {
	if d, found := b.docCalled(name); found {
		return b.view.Header(d)
	}
	return nil
}

// nameOf is the inverse of PathOf.
func (b *browser) nameOf(path string) string {
	return strings.TrimPrefix(path, b.env.PathOf("")+"/")
}

// Dates returns when each note that passes the filter was made, in no order.
func (b *browser) Dates(filter index.Filter) []time.Time {
	var dates []time.Time
	for d := range b.view.Notes().All(filter) {
		dates = append(dates, d.Created())
	}
	return dates
}

// Overlaps returns what `memvault reflect` finds.
func (b *browser) Overlaps(ctx context.Context) ([]curate.Group, error) {
	return b.library.overlaps.get(b.fingerprint, func() (found []curate.Group, err error) {
		b.library.sweep(func() {
			err = b.env.Read(ctx, index.Stat, func(own *memory.View) error {
				found = curate.Groups(own)
				return nil
			})
		})
		return found, err
	})
}

package viewer

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"memvault/index"
)

const (
	glanceEvery = 200 * time.Millisecond
	// idleShare is how much longer the viewer rests than a look at every file takes.
	idleShare = 50
)

// serveEvents streams the vault's version, and again each time that it changes.
//
// A glance at the folders shows a new or deleted note at once. Only a look at
// every file shows an edit in place, so large vaults get that less often.
func (v *Viewer) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	ticker := time.NewTicker(glanceEvery)
	defer ticker.Stop()
	var sent, glanced string
	var nextLook time.Time
	for {
		if glance := v.version(r.Context(), index.Hook); glance != glanced || time.Now().After(nextLook) {
			start := time.Now()
			version := v.version(r.Context(), index.Stat)
			glanced, nextLook = glance, time.Now().Add(min(idleShare*time.Since(start), 10*time.Second))
			if version != sent {
				sent = version
				_, _ = fmt.Fprintf(w, "data: %s\n\n", version)
				_ = http.NewResponseController(w).Flush() // a reader that has left ends the request
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-ticker.C:
		}
	}
}

func (v *Viewer) version(ctx context.Context, freshness index.Freshness) string {
	version := "unreadable" // the page, fetched again, says why
	_ = v.library.browse(ctx, freshness, func(b *browser) error {
		version = b.Version()
		return nil
	})
	return version
}

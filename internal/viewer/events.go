package viewer

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"net/http"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/fsutil"
)

const (
	glanceEvery = 200 * time.Millisecond
	// idleShare is how much longer the viewer rests than a look at every file takes.
	idleShare = 50
)

// serveEvents streams the version of what a page shows, and again each time that it changes.
//
// A glance at the folders shows a new or deleted note at once. Only a look at
// every file shows an edit in place or of code, so large vaults get that less often.
func (v *Viewer) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = fmt.Fprint(w, "retry: 1000\n\n")
	var sent, glanced string
	send := func(version string) {
		if version != sent {
			sent = version
			_, _ = fmt.Fprintf(w, "data: %s\n\n", version)
			_ = http.NewResponseController(w).Flush() // a reader that has left ends the request
		}
	}
	ticker := time.NewTicker(glanceEvery)
	defer ticker.Stop()
	page := r.URL.Query().Get("page")
	var nextLook time.Time
	for {
		if glance := v.glance(r.Context(), page); glance != glanced || time.Now().After(nextLook) {
			start := time.Now()
			v.look(r.Context(), page, send)
			glanced, nextLook = glance, time.Now().Add(min(idleShare*time.Since(start), 10*time.Second))
		}
		select {
		case <-r.Context().Done():
			return
		case <-ticker.C:
		}
	}
}

func (v *Viewer) glance(ctx context.Context, page string) (version string) {
	_ = v.library.browse(ctx, index.Hook, func(b *browser) error {
		version = b.Version(page)
		return nil
	})
	return version
}

func (v *Viewer) look(ctx context.Context, page string, send func(version string)) {
	err := v.library.browse(ctx, index.Stat, func(b *browser) error {
		send(b.Version(page)) // ahead of the audit, which can be slow
		b.audit()
		send(b.Version(page))
		return nil
	})
	if err != nil {
		send(digest(err.Error())) // the page, fetched again, says why
	}
}

// Version changes whenever a note, its code, a setting or git's view of them
// does. For the pages of sessions, it also follows what those are told.
func (b *browser) Version(page string) string {
	tips, _ := b.view.Git().Tips() // without git there is nothing to follow
	state := []any{b.fingerprint, tips, b.library.audit.generation.Load(), b.env.Config}
	for _, name := range []string{config.FileName, ".gitignore"} {
		state = append(state, fsutil.SigText(b.env.Vault.Path(name)))
	}
	if b.env.Repo != nil {
		state = append(state, b.env.Repo.Branch())
	}
	if strings.HasPrefix(page, "/session") {
		if records := b.env.State.ActivityFiles(); len(records) > 0 {
			state = append(state, records[0], fsutil.SigText(records[0]))
		}
	}
	return digest(state)
}

func digest(value any) string {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(value)
	return fmt.Sprintf("%x", hash.Sum64())
}

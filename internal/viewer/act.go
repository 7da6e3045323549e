package viewer

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/vault"
)

// mostUndone is how many actions can be taken back.
const mostUndone = 200

// An order is what a page posts.
type order struct {
	Action string   `json:"action"`
	Notes  []string `json:"notes"`
	By     string   `json:"by"`
	// Fields are those of a form that the reader has changed.
	Fields map[string]string `json:"fields"`
	// Undo is the key of the action to take back.
	Undo string `json:"undo"`
}

// A receipt says what was done.
type receipt struct {
	Message string `json:"message"`
	Undo    string `json:"undo,omitempty"`
}

// A history is the latest actions, which are done one at a time.
type history struct {
	mu   sync.Mutex
	done []doneAction
}

type doneAction struct {
	key, message string
	undo         func(context.Context) error
}

func (v *Viewer) serveAction(w http.ResponseWriter, r *http.Request) {
	var o order
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 16*vault.MaxNoteSize)).Decode(&o); err != nil {
		http.Error(w, "the request cannot be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	v.history.mu.Lock()
	defer v.history.mu.Unlock()
	do := v.perform
	if o.Action == undoVerb {
		do = v.undo
	}
	// A tab that closes must not stop a change halfway.
	result, err := do(context.WithoutCancel(r.Context()), o)
	switch {
	case errors.As(err, new(*memory.ChangedError)), errors.Is(err, fsutil.ErrChanged):
		http.Error(w, err.Error(), http.StatusConflict)
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result)
	}
}

// perform does all of an action or none of it.
func (v *Viewer) perform(ctx context.Context, o order) (receipt, error) {
	a, err := newAction(o, v.library.Options)
	if err != nil {
		return receipt{}, err
	}
	changes := a.store.Options.Undo
	// An empty update refuses a note that has changed, before the action can fail to find it.
	if err := a.store.Update(ctx, func(*memory.Tx) error { return nil }); err != nil {
		return receipt{}, err
	}
	revert := func(ctx context.Context) error {
		store, err := memory.Open(v.library.Options)
		if err != nil {
			return err
		}
		return store.Revert(ctx, changes)
	}
	message, err := a.run(ctx)
	switch {
	case err != nil && !changes.Empty():
		return receipt{}, errors.Join(err, revert(ctx))
	case err != nil:
		return receipt{}, err
	case !changes.Empty():
		a.undo = revert
	case a.undo == nil:
		return receipt{Message: "Nothing needed changing."}, nil
	}
	done := doneAction{key: rand.Text(), message: message + ".", undo: a.undo}
	v.history.done = append(v.history.done[max(len(v.history.done)-mostUndone+1, 0):], done)
	return receipt{Message: strings.Join(append([]string{done.message}, a.notices...), " "), Undo: done.key}, nil
}

func (v *Viewer) undo(ctx context.Context, o order) (receipt, error) {
	at := slices.IndexFunc(v.history.done, func(done doneAction) bool { return done.key == o.Undo })
	if at < 0 {
		return receipt{}, errors.New("that has been undone already, or the viewer has been restarted since")
	}
	done := v.history.done[at]
	if err := done.undo(ctx); err != nil {
		return receipt{}, err
	}
	v.history.done = slices.Delete(v.history.done, at, at+1)
	return receipt{Message: "Undone: " + done.message}, nil
}

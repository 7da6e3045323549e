package viewer

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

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
	undo         func(context.Context, *memory.Store) error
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
	case errors.As(err, new(*memory.ChangedError)):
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
	a, err := v.prepare(o)
	if err != nil {
		return receipt{}, err
	}
	// An empty update refuses if a note has changed, before an action can fail to find it.
	if err := a.store.Update(ctx, func(*memory.Tx) error { return nil }); err != nil {
		return receipt{}, err
	}
	changes := a.store.Options.Undo
	changes.Expect(a.seen)
	message, err := a.run(ctx)
	if err != nil && !changes.Empty() {
		err = errors.Join(err, v.withStore(func(s *memory.Store) error { return s.Revert(ctx, changes) }))
	}
	if err != nil {
		return receipt{}, err
	}
	done := doneAction{key: rand.Text(), message: strings.Join(append([]string{message + "."}, a.notices...), " "), undo: a.undo}
	if done.undo == nil && changes.Empty() {
		return receipt{Message: "Nothing needed changing."}, nil
	}
	if done.undo == nil {
		done.undo = func(ctx context.Context, s *memory.Store) error { return s.Revert(ctx, changes) }
	}
	v.history.done = append(v.history.done[max(len(v.history.done)-mostUndone+1, 0):], done)
	return receipt{Message: done.message, Undo: done.key}, nil
}

func (v *Viewer) prepare(o order) (a *action, err error) {
	a = &action{order: o}
	refs := o.Notes
	if o.By != "" {
		refs = slices.Concat([]string{o.By}, refs)
	}
	if a.names, a.seen, err = parseRefs(refs); err != nil {
		return nil, err
	}
	onFiles := slices.Contains([]string{commitVerb, restoreVerb, undeleteVerb}, o.Action)
	if len(a.seen) < len(a.names) && !onFiles {
		return nil, fmt.Errorf("%s needs the digest of each note", o.Action)
	}
	options := v.library.Options
	options.Undo = memory.NewUndo(a.seen)
	options.OnNotice = a.notify
	a.store, err = memory.Open(options)
	return a, err
}

func (v *Viewer) withStore(use func(*memory.Store) error) error {
	store, err := memory.Open(v.library.Options)
	if err != nil {
		return err
	}
	return use(store)
}

func (v *Viewer) undo(ctx context.Context, o order) (receipt, error) {
	at := slices.IndexFunc(v.history.done, func(done doneAction) bool { return done.key == o.Undo })
	if at < 0 {
		return receipt{}, errors.New("that has been undone already, or the viewer has been restarted since")
	}
	done := v.history.done[at]
	if err := v.withStore(func(s *memory.Store) error { return done.undo(ctx, s) }); err != nil {
		return receipt{}, err
	}
	v.history.done = slices.Delete(v.history.done, at, at+1)
	return receipt{Message: "Undone: " + done.message}, nil
}

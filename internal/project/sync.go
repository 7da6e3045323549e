package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"memvault/index"
	"memvault/internal/memory"
)

// parallelSyncs is enough to hide the network's delay, and few enough for a git host.
const parallelSyncs = 8

// Sync updates the mirrors of the named projects, or of all, side by side. The
// error names each that keeps an old mirror, and says how old.
func Sync(ctx context.Context, e *memory.Env, names ...string) ([]State, error) {
	list, err := Load()
	if err == nil && len(names) > 0 {
		list, err = list.findAll(names)
	}
	if err != nil {
		return nil, err
	}
	list = slices.DeleteFunc(list, func(p Project) bool { return p.URL == "" })
	states, errs := make([]State, len(list)), make([]error, len(list))
	var syncs errgroup.Group
	var done atomic.Int64
	syncs.SetLimit(parallelSyncs)
	for i, p := range list {
		syncs.Go(func() error {
			err := syncMirror(ctx, e, p)
			states[i] = stateOf(p)
			if err != nil {
				states[i].Error = err.Error()
			}
			errs[i] = states[i].Staleness(p.Name, e.Now())
			e.Progress("syncing", int(done.Add(1)), len(list))
			return nil
		})
	}
	_ = syncs.Wait()
	return states, errors.Join(errs...)
}

func syncMirror(ctx context.Context, e *memory.Env, p Project) error {
	mirror, err := p.Mirror()
	if err != nil {
		return err
	}
	mirrored := e.Mirror(mirror.VaultDir(), mirror.StateDir())
	if err := mirror.Sync(ctx, p.URL, func() error { return mirrored.Refresh(ctx, index.Verify) }); err != nil {
		return err
	}
	if _, err := mirrored.Embed(ctx); err != nil && ctx.Err() == nil {
		e.Notify(fmt.Sprintf("some notes of %s can only be found by keyword: %v", p.Address(), err))
	}
	return nil
}

// Staleness returns an error if the last sync of the project with this name failed.
func (s Status) Staleness(name string, now time.Time) error {
	switch {
	case s.Error == "":
		return nil
	case s.Synced.IsZero():
		return fmt.Errorf("project %s could not be synced: %s", name, s.Error)
	}
	return fmt.Errorf("project %s could not be synced, so its mirror is %s old (from %s): %s",
		name, roughly(now.Sub(s.Synced)), s.Synced.Format(time.RFC3339), s.Error)
}

func roughly(age time.Duration) string {
	switch {
	case age < 2*time.Minute:
		return fmt.Sprintf("%.0f seconds", max(age.Seconds(), 0))
	case age < 2*time.Hour:
		return fmt.Sprintf("%.0f minutes", age.Minutes())
	case age < 48*time.Hour:
		return fmt.Sprintf("%.0f hours", age.Hours())
	}
	return fmt.Sprintf("%.0f days", age.Hours()/24)
}

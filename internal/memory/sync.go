package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"memvault/index"
	"memvault/internal/project"
)

// parallelSyncs is enough to hide the network's delay, and few enough for a git host.
const parallelSyncs = 8

// SyncProjects updates the mirrors of the named projects, or of all, side by
// side. The error names each that keeps an old mirror, and says how old.
func (m *Memory) SyncProjects(ctx context.Context, names ...string) ([]ProjectState, error) {
	list, err := project.Load()
	if err == nil && len(names) > 0 {
		list, err = named(list, names)
	}
	if err != nil {
		return nil, err
	}
	list = slices.DeleteFunc(list, func(p project.Project) bool { return p.URL == "" })
	states, errs := make([]ProjectState, len(list)), make([]error, len(list))
	var syncs errgroup.Group
	var done atomic.Int64
	syncs.SetLimit(parallelSyncs)
	for i, p := range list {
		syncs.Go(func() error {
			err := m.syncMirror(ctx, p)
			if states[i] = stateOf(p); err != nil {
				states[i].Error = err.Error()
			}
			errs[i] = m.staleness(p.Name, states[i].Status)
			m.ReportProgress("syncing", int(done.Add(1)), len(list))
			return nil
		})
	}
	_ = syncs.Wait()
	return states, errors.Join(errs...)
}

func (m *Memory) syncMirror(ctx context.Context, p project.Project) error {
	mirror, err := p.Mirror()
	if err != nil {
		return err
	}
	source := m.inMirror(mirror, p.Name)
	if err := mirror.Sync(ctx, p.URL, func() error { return source.Refresh(index.Verify) }); err != nil {
		return err
	}
	if _, err := source.Embed(ctx); err != nil && ctx.Err() == nil {
		m.notify(fmt.Sprintf("some notes of %s can only be found by keyword: %v", p.Address(), err))
	}
	return nil
}

// staleness returns an error if a mirror's last sync failed.
func (m *Memory) staleness(name string, status project.Status) error {
	switch {
	case status.Error == "":
		return nil
	case status.Synced.IsZero():
		return fmt.Errorf("project %s could not be synced: %s", name, status.Error)
	}
	return fmt.Errorf("project %s could not be synced, so its mirror is %s old (from %s): %s",
		name, roughly(m.Now().Sub(status.Synced)), status.Synced.Format(time.RFC3339), status.Error)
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

package dispatch

import (
	"context"
	"errors"
	"time"

	"memvault/internal/capture"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
)

// Background is the work of the detached child. It logs what fails. Each step is
// quick when there is nothing to do, and safe to kill.
func Background(ctx context.Context, m *memory.Memory) {
	step := func(name, queue string, work func() error) {
		if err := queued(queue, work); err != nil {
			m.Log.Error("cannot "+name, "error", err)
		}
	}
	service := capture.New(m)
	step("distil", m.DistillLock()+".queue", service.Distill)
	step("do the upkeep", m.UpkeepLock(), func() error { return errors.Join(m.Upkeep(ctx), service.Prune(time.Hour)) })
	step("ask the model", m.AskLock()+".queue", func() error {
		asking := capture.New(m)
		err := asking.Ask(ctx, capture.WhenDue)
		if len(asking.Written()) > 0 {
			err = errors.Join(err, m.Upkeep(ctx))
		}
		return err
	})
	// It comes last, since it gives up the process's priority for good.
	step("embed notes", m.EmbedLock(), func() error { return m.EmbedInBackground(ctx) })
}

// queued does work under the lock at path, unless another child is already
// waiting to: that one will find all that this one would have.
func queued(path string, work func() error) error {
	const longestWait = time.Hour
	leaveQueue, err := fsutil.Lock(path+".next", 0)
	if errors.Is(err, fsutil.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	unlock, err := fsutil.Lock(path, longestWait)
	leaveQueue()
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

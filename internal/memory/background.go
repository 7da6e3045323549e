package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/proc"
	"memvault/internal/recall"
)

// backgroundWait is how long a child waits for the one before it.
const backgroundWait = time.Hour

// An upkeep is work that follows each turn, too slow for a hook.
type upkeep struct {
	name string
	run  func(context.Context) error
}

// upkeeps lists that work, in order. Each step must be quick when there is
// nothing to do, and safe to kill.
func (m *Memory) upkeeps() []upkeep {
	return []upkeep{
		{"refresh the index", func(context.Context) error { return m.Refresh(index.Verify) }},
		{"keep copies of drafts", func(context.Context) error { return m.tendCopies() }},
		{"prepare the marks", func(context.Context) error { return m.warmMarks() }},
		{"prune the journals", func(context.Context) error { return m.pruneJournals(time.Hour) }},
		{"prune what sessions were told", func(context.Context) error { return recall.PruneTold(m.toldDir(), m.Now()) }},
	}
}

// Background is the work of the detached child: it distils, then does the
// upkeep, and logs what fails. Slow upkeep holds up no later turn's notes.
func (m *Memory) Background(ctx context.Context) {
	report := func(what string, err error) {
		if err != nil {
			m.Log.Error("cannot "+what, "error", err)
		}
	}
	report("distil", inTurn(m.distillLock(), func() error {
		_, err := m.distillPending(ctx)
		return err
	}))
	report("do the upkeep", inTurn(filepath.Join(m.State.Worktree, "upkeep.lock"), func() error {
		for _, step := range m.upkeeps() {
			report(step.name, step.run(ctx))
		}
		return nil
	}))
	// It comes last, since it gives up the process's priority for good.
	report("embed notes", inTurn(filepath.Join(m.State.Worktree, "embed.lock"), func() error { return m.embedInBackground(ctx) }))
}

// inTurn does work under the lock at path, unless another child is already
// waiting to: that one will find all that this one would have.
func inTurn(path string, work func() error) error {
	leaveQueue, err := fsutil.Lock(path+".next", 0)
	if errors.Is(err, fsutil.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	unlock, err := fsutil.Lock(path, backgroundWait)
	leaveQueue()
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// startBackground starts the detached child, once.
func (m *Memory) startBackground() {
	if m.Program == "" || os.Getenv("MEMVAULT_NO_BACKGROUND") != "" {
		return
	}
	args := []string{"distill", "--background", "-C", m.Dir}
	if found, err := Locate(Options{Dir: m.Dir}); err != nil || found.Vault.Dir != m.Vault.Dir {
		args = append(args, "--vault", m.Vault.Dir)
	}
	if err := proc.Detach(m.Program, args...); err != nil {
		m.Log.Error("cannot start the distiller", "error", fmt.Errorf("%w; run `memvault distill`", err))
	}
	m.Program = ""
}

package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"memvault/internal/fsutil"
	"memvault/internal/journal"
)

// pruneJournals deletes old journals, unless that was done within the interval.
func (m *Memory) pruneJournals(interval time.Duration) error {
	stamp := filepath.Join(m.journals().Dir, "pruned")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < interval || !fsutil.Exists(m.journals().Dir) {
		return nil
	}
	unlock, err := fsutil.Lock(m.distillLock(), 0)
	if errors.Is(err, fsutil.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	err = m.journals().Prune(time.Duration(m.Config.Capture.JournalDays)*24*time.Hour, distilledOffset, startEpoch)
	return errors.Join(err, os.WriteFile(stamp, nil, 0o600))
}

// wipeJournals deletes the turns and drafts that removed notes were made from.
// Not under the write lock, which a distiller takes while it holds its own.
func (m *Memory) wipeJournals(removals []Removal) error {
	if !fsutil.Exists(m.journals().Dir) {
		return nil
	}
	unlock, err := fsutil.Lock(m.distillLock(), writeLockWait)
	if err != nil {
		return fmt.Errorf("the notes are removed, but their journals stay until they expire: %w", err)
	}
	defer unlock()
	removed := map[string]bool{}
	for _, removal := range removals {
		removed[removal.ID] = true
	}
	return m.journals().Wipe(func(j journal.Journal) bool {
		return slices.ContainsFunc(savedSession(j).Notes, func(c *captured) bool {
			return slices.ContainsFunc(c.Files, func(f filed) bool { return removed[f.ID] })
		})
	}, distilledOffset, startEpoch)
}

// savedSession returns an empty session if the state is missing or damaged.
func savedSession(j journal.Journal) (s session) {
	if j.LoadState(&s) != nil {
		return session{}
	}
	return s
}

func distilledOffset(j journal.Journal) int64 {
	return savedSession(j).Offset
}

// startEpoch forgets all of a session but how far its transcript was read.
func startEpoch(j journal.Journal) error {
	old := savedSession(j)
	return j.SaveState(session{Epoch: old.Epoch + 1, Cursor: old.Cursor})
}

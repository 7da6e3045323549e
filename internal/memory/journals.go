package memory

import (
	"errors"
	"os"
	"path/filepath"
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

package capture

import (
	"errors"
	"time"

	"memvault/internal/fsutil"
	"memvault/internal/journal"
)

// Prune deletes the journals and digests of old sessions, unless that was done
// within the interval.
func (c *Service) Prune(interval time.Duration) error {
	if !c.journals.NeedsPruning(interval) {
		return nil
	}
	age := time.Duration(c.store.Config.Capture.JournalDays) * 24 * time.Hour
	err := c.locked(0, func() error { return c.journals.Prune(age, distilledOffset, startEpoch) })
	if errors.Is(err, fsutil.ErrLocked) {
		return nil
	}
	return err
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
	return j.SaveState(session{Version: stateVersion, Epoch: old.Epoch + 1, Cursor: old.Cursor, Asked: old.Asked, Erased: old.Erased})
}

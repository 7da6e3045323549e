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
	err := c.locked(0, func() error { return c.journals.Prune(age, distilledOffset, startEpoch, preventsRepeat) })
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
	old.migrate()
	if old.Offset > 0 {
		old.Started = time.Time{} // only an import's tells its transcript from another
	}
	return j.SaveState(session{
		Version: stateVersion,
		Epoch:   old.Epoch + 1,
		Cursor:  old.Cursor,
		Started: old.Started,
		Joined:  old.Joined,
		Asked:   old.Asked,
		Erased:  old.Erased,
	})
}

// preventsRepeat reports whether, without the session's state, an import could
// pay for its notes again, or bring back one that was removed.
func preventsRepeat(j journal.Journal) bool {
	s := savedSession(j)
	return (s.Asked > 0 || s.Erased) && fsutil.Exists(fsutil.ExpandHome(s.Cursor.Path))
}

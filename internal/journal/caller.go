package journal

import (
	"slices"
	"time"

	"memvault/internal/proc"
)

// TreeOf returns the worktree that an agent's process is at work in: that of its
// latest session's last edit, or else its own. It returns "" if none is known.
func (s Store) TreeOf(agent proc.ID) string {
	var tree string
	var latest time.Time
	for _, j := range s.Pending() {
		entries := j.lastEntries()
		if len(entries) == 0 || agent == (proc.ID{}) {
			continue
		}
		last := entries[len(entries)-1]
		if last.Caller != agent || last.Time.Before(latest) {
			continue
		}
		tree, latest = last.Tree, last.Time
		for _, e := range slices.Backward(entries) {
			if e.IsEdit() {
				tree = e.Tree
				break
			}
		}
	}
	return tree
}

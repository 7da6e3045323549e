package gitstate

import (
	"fmt"
	"os"
	"time"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/vault"
)

const readyName = "ready"

// settled is how long a file must have stood still for its stamp to be trusted.
const settled = 2 * time.Second

// ready has the answers that the next session's start will need, worked out in
// the background. Without them, that hook would read the code of every note that
// it shows, which takes it from 9.7 to 11.5 ms of processor time at 10,000 notes.
type ready struct {
	// Lines has the place of anchors that were current, by anchor and stamp.
	Lines map[string][2]int
}

// Prepare runs ask, and keeps the answers that it got for hooks to use.
func (m *Resolver) Prepare(ask func()) {
	m.preparing = &ready{Lines: map[string][2]int{}}
	ask()
	m.cache.store(readyName, m.preparing)
	m.renames()
}

// prepared returns no answers to a request that has time to work them out.
func (m *Resolver) prepared() *ready {
	if m.ready == nil {
		m.ready = new(ready)
		if m.NoWait || m.preparing != nil {
			m.cache.load(readyName, m.ready)
		}
	}
	return m.ready
}

// find is Find in the file at path as it is now.
func (m *Resolver) find(a anchor.Anchor, path string) (place anchor.Location, exists bool) {
	var key string
	if m.NoWait || m.preparing != nil {
		if stamp, changed := fsutil.SigOf(m.abs(path)); stamp != fsutil.UnknownSig && time.Since(changed) > settled {
			key = vault.DigestOf(fmt.Append(nil, a, " ", stamp)).String()
		}
	}
	if lines, known := m.prepared().Lines[key]; known {
		place, exists = anchor.Location{Path: path, First: lines[0], Last: lines[1], State: vault.CodeCurrent}, true
	} else {
		file := m.file(path)
		place, exists = Find(a, path, file), file != nil
	}
	if m.preparing != nil && key != "" && place.State == vault.CodeCurrent {
		// A symlink's stamp says nothing of its target.
		if info, err := os.Lstat(m.abs(path)); err == nil && info.Mode().IsRegular() {
			m.preparing.Lines[key] = [2]int{place.First, place.Last}
		}
	}
	return place, exists
}

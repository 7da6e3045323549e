package gitstate

import (
	"fmt"
	"os"
	"time"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/vault"
)

const precomputedName = "precomputed"

// settleTime is how long a file must have stood still for its signature to be trusted.
const settleTime = 2 * time.Second

// precomputed has the answers that the next session's start will need, worked out in
// the background. Without them, that hook would read the code of every note that
// it shows, which takes it from 9.7 to 11.5 ms of processor time at 10,000 notes.
type precomputed struct {
	// Lines has the location of anchors that were current, by anchor and signature.
	Lines map[string][2]int
}

// Prepare runs ask, and keeps the answers that it got for hooks to use.
func (l *Locator) Prepare(ask func()) {
	l.recording = &precomputed{Lines: map[string][2]int{}}
	ask()
	l.cache.store(precomputedName, l.recording)
	l.renames()
	l.mergedNotes()
}

// loadPrecomputed returns no answers to a request that has time to work them out.
func (l *Locator) loadPrecomputed() *precomputed {
	if l.precomputed == nil {
		l.precomputed = new(precomputed)
		if l.NoWait || l.recording != nil {
			l.cache.load(precomputedName, l.precomputed)
		}
	}
	return l.precomputed
}

// findCached is Find in the file at path as it is now.
func (l *Locator) findCached(a anchor.Anchor, path string) (loc anchor.Location, exists bool) {
	var key string
	if l.NoWait || l.recording != nil {
		if sig, changed := fsutil.SigOf(l.abs(path)); sig != fsutil.UnknownSig && time.Since(changed) > settleTime {
			key = vault.DigestOf(fmt.Append(nil, a, " ", sig)).String()
		}
	}
	if lines, known := l.loadPrecomputed().Lines[key]; known {
		loc, exists = anchor.Location{Path: path, First: lines[0], Last: lines[1], State: vault.CodeCurrent}, true
	} else {
		file := l.file(path)
		loc, exists = Find(a, path, file), file != nil
	}
	if l.recording != nil && key != "" && loc.State == vault.CodeCurrent {
		// A symlink's signature says nothing of its target.
		if info, err := os.Lstat(l.abs(path)); err == nil && info.Mode().IsRegular() {
			l.recording.Lines[key] = [2]int{loc.First, loc.Last}
		}
	}
	return loc, exists
}

package marks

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
// the background. Without them, that hook would read two files for every note.
type ready struct {
	// Tips are what Trusts, which are by the note's digest, were judged by.
	Tips   string
	Trusts map[string]string
	// Lines has the place of anchors that were current, by anchor and stamp.
	Lines map[string][2]int
}

// Prepare runs ask, and keeps the answers that it got for hooks to use.
func (m *Marker) Prepare(ask func()) {
	m.preparing = &ready{Tips: m.tipsKey(), Trusts: map[string]string{}, Lines: map[string][2]int{}}
	ask()
	m.cache.store(readyName, m.preparing)
	m.renames()
}

// prepared returns no answers to a request that has time to work them out.
func (m *Marker) prepared() *ready {
	if m.ready == nil {
		m.ready = new(ready)
		if (m.Hurried || m.preparing != nil) && m.cache.load(readyName, m.ready) && m.ready.Tips != m.tipsKey() {
			m.ready.Trusts = nil
		}
	}
	return m.ready
}

func (m *Marker) tipsKey() string {
	tips, _ := m.Tips()
	return tips.Head + " " + tips.Default
}

// TrustOfBytes is TrustOf for a note whose digest is known.
func (m *Marker) TrustOfBytes(v *vault.Vault, name string, digest vault.Digest) (trust string, err error) {
	trust, known := m.prepared().Trusts[digest.String()]
	if !known {
		trust, err = m.TrustOf(v, name)
	}
	if m.preparing == nil || err != nil {
		return trust, err
	}
	// The file may have changed since it was hashed.
	if data, readErr := v.ReadStored(name); readErr == nil && vault.DigestOf(data) == digest {
		m.preparing.Trusts[digest.String()] = trust
	}
	return trust, nil
}

// find is Find in the file at path as it is now.
func (m *Marker) find(a anchor.Anchor, path string) (place anchor.Place, exists bool) {
	var key string
	if m.Hurried || m.preparing != nil {
		if stamp, changed := fsutil.StampOf(m.abs(path)); stamp != fsutil.UnknownStamp && time.Since(changed) > settled {
			key = vault.DigestOf(fmt.Append(nil, a, " ", stamp)).String()
		}
	}
	if lines, known := m.prepared().Lines[key]; known {
		place, exists = anchor.Place{Path: path, First: lines[0], Last: lines[1], State: vault.CodeCurrent}, true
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

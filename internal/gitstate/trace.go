package gitstate

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/vault"
)

// A trail is what the commits up to Head did with an anchor's lines.
type trail struct {
	Head, Shallow string
	// Paths are all that were looked at: the trail holds until a commit changes one.
	Paths []string
	// End is where Head has the lines, or where they were last seen.
	End anchor.Location
	// Lost says that Head has nothing of them.
	Lost bool
	// Uncommitted says that no commit ever held them.
	Uncommitted bool `json:",omitempty"`
	// Searched is the state of the work tree when it was last searched in vain.
	Searched string `json:",omitempty"`
	// OutOfSight says that they were then seen outside the work tree and its history.
	OutOfSight bool `json:",omitempty"`
	// Sparse says that the checkout leaves End's file out.
	Sparse string `json:",omitempty"`
}

// trace looks for lines that have left their file: through history, and then
// among the changes that are not committed yet.
func (m *Resolver) trace(a anchor.Anchor, n *vault.Note) (anchor.Location, bool) {
	tips, err := m.Tips()
	if err != nil {
		return anchor.Location{}, false
	}
	name := "moves/" + vault.DigestOf([]byte(a.String())).String()
	var t trail
	cached := m.At == "" && m.cache.load(name, &t)
	before := t
	if !cached || !m.stillHolds(t, tips.Head) {
		if t, err = m.follow(a, n, tips.Head); err != nil {
			return anchor.Location{}, false
		}
		cached = false
	}
	t.Head = tips.Head
	place, err := m.finish(a, &t)
	if m.At == "" && (!cached || !reflect.DeepEqual(t, before)) {
		m.cache.store(name, t)
	}
	return place, err == nil
}

func (m *Resolver) stillHolds(t trail, head string) bool {
	if t.Shallow != m.Repo.ShallowSig() || t.Head != head && (t.Head == "" || head == "") {
		return false
	}
	if t.Head == head {
		return true
	}
	touched, known := m.touched[t.Head]
	if !known {
		var err error
		if touched, err = m.Repo.Touched(m.searching(), t.Head, head); err != nil {
			touched = nil
		}
		m.touched[t.Head] = touched
	}
	for changed := range touched {
		// A cited folder is touched with any file in it.
		if slices.ContainsFunc(t.Paths, func(p string) bool { return changed == p || strings.HasPrefix(changed, p+"/") }) {
			return false
		}
	}
	return touched != nil
}

// finish takes a trail from the last commit on to the work tree.
func (m *Resolver) finish(a anchor.Anchor, t *trail) (anchor.Location, error) {
	if t.Uncommitted && a.First == 0 {
		return anchor.Location{Path: a.Path}, nil // a planned file, or another repository's: nothing has gone
	}
	if m.At != "" {
		return t.End, nil
	}
	place, exists := m.look(a, t.End.Path)
	if !place.Lost() || t.Lost && !t.Uncommitted {
		return place, nil
	}
	if !exists && !t.Uncommitted && m.outsideSparseCheckout(t) {
		return t.End, nil
	}
	// Code that was never committed is often gone for good, and hooks cannot
	// run `git status` for it every time.
	state := m.Repo.IndexSig() + fsutil.SigText(m.abs(path.Dir(place.Path))) + fsutil.SigText(m.abs(place.Path))
	if !m.NoWait || !t.Uncommitted || t.Searched != state {
		t.Searched = ""
		moved, found, err := m.amongPending(a, place.Path, exists, t.Head)
		if found || err != nil {
			return moved, err
		}
		t.OutOfSight = false
		if t.Uncommitted {
			if t.OutOfSight, err = m.heldElsewhere(a, t.Head); err != nil {
				return place, err
			}
		}
		t.Searched = state
	}
	if t.OutOfSight && place.State == vault.CodeGone {
		return anchor.Location{Path: a.Path}, nil
	}
	return place, nil
}

func (m *Resolver) outsideSparseCheckout(t *trail) bool {
	index := m.Repo.IndexSig()
	if t.Sparse != "" && t.Sparse == index {
		return true
	}
	outside, _ := m.Repo.OutsideCheckout(m.searching(), t.End.Path)
	if outside {
		t.Sparse = index
	}
	return outside
}

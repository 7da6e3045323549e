package gitstate

import (
	"path"
	"reflect"
	"slices"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A moveHistory is what the commits up to Head did with an anchor's lines.
type moveHistory struct {
	Head, Shallow string
	// Paths are all that were looked at: the history holds until a commit changes one.
	Paths []string
	// End is where Head has the lines, or where they were last seen.
	End anchor.Location
	// Lost says that Head has nothing of them.
	Lost bool
	// Uncommitted says that no commit ever held them.
	Uncommitted bool `json:",omitempty"`
	// CopyUnsought says that no request has had time to look for them in other commits.
	CopyUnsought bool `json:",omitempty"`
	// Searched is the state of the work tree when it was last searched in vain.
	Searched string `json:",omitempty"`
	// OutOfSight says that they were then seen outside the work tree and its history.
	OutOfSight bool `json:",omitempty"`
	// Sparse says that the checkout leaves End's file out.
	Sparse string `json:",omitempty"`
}

// wasRemoved reports whether a commit held the lines, and Head does not.
func (h *moveHistory) wasRemoved() bool {
	return h.Lost && !h.Uncommitted
}

// trace looks for lines that have left their file: through history, and then
// among the changes that are not committed yet.
func (l *Locator) trace(a anchor.Anchor, n *vault.Note) (anchor.Location, bool) {
	loc, _, known := l.traceHistory(a, n)
	return loc, known
}

func (l *Locator) traceHistory(a anchor.Anchor, n *vault.Note) (anchor.Location, moveHistory, bool) {
	tips, err := l.Tips()
	if err != nil {
		return anchor.Location{}, moveHistory{}, false
	}
	name := "moves/" + vault.DigestOf([]byte(a.String())).String()
	var h moveHistory
	loaded := l.At == "" && l.cache.load(name, &h)
	before := h
	if !loaded || !l.isCurrent(a, &h, tips.Head) {
		if h, err = l.follow(a, n, tips.Head); err != nil {
			return anchor.Location{}, h, false
		}
		loaded = false
	}
	h.Head = tips.Head
	loc, err := l.findInWorktree(a, &h)
	if l.At == "" && (!loaded || !reflect.DeepEqual(h, before)) {
		l.cache.store(name, h)
	}
	return loc, h, err == nil
}

func (l *Locator) isCurrent(a anchor.Anchor, h *moveHistory, head string) bool {
	switch {
	case h.Shallow != l.Repo.ShallowSig(), h.CopyUnsought && l.mayLookForCopies():
		return false
	case h.Head == head:
		return true
	case h.Head == "" || head == "":
		return false
	}
	touched, known := l.touched[h.Head]
	if !known {
		var err error
		if touched, err = l.Repo.Log().Touched(l.searchContext(), h.Head, head); err != nil {
			touched = nil
		}
		l.touched[h.Head] = touched
	}
	for changed := range touched {
		// A cited folder is touched with any file in it.
		if slices.ContainsFunc(h.Paths, func(p string) bool { return textutil.IsAtOrBelow(changed, p) }) {
			return false
		}
	}
	switch {
	case touched == nil || !h.wasRemoved():
		return touched != nil
	case !l.mayLookForCopies():
		h.CopyUnsought = true
		return true
	}
	return !l.mayHaveReturned(a, h.End.Path, touched, head)
}

// findInWorktree takes a history from the last commit on to the work tree.
func (l *Locator) findInWorktree(a anchor.Anchor, h *moveHistory) (anchor.Location, error) {
	if h.Uncommitted && a.First == 0 {
		return anchor.Location{Path: a.Path}, nil // a planned file, or another repository's: nothing has gone
	}
	if l.At != "" {
		return h.End, nil
	}
	loc, exists := l.findAt(a, h.End.Path)
	if !loc.Lost() || h.wasRemoved() && !l.Thorough {
		return loc, nil
	}
	if h.wasRemoved() {
		return l.findUncommittedCopy(a, loc, h.Head)
	}
	if !exists && !h.Uncommitted && l.outsideSparseCheckout(h) {
		return h.End, nil
	}
	// Code that was never committed is often gone for good, and hooks cannot
	// run `git status` for it every time.
	state := l.Repo.IndexSig() + fsutil.SigText(l.abs(path.Dir(loc.Path))) + fsutil.SigText(l.abs(loc.Path))
	if !l.NoWait || !h.Uncommitted || h.Searched != state {
		h.Searched = ""
		moved, found, err := l.findInUncommitted(a, loc.Path, exists, h.Head)
		if found || err != nil {
			return moved, err
		}
		h.OutOfSight = false
		if h.Uncommitted {
			if h.OutOfSight, err = l.existsElsewhere(a, h.Head); err != nil {
				return loc, err
			}
		}
		h.Searched = state
	}
	if h.OutOfSight && loc.State == vault.CodeGone {
		return anchor.Location{Path: a.Path}, nil
	}
	return loc, nil
}

func (l *Locator) outsideSparseCheckout(h *moveHistory) bool {
	index := l.Repo.IndexSig()
	if h.Sparse != "" && h.Sparse == index {
		return true
	}
	outside, _ := l.Repo.Worktree().OutsideCheckout(l.searchContext(), h.End.Path)
	if outside {
		h.Sparse = index
	}
	return outside
}

package memory

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/distill"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A tree is a worktree that the distiller writes to, with the answers that it
// needs at most once.
type tree struct {
	*Memory
	author     func() string
	wasRemoved func() func(*vault.Note) bool
}

func newTree(m *Memory, importing bool) *tree {
	return &tree{
		Memory: m,
		author: sync.OnceValue(func() string {
			var n vault.Note
			m.sign(&n)
			return n.Author
		}),
		wasRemoved: sync.OnceValue(func() func(*vault.Note) bool {
			if importing {
				return m.removedBefore(false)
			}
			// A live session's notes were written here, so git's history can be spared.
			gone := m.removedLedger().ids()
			maps.Copy(gone, m.importedLedger().ids())
			return func(n *vault.Note) bool { return gone[n.ID] }
		}),
	}
}

// anchored turns a draft's edits into anchors, where the text is still there.
func (t *tree) anchored(draft distill.Draft) distill.Draft {
	const mostAnchors, largestFile = 6, 4 << 20
	var anchors []string
	for _, edit := range slices.Backward(draft.Edits) {
		file := filepath.Join(t.Root, filepath.FromSlash(edit.Path))
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
			continue
		}
		data, _ := os.ReadFile(file)
		if a, ok := anchor.OfText(edit.Path, data, redact.Intact(edit.Written)); ok && len(anchors) < mostAnchors {
			anchors = append(anchors, a.String())
		}
	}
	slices.Reverse(anchors)
	if draft.Edits = nil; len(anchors) > 0 {
		draft.Note.Anchors = textutil.Unique(anchors)
	}
	return draft
}

// byID returns the note of exactly that id, or nil.
func (t *tree) byID(id string) (n *vault.Note) {
	err := t.read(index.Hook, func(r *reader) (err error) {
		for _, d := range r.Having(index.FieldID, id) {
			n, err = r.whole(d)
		}
		return err
	})
	if err != nil {
		t.Log.Info("cannot read a note", "id", id, "error", err)
	}
	return n
}

// summaryIn returns the summary whose id is in text, or nil.
func (t *tree) summaryIn(text string) *vault.Note {
	for _, id := range regexp.MustCompile(`\b[a-z][0-9a-z]{9}\b`).FindAllString(text, 4) {
		if n := t.byID(id); n != nil && n.Type == vault.Summary {
			return n
		}
	}
	return nil
}

// repeats reports whether the vault, or a note about to join it, says what n does.
func (t *tree) repeats(n *vault.Note, joining []*vault.Note) (bool, error) {
	duplicates, _, err := t.Related(n)
	words := index.WordsOf(n)
	for _, other := range joining {
		if words.Jaccard(index.WordsOf(other)) >= index.NearDuplicate {
			duplicates = append(duplicates, other)
		}
	}
	return slices.ContainsFunc(duplicates, func(other *vault.Note) bool {
		return (n.Type == vault.Summary) == (other.Type == vault.Summary) && (n.Type != vault.Decision || sameStand(n.Title, other.Title))
	}), err
}

// sameStand reports whether two titles have the same words in the same order. A
// decision's reversal has nearly the same, so likeness alone would drop it.
func sameStand(a, b string) bool {
	words := func(title string) []string {
		return strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	return slices.Equal(words(a), words(b))
}

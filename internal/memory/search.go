package memory

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	// MaxQuerySize is the size of the longest query, in bytes.
	MaxQuerySize = 64 << 10
	// DefaultLimit is how many notes a search or a timeline returns.
	DefaultLimit = 20
)

// ErrQueryTooLong is returned for a query over MaxQuerySize.
var ErrQueryTooLong = errors.New("a query may be at most 64 KiB; search for its key words")

// Order is how a search sorts its hits.
type Order int

// The orders of a search.
const (
	BestFirst Order = iota
	NewestFirst
	OldestFirst
)

// A Query is a search. Without Text it lists notes, by default newest first.
type Query struct {
	Text string
	index.Filter
	Order         Order
	Limit, Offset int
	// Keyword searches by words alone, even if there is a model.
	Keyword bool
	// Whole adds each note's body.
	Whole bool
	// Snippets adds the line of each note that matches best.
	Snippets bool
}

// Search returns the notes that match, as the files are now. A superseded note
// comes below its successor.
func (m *Memory) Search(q Query) (notes []*vault.Note, err error) {
	if len(q.Text) > MaxQuerySize {
		return nil, ErrQueryTooLong
	}
	err = m.read(index.Stat, func(r *reader) error {
		notes, err = r.search(q)
		return err
	})
	return notes, err
}

func (r *reader) search(q Query) ([]*vault.Note, error) {
	notes, skip := []*vault.Note{}, q.Offset
	matcher := index.NewMatcher(q.Text)
	for hit := range r.ordered(q) {
		if skip--; skip >= 0 {
			continue
		}
		n := r.card(hit.Doc)
		if q.Whole {
			var err error
			// A checkout or a sync may have removed the note since the index was opened.
			if n, err = r.whole(hit.Doc); errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		if n.Score = hit.Score; q.Snippets && q.Text != "" {
			n.Snippet = r.snippet(matcher, hit.Doc, n)
		}
		if notes = append(notes, n); len(notes) == cmp.Or(q.Limit, DefaultLimit) {
			break
		}
	}
	return notes, nil
}

// snippet returns the part of a note, beyond its title, that matches best, or
// else its description.
func (r *reader) snippet(matcher *index.Matcher, d index.Doc, n *vault.Note) string {
	description, body := n.Description, ""
	if v := d.Index().Vault; v != nil {
		body = v.Body(d.Name())
	}
	if r.m.ForAgent { // a snippet may lack what gives a secret away
		description, body = redact.Text(description), redact.Text(body)
	}
	text := description + "\n" + strings.TrimPrefix(body, "# "+n.Title)
	return cmp.Or(matcher.Snippet(text), textutil.Clip(textutil.OneLine(description), index.SnippetBytes))
}

func (r *reader) ordered(q Query) iter.Seq[index.Hit] {
	if strings.TrimSpace(q.Text) == "" {
		docs := r.Newest(q.Filter)
		if q.Order == OldestFirst {
			docs = r.Oldest(q.Filter)
		}
		return func(yield func(index.Hit) bool) {
			docs(func(d index.Doc) bool { return yield(index.Hit{Doc: d}) })
		}
	}
	query := index.Query{Text: q.Text, Filter: q.Filter, Now: r.m.Now()}
	if !q.Keyword {
		var done func()
		query.Similarity, done = r.meaningOf(q.Text)
		defer done()
	}
	hits := r.Rank(query)
	if q.Order == BestFirst {
		return successorsFirst(hits, q.Filter)
	}
	byDate := slices.SortedFunc(hits, func(a, b index.Hit) int { return a.Compare(b.Doc) })
	if q.Order == NewestFirst {
		slices.Reverse(byDate)
	}
	return slices.Values(byDate)
}

// successorsFirst puts what replaced a note just above it, even if the new
// note uses other words: whoever finds the old answer needs the new one.
func successorsFirst(hits iter.Seq[index.Hit], filter index.Filter) iter.Seq[index.Hit] {
	return func(yield func(index.Hit) bool) {
		seen := map[index.Doc]bool{}
		var emit func(hit index.Hit) bool
		emit = func(hit index.Hit) bool {
			if seen[hit.Doc] {
				return true
			}
			seen[hit.Doc] = true
			n := hit.Note()
			if n == nil {
				return true
			}
			for _, d := range slices.Backward(successors(hit.Doc, n)) {
				if d.Passes(filter) && !emit(index.Hit{Doc: d, Score: math.Nextafter(hit.Score, 1)}) {
					return false
				}
			}
			return yield(hit)
		}
		hits(emit)
	}
}

// FilesOrNames returns the paths that a user typed as notes spell them, and
// those that they had before a rename. What is not a path in the repository may
// still be a file's base name.
func (m *Memory) FilesOrNames(typed []string) []string {
	if len(typed) == 0 {
		return nil
	}
	var files []string
	for _, name := range typed {
		file, err := m.FileOf(name)
		if err != nil {
			file = vault.CleanPath(name)
		}
		if file == "." {
			return nil
		}
		files = append(files, file)
	}
	git := m.newMarker(false, "")
	defer git.Close()
	return slices.Concat(files, git.FormerPaths(files), git.UncommittedRenames(files))
}

// Period reads the two ends of a span of time, either of which may be "". Both
// are inclusive: a bare date means all of that day in UTC.
func Period(since, until string) (from, to time.Time, err error) {
	if since != "" {
		if from, err = vault.ParseTime(since); err != nil {
			return from, to, err
		}
	}
	if until == "" {
		return from, to, nil
	}
	isEpoch := len(until) > len("20060102") && strings.Trim(until, "0123456789") == ""
	if to, err = vault.ParseTime(until); err == nil && !strings.Contains(until, ":") && !isEpoch {
		to = to.AddDate(0, 0, 1).Add(-time.Millisecond)
	}
	if err == nil && to.Before(from) {
		err = fmt.Errorf("%s is before %s; swap the dates", until, since)
	}
	return from, to, err
}

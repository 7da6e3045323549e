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
	"sync"
	"time"

	"memvault/index"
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

// Search returns the notes that match. A superseded note comes below its successor.
func (v *View) Search(q Query) ([]*Result, error) {
	if len(q.Text) > MaxQuerySize {
		return nil, ErrQueryTooLong
	}
	results, skip := []*Result{}, q.Offset
	matcher := index.NewMatcher(q.Text)
	for hit := range v.Hits(q) {
		if skip--; skip >= 0 {
			continue
		}
		var r *Result
		var err error
		if q.Whole {
			r, err = v.Load(hit.Doc)
		} else {
			r = v.Header(hit.Doc)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if r == nil {
			continue // a checkout or a sync has removed it since the index was opened
		}
		r.Score = hit.Score
		if q.Snippets && q.Text != "" {
			r.Snippet = snippet(matcher, r, v.Body(hit.Doc))
		}
		results = append(results, r)
		if len(results) == cmp.Or(q.Limit, DefaultLimit) {
			break
		}
	}
	return results, nil
}

// snippet returns the part of a note, beyond its title, that matches best, or
// else its description.
func snippet(matcher *index.Matcher, r *Result, body string) string {
	text := r.Description + "\n" + strings.TrimPrefix(body, "# "+r.Title)
	return cmp.Or(matcher.Snippet(text), textutil.Clip(textutil.OneLine(r.Description), index.SnippetBytes))
}

// Hits returns all that match a query, in its order.
func (v *View) Hits(q Query) iter.Seq[index.Hit] {
	if strings.TrimSpace(q.Text) == "" {
		docs := v.notes.Newest(q.Filter)
		if q.Order == OldestFirst {
			docs = v.notes.Oldest(q.Filter)
		}
		return func(yield func(index.Hit) bool) {
			withoutSections(docs)(func(d index.Doc) bool { return yield(index.Hit{Doc: d}) })
		}
	}
	query := index.Query{Text: q.Text, Filter: q.Filter, Now: v.env.Now()}
	if !q.Keyword {
		vector := v.queryVector(q.Text)
		defer vector.Close()
		query.Similarity = vector.Similarity()
	}
	hits := v.notes.Rank(query)
	if q.Order == BestFirst {
		return v.successorsFirst(bestSections(hits), q.Filter)
	}
	byDate := slices.SortedFunc(hits, func(a, b index.Hit) int { return a.Compare(b.Doc) })
	if q.Order == NewestFirst {
		slices.Reverse(byDate)
	}
	return slices.Values(byDate)
}

// successorsFirst puts what replaced a note just above it, even if the new
// note uses other words: whoever finds the old answer needs the new one.
func (v *View) successorsFirst(hits iter.Seq[index.Hit], filter index.Filter) iter.Seq[index.Hit] {
	// fewHits are quicker to ask about one by one.
	const fewHits = 2 * DefaultLimit
	mayBeReplaced := sync.OnceValue(v.notes.MayBeReplaced)
	return func(yield func(index.Hit) bool) {
		seen := map[index.Doc]bool{}
		var emit func(hit index.Hit) bool
		emit = func(hit index.Hit) bool {
			if seen[hit.Doc] {
				return true
			}
			seen[hit.Doc] = true
			if len(seen) > fewHits && !mayBeReplaced()[hit.Doc] {
				return yield(hit)
			}
			n := hit.Note()
			if n == nil {
				return true
			}
			for _, d := range slices.Backward(hit.Index().Graph().Replacements(n)) {
				if d.Passes(filter) && !emit(index.Hit{Doc: d, Score: math.Nextafter(hit.Score, 1)}) {
					return false
				}
			}
			return yield(hit)
		}
		hits(emit)
	}
}

// Criteria select notes, in a user's own spelling.
type Criteria struct {
	Types, Tags, Files     []string
	Author, Agent, Session string
	Since, Until           string
}

// Filter returns what selects the notes that meet the criteria.
func (v *View) Filter(c Criteria) (index.Filter, error) {
	since, until, err := Period(c.Since, c.Until)
	return index.Filter{
		Types: c.Types, Tags: c.Tags, Files: v.FilesOrNames(c.Files),
		Author: c.Author, Agent: c.Agent, Session: c.Session, Since: since, Until: until,
	}, err
}

// FilesOrNames returns the paths that a user typed as notes spell them, globs
// for them, and those that they had before a rename. What is not a path in the repository may
// still be a file's base name.
func (v *View) FilesOrNames(typed []string) []string {
	if len(typed) == 0 {
		return nil
	}
	var files []string
	for _, name := range typed {
		file, err := v.env.FileOf(name)
		if err != nil {
			file = vault.CleanPath(name)
		}
		if file == "." {
			return nil
		}
		files = append(files, file)
	}
	return slices.Concat(files, v.notes.GlobsFor(files...), v.Git().Locator.FormerPaths(files), v.Git().Locator.UncommittedRenames(files))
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
	if to, err = vault.ParseTime(until); err != nil {
		return from, to, err
	}
	isEpoch := len(until) > len("20060102") && strings.Trim(until, "0123456789") == ""
	if !isEpoch && !strings.Contains(until, ":") {
		to = to.AddDate(0, 0, 1).Add(-time.Millisecond)
	}
	if to.Before(from) {
		return from, to, fmt.Errorf("%s is before %s; swap the dates", until, since)
	}
	return from, to, nil
}

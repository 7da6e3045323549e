package explore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"memvault/internal/textutil"
)

// DefaultLimit is how many symbols a search returns unless told otherwise.
const DefaultLimit = 20

const maxQuery = 1024

// A Search asks for declarations by name.
type Search struct {
	// Query is a name, part of one, "Parent.name", or words that a name holds.
	Query string
	// Path is the folder or file to look in. Empty means the whole tree.
	Path string
	// FilePattern is text that a file's path must hold.
	FilePattern string
	Limit       int
}

// A candidate is a file that may declare what a search asks for.
type candidate struct {
	name      string
	lang      *language
	score     float64
	secondary bool
}

// A hit is a symbol that was found, ranked as its file is but with its own score.
type hit struct {
	candidate
	symbol Symbol
}

func (c candidate) compare(other candidate) int {
	if c.score == other.score && c.secondary != other.secondary {
		if c.secondary {
			return 1
		}
		return -1
	}
	return cmp.Or(
		cmp.Compare(other.score, c.score),
		cmp.Compare(strings.Count(c.name, "/"), strings.Count(other.name, "/")),
		cmp.Compare(c.name, other.name),
	)
}

// Search returns the declarations whose names answer a query, best first:
// closer names, then a project's own code before tests and vendored code,
// then files nearer the root.
func (t Workspace) Search(ctx context.Context, search Search) ([]Symbol, error) {
	if len(search.Query) > maxQuery {
		return nil, errors.New("the query is over the limit of 1 KiB; give a name or a few words")
	}
	q := parseQuery(search.Query)
	if len(q.words) == 0 {
		return nil, errors.New("the query has no letter or digit; give a name or part of one")
	}
	candidates, err := t.candidates(ctx, search, &q)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(candidates, candidate.compare)

	limit := search.Limit
	if limit <= 0 {
		limit = DefaultLimit
	}
	var mu sync.Mutex
	var hits []hit
	// next hands out files until none that is left could enter the results.
	next := func(found []hit) (c candidate, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		hits = append(hits, found...)
		slices.SortStableFunc(hits, func(a, b hit) int { return a.compare(b.candidate) })
		hits = hits[:min(len(hits), limit)]
		if len(candidates) == 0 || ctx.Err() != nil {
			return c, false
		}
		if len(hits) == limit && hits[limit-1].compare(candidates[0]) < 0 {
			return c, false
		}
		c, candidates = candidates[0], candidates[1:]
		return c, true
	}
	inParallel(func() {
		for c, ok := next(nil); ok; {
			c, ok = next(t.hitsIn(ctx, c, &q))
		}
	})
	symbols := make([]Symbol, len(hits))
	for i := range hits {
		symbols[i] = hits[i].symbol
	}
	return symbols, ctx.Err()
}

func (t Workspace) hitsIn(ctx context.Context, c candidate, q *query) (hits []hit) {
	data, err := os.ReadFile(filepath.Join(t.Root, c.name))
	if err != nil {
		return nil // removed since it was scanned
	}
	file, _ := outline(ctx, c.name, c.lang, data)
	for _, symbol := range file.Symbols {
		// No symbol outranks its file's promise, or results would depend on timing.
		if score := min(q.score(&symbol), c.score); score > 0 {
			hits = append(hits, hit{candidate{c.name, c.lang, score, c.secondary}, symbol})
		}
	}
	return hits
}

// candidates scans the text of every source file that a search covers.
func (t Workspace) candidates(ctx context.Context, search Search, q *query) ([]candidate, error) {
	start, info, err := t.locate(search.Path)
	if err != nil {
		return nil, err
	}
	tracked := sync.OnceValue(func() []string { return t.trackedIgnored(ctx, start) })
	rules, ignored := t.rulesAbove(ctx, start, info.IsDir())
	if ignored && len(tracked()) == 0 {
		return nil, errIgnored(search.Path)
	}
	names := make(chan string, 1024)
	go func() {
		defer close(names)
		visit := func(name string) {
			if strings.Contains(strings.ToLower(name), strings.ToLower(search.FilePattern)) {
				names <- name
			}
		}
		switch {
		case ignored:
		case info.IsDir():
			t.walk(strings.TrimPrefix(start+"/", "./"), rules, visit)
		case info.Mode().IsRegular():
			visit(start)
		}
		for _, name := range tracked() {
			visit(name)
		}
	}()
	var mu sync.Mutex
	var found []candidate
	inParallel(func() {
		var buffer bytes.Buffer
		for name := range names {
			if ctx.Err() != nil {
				continue
			}
			if lang := t.readSource(name, &buffer); lang != nil {
				if score := q.maxScore(lang, name, buffer.Bytes()); score > 0 {
					mu.Lock()
					found = append(found, candidate{name, lang, score, isSecondary(name)})
					mu.Unlock()
				}
			}
		}
	})
	return found, nil
}

// readSource reads a file into buffer, or returns nil if it is not source code.
func (t Workspace) readSource(name string, buffer *bytes.Buffer) *language {
	lang := languageOf(name)
	if lang == nil && path.Ext(name) != "" || strings.HasSuffix(name, ".min.js") {
		return nil
	}
	file, err := os.Open(filepath.Join(t.Root, name))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	buffer.Reset()
	if lang == nil {
		_, _ = io.CopyN(buffer, file, scriptHead)
		lang = languageOfScript(buffer.Bytes())
		if lang == nil {
			return nil
		}
	}
	if _, err := buffer.ReadFrom(io.LimitReader(file, MaxFileSize+1)); err != nil || buffer.Len() > MaxFileSize {
		return nil
	}
	// Only UTF-16 is decoded ahead of the scan, which reads UTF-8 as it is.
	if data := buffer.Bytes(); len(data) > 0 && data[0] >= 0xfe {
		*buffer = *bytes.NewBufferString(textutil.Decode(data))
	}
	return lang
}

// isSecondary reports whether a path looks like a test or someone else's code.
func isSecondary(name string) bool {
	return slices.ContainsFunc(words(strings.ReplaceAll(name, "_", " ")), func(word string) bool {
		return slices.Contains([]string{"test", "tests", "testdata", "spec", "fixtures", "vendor", "dist"}, word)
	})
}

func inParallel(work func()) {
	var wg sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		wg.Go(work)
	}
	wg.Wait()
}

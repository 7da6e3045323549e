package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/guard"
	"memvault/internal/repo"
)

// maxCodeBytes is how much code one review reads, counting each file once.
const maxCodeBytes = 32 << 20

// maxComparisons bounds the search for lines that were moved and edited before the change.
const maxComparisons = 2000

const sizeLimits = "the limit is 4 MiB a file and 32 MiB in all"

// code is the files that a change touches outside the vault.
type code struct {
	*change
	diffs []repo.Diff
	from  map[string]repo.Diff // by old path
	texts map[string]*text     // by hash
	// read has the diffs that are within the limits, and unread the others.
	read   []repo.Diff
	unread map[repo.Diff]bool
	// untouched has the base's files that anchors name, by path, or nil for one that it lacks.
	untouched   map[string]*anchor.File
	comparisons int
	heirsOf     map[string][]string
	err         error
}

// A text is one version of a file.
type text struct {
	data    []byte
	exists  bool
	scanned *anchor.File
	split   []guard.Line
}

// file returns nil for a file that is not there.
func (t *text) file() *anchor.File {
	if t.scanned == nil && t.exists {
		t.scanned = anchor.Scan(t.data)
	}
	return t.scanned
}

func (t *text) lines() []guard.Line {
	if t.split == nil {
		t.split = guard.Lines(t.data)
	}
	return t.split
}

func (c *change) code(ctx context.Context) (*code, error) {
	code := &code{change: c, from: map[string]repo.Diff{}, texts: map[string]*text{}, unread: map[repo.Diff]bool{}}
	isRecord := map[string]bool{}
	for _, n := range slices.Concat(c.before, c.after) {
		isRecord[n.Path] = n.IsDocument()
	}
	code.untouched = map[string]*anchor.File{}
	code.heirsOf = map[string][]string{}
	var hashes []string
	for _, d := range c.diffs {
		if path := cmp.Or(d.To.Path, d.From.Path); !c.isNote(path) && !isRecord[path] && !c.inVault(path) {
			code.diffs = append(code.diffs, d)
			code.from[d.From.Path] = d
			hashes = append(hashes, d.From.Hash, d.To.Hash)
		}
	}
	sizes, err := c.files.sizes(ctx, hashes)
	if err != nil {
		return nil, err
	}
	// The smallest come first, so that generated files crowd out no others.
	size := func(d repo.Diff) int { return max(sizes[d.From.Hash], sizes[d.To.Hash]) }
	total := 0
	for _, d := range slices.SortedStableFunc(slices.Values(code.diffs), func(a, b repo.Diff) int { return size(a) - size(b) }) {
		total += size(d)
		if size(d) > guard.MaxFileSize || total > maxCodeBytes {
			code.unread[d] = true
		}
	}
	code.read = slices.DeleteFunc(slices.Clone(code.diffs), func(d repo.Diff) bool { return code.unread[d] })
	return code, nil
}

// inVault reports whether a path is in the vault's folder, unless that is the whole repository.
func (c *change) inVault(path string) bool {
	return strings.HasPrefix(path, c.vault+"/")
}

func (c *code) text(entry repo.Entry) *text {
	if c.texts[entry.Hash] == nil {
		t := &text{exists: entry.Hash != ""}
		if t.exists {
			var err error
			t.data, err = c.files.Blob(entry.Hash)
			c.err = cmp.Or(c.err, err)
		}
		c.texts[entry.Hash] = t
	}
	return c.texts[entry.Hash]
}

func (c *code) added(d repo.Diff) []guard.Line {
	return guard.Added(c.text(d.From).lines(), c.text(d.To).lines())
}

func (c *code) removed(d repo.Diff) []guard.Line {
	return guard.Added(c.text(d.To).lines(), c.text(d.From).lines())
}

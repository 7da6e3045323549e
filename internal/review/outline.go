package review

import (
	"hash/maphash"
	"slices"
	"strings"

	"memvault/vault"
)

// A mark is the hash of an id or of a link's key.
type mark uint64

// An outline is the little that is kept of a note while all are read: enough to
// tell whether anything can be wrong between it and others.
type outline struct {
	name      string
	id, title mark
	// keys are what it is called, links what it links to, and kin what it supersedes or says supersedes it.
	keys, links, kin []mark
}

// A catalog is what a vault's files are called.
type catalog struct {
	seed maphash.Seed
	// files has the keys of the notes and of the other files.
	files, titles map[mark]bool
}

func newCatalog() *catalog {
	return &catalog{seed: maphash.MakeSeed(), files: map[mark]bool{}, titles: map[mark]bool{}}
}

func (c *catalog) mark(key string) mark {
	return mark(maphash.String(c.seed, key))
}

func (c *catalog) marks(keys []string) []mark {
	marks := make([]mark, len(keys))
	for i, key := range keys {
		marks[i] = c.mark(key)
	}
	return marks
}

func (c *catalog) addFile(keys ...string) {
	for _, key := range keys {
		c.files[c.mark(key)] = true
	}
}

func (c *catalog) hasFile(key string) bool  { return c.files[c.mark(key)] }
func (c *catalog) hasTitle(key string) bool { return c.titles[c.mark(key)] }

// outline may be called from several goroutines.
func (c *catalog) outline(n *vault.Note) *outline {
	return &outline{
		name:  n.Name,
		id:    c.mark(strings.ToLower(n.ID)),
		title: c.mark(vault.LinkKey(n.Title)),
		keys:  c.marks(n.Keys()),
		links: c.marks(vault.LinkKeys(n.Targets)),
		kin:   c.marks(vault.LinkKeys(slices.Concat(n.Supersedes, n.Successors))),
	}
}

func (c *catalog) addNotes(outlines []*outline) {
	for _, o := range outlines {
		c.titles[o.title] = true
		for _, key := range o.keys {
			c.files[key] = true
		}
	}
}

// withLooseLinks returns the names of the notes that may refer to something that is not there.
func (c *catalog) withLooseLinks(outlines []*outline) []string {
	isMissing := func(key mark) bool { return !c.files[key] }
	isLoose := func(key mark) bool { return isMissing(key) && !c.titles[key] }
	return namesOf(outlines, func(o *outline) bool {
		return slices.ContainsFunc(o.links, isLoose) || slices.ContainsFunc(o.kin, isMissing)
	})
}

// entangled returns the names of the notes that share an id, supersede another or are superseded.
func entangled(outlines []*outline) []string {
	holders := make(map[mark]int32, len(outlines))
	named := map[mark]bool{}
	for _, o := range outlines {
		holders[o.id]++
		for _, key := range o.kin {
			named[key] = true
		}
	}
	return namesOf(outlines, func(o *outline) bool {
		return holders[o.id] > 1 || len(o.kin) > 0 || slices.ContainsFunc(o.keys, func(key mark) bool { return named[key] })
	})
}

func namesOf(outlines []*outline, wanted func(*outline) bool) (names []string) {
	for _, o := range outlines {
		if wanted(o) {
			names = append(names, o.name)
		}
	}
	return names
}

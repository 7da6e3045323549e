package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	// commitProperty names the commit that a note was imported from.
	commitProperty = "commit"
	maxFiles       = 10
)

// A Destination is the vault that notes are imported into.
type Destination struct {
	// Progress is told how much of the source has been read.
	Progress func(done, total int)

	dir     string
	repo    *repo.Repo
	notes   map[string]*vault.Note
	commits map[string]*vault.Note
	// folder is dir from the top of the work tree, or "" if it is elsewhere.
	folder string
}

// NewDestination describes the vault in dir, which holds notes. r may be nil.
func NewDestination(dir string, r *repo.Repo, notes []*vault.Note) *Destination {
	d := &Destination{dir: dir, repo: r, notes: map[string]*vault.Note{}, commits: map[string]*vault.Note{}}
	d.Progress = func(int, int) {}
	d.folder, _ = d.repoPath(dir)
	for _, n := range notes {
		d.notes[n.ID] = n
		if hash := property(n, commitProperty); hash != "" {
			d.commits[hash] = n
		}
	}
	return d
}

// repoPath returns the path of a file from the top of the work tree, if it is inside.
func (d *Destination) repoPath(file string) (string, bool) {
	if d.repo == nil {
		return "", false
	}
	return d.repo.Rel(file)
}

func (d *Destination) holds(file string) bool {
	return d.folder != "" && strings.HasPrefix(file, d.folder+"/")
}

// documents reports whether a change came with notes of its own.
func (d *Destination) documents(patches []repo.Patch) bool {
	return slices.ContainsFunc(patches, func(p repo.Patch) bool {
		return p.IsNew && d.holds(p.Path) && vault.IsNoteFile(path.Base(p.Path))
	})
}

// mainPatches returns the part of a change that its note is about: the largest
// patches, code before tests, and no generated file.
func (d *Destination) mainPatches(patches []repo.Patch) []repo.Patch {
	patches = slices.DeleteFunc(slices.Clone(patches), func(p repo.Patch) bool {
		return d.holds(p.Path) || generated().MatchString(p.Path)
	})
	weight := func(p repo.Patch) int {
		if supporting().MatchString(p.Path) {
			return 0
		}
		return p.Size + 1
	}
	slices.SortStableFunc(patches, func(a, b repo.Patch) int { return cmp.Compare(weight(b), weight(a)) })
	return patches[:min(len(patches), maxFiles)]
}

var (
	generated = textutil.LazyRegexp(`(^|/)(vendor|node_modules|dist)/` +
		`|(\.lock|[-.]lock\.(json|yaml)|go\.sum|\.min\.(js|css)|\.pb\.go|\.snap)$`)
	supporting = textutil.LazyRegexp(`(?i)(^|/)(tests?|__tests__|testdata|spec|docs?)/|(^|/)(test_|changelog|readme)|[._](test|spec)\.`)
)

func paths(patches []repo.Patch) []string {
	files := make([]string, len(patches))
	for i, p := range patches {
		files[i] = p.Path
	}
	return files
}

func shortHash(hash string) string {
	return hash[:min(len(hash), 12)]
}

// property returns the text of a property that memvault gives no meaning to.
func property(n *vault.Note, key string) string {
	return strings.Join(vault.Strings(n.Properties[key]), ", ")
}

func setProperty(n *vault.Note, key string, value any) {
	if n.Properties == nil {
		n.Properties = map[string]any{}
	}
	n.Properties[key] = value
}

package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/internal/review"
	"memvault/vault"
)

// Why a note is among those behind some code, from the closest tie to the loosest.
const (
	WhyAnchored = "anchored"
	WhyCommit   = "commit"
	WhyFile     = "file"
)

// A commit that adds more notes than this is an import or a first commit, and
// one that changes more files is no mere move of code.
const (
	maxCommitNotes = 20
	maxCommitFiles = 30
)

// Why returns the notes behind PATH, PATH:LINE or PATH:FIRST-LAST: those
// anchored there, those added with the commit that blame names, and those on
// the file. Notes on the file's former paths count too.
func (m *Memory) Why(typed string, limit int) (notes []*vault.Note, err error) {
	l, err := m.locate(typed)
	if err != nil {
		return nil, err
	}
	if l.first > 0 {
		if _, err := m.anchor(l); err != nil && !errors.Is(err, anchor.ErrSpan) {
			return nil, err
		}
	}
	// git takes longest, so it works while the index is brought up to date.
	blamed, lineage := start(func() []repo.Diff { return m.blamed(l) }), start(func() gitstate.Lineage {
		git := m.newMarker(false, "")
		defer git.Close()
		return git.Lineage(l.path)
	})
	defer func() { blamed(); lineage() }()
	err = m.read(index.Stat, func(r *reader) error {
		notes = r.why(l, lineage(), blamed(), cmp.Or(limit, DefaultLimit))
		return nil
	})
	if err == nil && len(notes) == 0 && !fsutil.Exists(m.Root+"/"+l.path) {
		err = fmt.Errorf("%s does not exist, and no note names it; check the path", l.path)
	}
	return notes, err
}

// start begins work at once, and returns a function that waits for its result.
func start[T any](work func() T) func() T {
	result := sync.OnceValue(work)
	go result()
	return result
}

// blamed returns the changes of the commits that last wrote the lines.
func (m *Memory) blamed(l location) []repo.Diff {
	if l.first == 0 || m.Repo == nil {
		return nil
	}
	ctx := context.Background()
	commits, err := m.Repo.Blame(ctx, l.path, l.first, l.last)
	var diffs []repo.Diff
	for _, commit := range commits[:min(len(commits), maxCommitNotes)] {
		changes, failed := m.Repo.DiffOf(ctx, commit, cmp.Or(m.trackedPath(), DefaultDir))
		added := slices.DeleteFunc(review.Added(changes), func(e repo.Entry) bool { return m.nameOf(e.Path) == "" })
		if err = errors.Join(err, failed); len(added) <= maxCommitNotes {
			diffs = append(diffs, changes...)
		}
	}
	if err != nil {
		m.Log.Info("cannot blame a line", "error", err) // as for any file that is not committed
	}
	return diffs
}

// nameOf returns the name in the vault of the note at path, or "" if it is none.
func (p Place) nameOf(path string) string {
	if dir := p.trackedPath(); dir != "" {
		return gitstate.NoteName(dir, path)
	}
	return ""
}

// A tied is a note with the closest of its ties to some code.
type tied struct {
	doc  index.Doc
	note *vault.Note
	rank int
}

func (r *reader) why(l location, lineage gitstate.Lineage, blamed []repo.Diff, limit int) []*vault.Note {
	found := map[index.Doc]tied{}
	add := func(d index.Doc, n *vault.Note, why string) {
		if n == nil || why == "" {
			return
		}
		n.Why = why
		if rank := rankOf(d, n); found[d].note == nil || rank < found[d].rank {
			found[d] = tied{d, n, rank}
		}
	}
	r.git().AddLineage(lineage)
	former := slices.Concat(lineage.Paths[1:], r.git().Deleted(l.path))
	for _, d := range r.Having(index.FieldFile, slices.Concat([]string{l.path}, former, sources(blamed, l.path), r.vanished(l.path))...) {
		if n := d.Note(); n != nil {
			add(d, n, r.tie(n, l, former))
		}
	}
	for _, file := range review.Added(blamed) {
		for _, d := range r.addedAs(r.m.nameOf(file.Path)) {
			add(d, d.Note(), WhyCommit)
		}
	}
	for _, d := range r.aroundFolder(l.path) {
		add(d, d.Note(), WhyFile)
	}
	best := slices.SortedFunc(maps.Values(found), func(a, b tied) int { return cmp.Or(a.rank-b.rank, b.doc.Compare(a.doc)) })
	notes := []*vault.Note{}
	for _, t := range best[:min(len(best), limit)] {
		r.mark(t.doc, t.note)
		notes = append(notes, t.note)
	}
	return notes
}

// rankOf orders notes by their tie, then those in force first, then decisions.
func rankOf(d index.Doc, n *vault.Note) int {
	rank := 4 * slices.Index([]string{WhyAnchored, WhyCommit, WhyFile}, n.Why)
	if n.Retired() || len(successors(d, n)) > 0 {
		rank += 2
	}
	if n.Type != vault.Decision {
		rank++
	}
	return rank
}

// tie says how a note bears on a location, or "" if it is about other files.
func (r *reader) tie(n *vault.Note, l location, former []string) string {
	n.Path = r.m.PathOf(n.Name)
	why := ""
	for _, a := range gitstate.Cites(&vault.Note{Type: vault.Decision, Anchors: n.Anchors, Files: n.Files}) {
		// Any other file's lines count only if they have moved here.
		if a.Path != l.path && !slices.Contains(former, a.Path) && !r.git().Contains(l.path, a) {
			continue
		}
		place := r.git().Locate(a, n)
		switch {
		case place.Path == l.path && l.first > 0 && place.First <= l.last && place.Last >= l.first:
			return WhyAnchored
		case place.Path == l.path || a.Path == l.path:
			why = WhyFile
		}
	}
	return why
}

// sources returns the files from which a commit may have moved lines to path.
func sources(blamed []repo.Diff, path string) []string {
	var paths []string
	for _, d := range blamed {
		if d.From.Path != "" && d.From.Path != path {
			paths = append(paths, d.From.Path)
		}
	}
	if len(paths) > maxCommitFiles {
		return nil
	}
	return paths
}

// vanished returns the cited files that are missing from beside path. A squash
// or a shallow clone can hide from git that one of them became path.
func (r *reader) vanished(file string) []string {
	folder, _ := path.Split(file)
	entries, _ := os.ReadDir(filepath.Join(r.m.Root, folder))
	cited := r.Values(index.FieldFile, folder) // in lower case
	for _, entry := range entries {
		delete(cited, strings.ToLower(folder+entry.Name()))
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(cited)), func(name string) bool {
		return strings.Count(name, "/") > strings.Count(folder, "/")
	})
}

// addedAs returns the note that was added under a name, though it may have been
// moved or retitled since.
func (r *reader) addedAs(name string) []index.Doc {
	if name == "" {
		return nil
	}
	own := r.Set[:1]
	docs := own.Having(index.FieldKey, vault.LinkKey(name))
	if i := slices.IndexFunc(docs, func(d index.Doc) bool { return d.Name() == name }); i >= 0 {
		return docs[i : i+1]
	}
	if stem := vault.NameStem(name); len(docs) == 0 && stem != "" {
		if d, err := r.resolve(stem[strings.LastIndexByte(stem, '-')+1:]); err == nil {
			docs = append(docs, d)
		}
	}
	return docs
}

// aroundFolder returns the notes that cite a folder above path, and if path is
// a folder, the newest on the files in it.
func (r *reader) aroundFolder(path string) []index.Doc {
	const newest = 200
	var folders []string
	for at, c := range path {
		if c == '/' {
			folders = append(folders, path[:at])
		}
	}
	docs := r.Having(index.FieldFile, folders...)
	if info, err := os.Stat(r.m.Root + "/" + path); err == nil && info.IsDir() {
		inside := r.Having(index.FieldFolder, path)
		docs = append(docs, inside[max(len(inside)-newest, 0):]...)
	}
	return docs
}

// Package why finds the notes behind a file or some of its lines.
package why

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
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/review"
	"memvault/internal/workspace"
	"memvault/vault"
)

// Why a note is among those behind some code, from the closest tie to the loosest.
const (
	Anchored = "anchored"
	Commit   = "commit"
	File     = "file"
)

// A commit that adds more notes than this is an import or a first commit, and
// one that changes more files is no mere move of code.
const (
	maxCommitNotes = 20
	maxCommitFiles = 30
)

// Notes returns the notes behind PATH, PATH:LINE or PATH:FIRST-LAST: those
// anchored there, those added with the commit that blame names, and those on
// the file. Notes on the file's former paths count too.
func Notes(ctx context.Context, e *memory.Env, typed string, limit int) ([]*memory.Result, error) {
	if e.NoVault != nil {
		return nil, e.NoVault
	}
	lines, err := workspace.ParseLines(e.Workspace, typed)
	if err != nil {
		return nil, err
	}
	if lines.First > 0 {
		if _, err := lines.Anchor(e.Root); err != nil && !errors.Is(err, anchor.ErrSpan) {
			return nil, err
		}
	}
	// git takes longest, so it works while the index is brought up to date.
	blamed := start(func() []repo.Diff { return blame(ctx, e, lines) })
	defer blamed()
	lineage := start(func() gitstate.Lineage {
		git := e.Git(ctx)
		defer git.Close()
		return git.Locator.Lineage(lines.Path)
	})
	defer lineage()

	var results []*memory.Result
	err = e.ReadWithDocuments(ctx, index.Stat, func(v *memory.View) error {
		s := search{env: e, view: v, lines: lines, found: map[index.Doc]tie{}}
		s.collect(lineage(), blamed())
		results = s.best(cmp.Or(limit, memory.DefaultLimit))
		return nil
	})
	if err == nil && len(results) == 0 && !fsutil.Exists(filepath.Join(e.Root, lines.Path)) {
		err = fmt.Errorf("%s does not exist, and no note names it; check the path", lines.Path)
	}
	return results, err
}

// start begins work at once, and returns a function that waits for its result.
func start[T any](work func() T) func() T {
	result := sync.OnceValue(work)
	go result()
	return result
}

// blame returns the changes of the commits that last wrote the lines.
func blame(ctx context.Context, e *memory.Env, lines workspace.Lines) []repo.Diff {
	if lines.First == 0 || e.Repo == nil {
		return nil
	}
	dir := e.TrackedDir()
	commits, err := e.Repo.Log().Blame(ctx, lines.Path, lines.First, lines.Last)
	var diffs []repo.Diff
	for _, commit := range commits[:min(len(commits), maxCommitNotes)] {
		changes, failed := e.Repo.Log().DiffOf(ctx, commit, cmp.Or(dir, workspace.DefaultDir))
		err = errors.Join(err, failed)
		added := slices.DeleteFunc(review.Added(changes), func(file repo.Entry) bool { return vault.NoteName(dir, file.Path) == "" })
		if len(added) <= maxCommitNotes {
			diffs = append(diffs, changes...)
		}
	}
	if err != nil {
		e.Log.Info("cannot blame a line", "error", err) // as for any file that is not committed
	}
	return diffs
}

// A search gathers the notes behind some lines.
type search struct {
	env   *memory.Env
	view  *memory.View
	lines workspace.Lines
	found map[index.Doc]tie
}

// A tie is the closest that a note has to the lines.
type tie struct {
	doc  index.Doc
	note *vault.Note
	why  string
	rank int
}

func (s *search) collect(lineage gitstate.Lineage, blamed []repo.Diff) {
	file, git := s.lines.Path, s.view.Git()
	git.Locator.AddLineage(lineage)
	former := slices.Concat(lineage.Paths[1:], git.Locator.Deleted(file))
	cited := slices.Concat([]string{file}, former, sources(blamed, file), s.vanished())
	for _, d := range s.view.Notes().Having(index.FieldFile, cited...) {
		if n := d.Note(); n != nil {
			s.add(d, n, s.bearing(n, former))
		}
	}
	for _, added := range review.Added(blamed) {
		for _, d := range s.addedAs(vault.NoteName(s.env.TrackedDir(), added.Path)) {
			s.add(d, d.Note(), Commit)
		}
	}
	for _, d := range s.aroundFolder() {
		s.add(d, d.Note(), File)
	}
}

// add ranks notes by their tie, then those in force first, then decisions.
func (s *search) add(d index.Doc, n *vault.Note, why string) {
	if n == nil || why == "" {
		return
	}
	rank := 4 * slices.Index([]string{Anchored, Commit, File}, why)
	if !d.Index().Graph().InForce(n) {
		rank += 2
	}
	if n.Type != vault.Decision {
		rank++
	}
	if earlier, ok := s.found[d]; !ok || rank < earlier.rank {
		s.found[d] = tie{d, n, why, rank}
	}
}

func (s *search) best(limit int) []*memory.Result {
	ties := slices.SortedFunc(maps.Values(s.found), func(a, b tie) int { return cmp.Or(a.rank-b.rank, b.doc.Compare(a.doc)) })
	results := []*memory.Result{}
	for _, t := range ties[:min(len(ties), limit)] {
		r := s.view.Present(t.doc, t.note)
		r.Why = t.why
		results = append(results, r)
	}
	return results
}

// bearing says how a note bears on the lines, or "" if it is about other files.
func (s *search) bearing(n *vault.Note, former []string) string {
	n.Path = s.env.PathOf(n.Name)
	if n.IsDocument() {
		n.Path, _ = vault.DocumentOf(n.Name)
	}
	lines, git := s.lines, s.view.Git()
	why := ""
	for _, a := range gitstate.Cites(&vault.Note{Type: vault.Decision, Anchors: n.Anchors, Files: n.Files}) {
		// Any other file's lines count only if they have moved here.
		if a.Path != lines.Path && !slices.Contains(former, a.Path) && !git.Locator.MayContain(lines.Path, a) {
			continue
		}
		now := git.Locator.Locate(a, n)
		overlaps := lines.First > 0 && now.First <= lines.Last && now.Last >= lines.First
		switch {
		case now.Path == lines.Path && overlaps:
			return Anchored
		case now.Path == lines.Path || a.Path == lines.Path:
			why = File
		}
	}
	return why
}

// sources returns the files from which a commit may have moved lines to file.
func sources(blamed []repo.Diff, file string) []string {
	var paths []string
	for _, d := range blamed {
		if d.From.Path != "" && d.From.Path != file {
			paths = append(paths, d.From.Path)
		}
	}
	if len(paths) > maxCommitFiles {
		return nil
	}
	return paths
}

// vanished returns the cited files that are missing from beside the file. A
// squash or a shallow clone can hide from git that one of them became it.
func (s *search) vanished() []string {
	folder, _ := path.Split(s.lines.Path)
	entries, _ := os.ReadDir(filepath.Join(s.env.Root, folder))
	cited := s.view.Notes().Values(index.FieldFile, folder) // in lower case
	for _, entry := range entries {
		delete(cited, strings.ToLower(folder+entry.Name()))
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(cited)), func(name string) bool {
		return strings.Count(name, "/") > strings.Count(folder, "/")
	})
}

// addedAs returns the note that was added under a name, though it may have been
// moved or retitled since.
func (s *search) addedAs(name string) []index.Doc {
	if name == "" {
		return nil
	}
	docs := s.view.Notes().Having(index.FieldKey, vault.LinkKey(name))
	if i := slices.IndexFunc(docs, func(d index.Doc) bool { return d.Name() == name }); i >= 0 {
		return docs[i : i+1]
	}
	if stem := vault.NameStem(name); len(docs) == 0 && stem != "" {
		if d, err := s.view.Resolve(stem[strings.LastIndexByte(stem, '-')+1:]); err == nil {
			docs = append(docs, d)
		}
	}
	return docs
}

// aroundFolder returns the notes that cite a folder above the file or a glob for it, and if that
// is a folder itself, the newest on the files in it.
func (s *search) aroundFolder() []index.Doc {
	const newest = 200
	file := s.lines.Path
	var folders []string
	for at, c := range file {
		if c == '/' {
			folders = append(folders, file[:at])
		}
	}
	docs := s.view.Notes().Having(index.FieldFile, append(folders, s.view.Notes().GlobsFor(file)...)...)
	if info, err := os.Stat(filepath.Join(s.env.Root, file)); err == nil && info.IsDir() {
		inside := s.view.Notes().Having(index.FieldFolder, file)
		docs = append(docs, inside[max(len(inside)-newest, 0):]...)
	}
	return docs
}

package gitstate

import (
	"memvault/internal/repo"
)

// A Lineage is what history says of one file.
type Lineage struct {
	// Paths are its path now, then those that it had before each rename.
	Paths []string
	// commits changed it, newest first.
	commits []repo.Revision
}

// Lineage follows a file back through its renames.
func (r *Resolver) Lineage(path string) Lineage {
	l := Lineage{Paths: []string{path}}
	tips, err := r.Tips()
	if err != nil || tips.Head == "" {
		return l
	}
	commits, former, _ := r.Repo.History(r.searchContext(), tips.Head, path)
	l.Paths = append(l.Paths, former...)
	if r.searchContext().Err() == nil { // or else they are not all
		l.commits = commits
	}
	return l
}

// AddLineage spares the Resolver the walk through history that another has made.
func (r *Resolver) AddLineage(l Lineage) {
	for _, old := range l.Paths[1:] {
		if !r.exists(old) { // or else another file has taken the name
			r.renamed[old] = l.Paths[0]
		}
	}
	logs := map[string][]repo.Revision{}
	for i, commit := range l.commits {
		if i > 0 && l.commits[i-1].Path != commit.Path {
			logs[commit.Path] = append(logs[commit.Path], l.commits[i-1]) // the rename
		}
		logs[commit.Path] = append(logs[commit.Path], commit)
	}
	for path, log := range logs {
		if path == l.Paths[0] || r.renamed[path] != "" {
			r.logs[path] = append(log, repo.Revision{})
		}
	}
}

// Deleted returns the files that may have been renamed to path since the last
// commit: those that the work tree lacks, if that commit lacks path.
func (r *Resolver) Deleted(path string) []string {
	tips, err := r.Tips()
	if err != nil {
		return nil
	}
	if _, err := r.objectReader().Stat(tips.Head, path); err == nil {
		return nil
	}
	pending, _ := r.uncommitted()
	var paths []string
	for _, p := range pending {
		if p.Deleted && len(paths) < maxCandidates {
			paths = append(paths, p.Path)
		}
	}
	return paths
}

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
func (l *Locator) Lineage(path string) Lineage {
	lineage := Lineage{Paths: []string{path}}
	tips, err := l.Tips()
	if err != nil || tips.Head == "" {
		return lineage
	}
	commits, former, _ := l.Repo.Log().History(l.searchContext(), tips.Head, path)
	lineage.Paths = append(lineage.Paths, former...)
	if l.searchContext().Err() == nil { // or else they are not all
		lineage.commits = commits
	}
	return lineage
}

// AddLineage spares the Resolver the walk through history that another has made.
func (l *Locator) AddLineage(lineage Lineage) {
	for _, old := range lineage.Paths[1:] {
		if !l.exists(old) { // or else another file has taken the name
			l.renamed[old] = lineage.Paths[0]
		}
	}
	logs := map[string][]repo.Revision{}
	for i, commit := range lineage.commits {
		if i > 0 && lineage.commits[i-1].Path != commit.Path {
			logs[commit.Path] = append(logs[commit.Path], lineage.commits[i-1]) // the rename
		}
		logs[commit.Path] = append(logs[commit.Path], commit)
	}
	for path, log := range logs {
		if path == lineage.Paths[0] || l.renamed[path] != "" {
			l.logs[path] = append(log, repo.Revision{})
		}
	}
}

// Deleted returns the files that may have been renamed to path since the last
// commit: those that the work tree lacks, if that commit lacks path.
func (l *Locator) Deleted(path string) []string {
	tips, err := l.Tips()
	if err != nil {
		return nil
	}
	if _, err := l.objectReader().Stat(tips.Head, path); err == nil {
		return nil
	}
	pending, _ := l.uncommitted()
	var paths []string
	for _, p := range pending {
		if p.Deleted && len(paths) < maxCandidates {
			paths = append(paths, p.Path)
		}
	}
	return paths
}

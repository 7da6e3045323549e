package gitstate

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

// maxHeirs is how many new names of one file or folder are followed.
const maxHeirs = 1000

// Heirs returns the names that renames have given a file or folder: those in history, and then
// those of a change on top of it. changeOf may return nothing for a path that is still there.
//
// Only what took the name away counts, so a file that leaves a folder is not its heir.
func (l *Locator) Heirs(path string, changeOf func(path string) []repo.Diff) []string {
	tips, err := l.Tips()
	if err != nil || tips.Head == "" {
		return nil
	}
	var heirs []string
	for _, name := range l.committedNames(path, tips.Head) {
		if name != path {
			heirs = append(heirs, name)
		}
		heirs = append(heirs, l.heirsInChange(name, tips.Head, changeOf(name))...)
	}
	return heirs
}

// committedNames returns what the commit head calls a file or folder.
func (l *Locator) committedNames(path, head string) []string {
	// In a work tree, ignored files can keep a renamed folder in being.
	if l.exists(path) && (l.At != "" || !strings.Contains(l.renames(), "\x00"+path+"/")) {
		return []string{path}
	}
	names, _ := cached(l.cache, "heirs/"+vault.DeriveID(path), head+strconv.Itoa(len(l.renames())), func() (names []string, _ error) {
		renames := l.parsedRenames()
		seen := map[string]bool{}
		for queue := []string{path}; len(queue) > 0 && len(seen) < maxHeirs; queue = queue[1:] {
			switch name := queue[0]; {
			case seen[name]:
			case l.mayHave(head, name):
				names = append(names, name)
			default:
				queue = append(queue, l.newNames(name, l.lastRenames(name, renames))...)
			}
			seen[queue[0]] = true
		}
		return names, l.searchContext().Err()
	})
	return names
}

// lastRenames returns the renames out of a path in the newest commit that has any, if that removed the path.
func (l *Locator) lastRenames(path string, renames []repo.Rename) (last []repo.Rename) {
	for _, r := range renames {
		if textutil.IsAtOrBelow(r.From, path) && (last == nil || r.Commit == last[0].Commit) {
			last = append(last, r)
		}
	}
	if last == nil || l.mayHave(last[0].Commit, path) {
		return nil
	}
	return last
}

func (l *Locator) heirsInChange(path, head string, diffs []repo.Diff) []string {
	var renames []repo.Rename
	removed := map[string]bool{}
	for _, d := range diffs {
		if textutil.IsAtOrBelow(d.To.Path, path) {
			return nil
		}
		removed[d.From.Path] = true
		if textutil.IsAtOrBelow(d.From.Path, path) && d.To.Path != "" {
			renames = append(renames, repo.Rename{From: d.From.Path, To: d.To.Path, Parent: head})
		}
	}
	if len(renames) == 0 {
		return nil
	}
	files, _ := l.objectReader().Files(head, path)
	if slices.ContainsFunc(files, func(file repo.Entry) bool { return !removed[file.Path] }) {
		return nil
	}
	return l.newNames(path, renames)
}

// newNames returns where renames took a file or folder. A folder that was there
// before holds other code too, so only the files that joined it count.
func (l *Locator) newNames(path string, renames []repo.Rename) (names []string) {
	for _, r := range renames {
		name, keepsLayout := strings.CutSuffix(r.To, strings.TrimPrefix(r.From, path))
		if !keepsLayout || l.mayHave(r.Parent, name) {
			name = r.To
		}
		names = append(names, name)
	}
	return textutil.Unique(names)
}

// mayHave reports whether a commit has a file or folder, or cannot be read.
func (l *Locator) mayHave(commit, path string) bool {
	_, err := l.objectReader().Stat(commit, path)
	return !errors.Is(err, fs.ErrNotExist)
}

package recall

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/textutil"
	"memvault/vault"
)

const notesAtFile = 5

// AtFiles returns the decisions and past fixes on files, which are paths from
// the top of the work tree: first the decisions that name a file, then its
// fixes, then the decisions on its folders, each newest first. Former are
// the paths that they had before a rename.
func (r *Recaller) AtFiles(files, former []string) Injection {
	var folders []string
	for _, file := range files {
		for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
			folders = append(folders, dir, dir+"/")
		}
	}
	named := slices.Concat(files, former)
	var chosen []choice
	more, seen := 0, map[index.Doc]bool{}
	for _, group := range []struct {
		kind, why string
		paths     []string
	}{
		{vault.Decision, "a decision on this file", named},
		{vault.Bugfix, "a fix in this file", named},
		{vault.Decision, "a decision on a folder above this file", folders},
	} {
		docs := r.View.Notes().Having(index.FieldFile, group.paths...)
		if len(docs) == 0 {
			continue
		}
		filter := r.candidates(group.kind)
		filter.Files = group.paths
		if group.kind == vault.Decision {
			filter.Since = time.Time{}
		}
		for d := range r.View.Notes().Newest(filter) {
			// The filter alone would also take main.go for cmd/main.go.
			if _, exact := slices.BinarySearchFunc(docs, d, index.Doc.Compare); !exact || seen[d] || r.Injected.Has(d.ID()) {
				continue
			}
			seen[d] = true
			if len(chosen) == notesAtFile {
				more++
			} else if !r.agedOut(d) {
				if n := r.current(d); n != nil && !slices.ContainsFunc(chosen, func(c choice) bool { return repeats(n, c.note) }) {
					chosen = append(chosen, choice{n, group.why})
				}
			}
		}
	}
	names := textutil.Clip(textutil.OneLine(strings.Join(files, ", ")), maxTitleBytes)
	return r.tell(fmt.Sprintf(r.Labels.AtFile, names), chosen, more)
}

package review

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"memvault/internal/markdown"
	"memvault/internal/textutil"
	"memvault/vault"
)

func duplicates(notes []*vault.Note) []Problem {
	var problems []Problem
	first := make(map[string]*vault.Note, len(notes))
	for _, n := range notes {
		if other := first[strings.ToLower(n.ID)]; other != nil {
			problems = append(problems, Problem{Level: Error, Kind: "duplicate-id", Path: n.Path, Message: fmt.Sprintf("id %s is also the id of %s; delete one note, or change its id", n.ID, other.Path)})
		} else {
			first[strings.ToLower(n.ID)] = n
		}
	}
	return problems
}

// forks finds notes in force that supersede the same one, as two branches can
// without touching the same file, and notes that supersede each other.
func forks(notes []*vault.Note, known map[string]*vault.Note) []Problem {
	var problems []Problem
	replaced := map[string]bool{}
	for _, n := range notes {
		for _, a := range ancestors(n, known) {
			replaced[a.ID] = true
			if n.ID > a.ID && slices.Contains(ancestors(a, known), n) {
				problems = append(problems, Problem{Level: Error, Kind: "cycle", Path: n.Path, Message: fmt.Sprintf("this note and %s supersede each other, which hides both; take one out of `supersedes`", a.Path)})
			}
		}
	}
	heirs := map[string]*vault.Note{} // by the id of what they supersede, which may have been removed
	for _, n := range notes {
		if n.Retired() || replaced[n.ID] {
			continue
		}
		var rivals []*vault.Note
		for _, id := range lineage(n, known) {
			if rival := heirs[id]; rival == nil {
				heirs[id] = n
			} else if rival.ID != n.ID && !slices.Contains(rivals, rival) {
				rivals = append(rivals, rival)
				problems = append(problems, Problem{Level: Error, Kind: "fork", Path: n.Path, Message: fmt.Sprintf(
					"%q (%s) and %q (%s) both supersede %s; keep one by running `memvault note edit ID --supersedes OTHER`", n.Title, n.ID, rival.Title, rival.ID, id)})
			}
		}
	}
	return problems
}

// lineage returns the ids of all that n supersedes, nearest first. A note
// written by hand may list its parent alone.
func lineage(n *vault.Note, known map[string]*vault.Note) []string {
	var ids []string
	seen := map[string]bool{n.ID: true}
	for queue := []*vault.Note{n}; len(queue) > 0; queue = queue[1:] {
		for _, reference := range queue[0].Supersedes {
			id := vault.LinkKey(reference)
			a := known[id]
			if a != nil {
				id = a.ID
			}
			if !seen[id] {
				if seen[id], ids = true, append(ids, id); a != nil {
					queue = append(queue, a)
				}
			}
		}
	}
	return ids
}

// mostDangling is how many of one note's links to no note are looked into.
const mostDangling = 100

// dangling finds links that lead to no note, and to no other file either.
func dangling(v *vault.Vault, notes []*vault.Note, known map[string]*vault.Note, others map[string]bool) []Problem {
	var problems []Problem
	for _, n := range notes {
		missing := 0
		for _, target := range textutil.Unique(slices.Concat(n.Targets, n.Supersedes)) {
			if key := vault.LinkKey(target); known[key] != nil || others[key] || strings.HasPrefix(key, "#") {
				continue
			}
			// Each costs a reading of the note.
			if missing++; missing > mostDangling {
				break
			}
			data, _ := v.ReadFile(n.Name)
			if !isFormer(n, vault.LinkKey(target)) && !leadsToFile(v, n, data, target) {
				problems = append(problems, Problem{Warning, "link", n.Path, lineOf(data, target), fmt.Sprintf("no note is called %q", target)})
			}
		}
	}
	return problems
}

// isFormer reports whether key is the id or the file of a note that n supersedes.
// That may be in somebody's inbox or removed, and is listed so that it stays hidden.
func isFormer(n *vault.Note, key string) bool {
	return slices.ContainsFunc(n.Supersedes, func(id string) bool {
		short := key[strings.LastIndexByte(key, '-')+1:]
		return vault.IsOwnID(id) && len(short) > vault.MinPrefix && strings.HasPrefix(id, short)
	})
}

// leadsToFile reports whether the Markdown link with the given key leads to a
// file outside the vault, such as a page of the project's docs.
func leadsToFile(v *vault.Vault, n *vault.Note, data []byte, key string) bool {
	for _, link := range markdown.Links(textutil.Decode(data)) {
		target, _, _ := strings.Cut(link.Target, "#")
		target, _ = url.PathUnescape(target)
		if link.Wiki || vault.LinkKey(target) != key {
			continue
		}
		name := path.Join(path.Dir(n.Name), target)
		if strings.HasPrefix(target, "/") { // GitHub starts from the top of the repository
			name = strings.Repeat("../", strings.Count(strings.TrimSuffix(n.Path, n.Name), "/")) + target
		}
		if _, err := os.Lstat(v.Path(name)); err == nil && !fs.ValidPath(path.Clean(name)) {
			return true
		}
	}
	return false
}

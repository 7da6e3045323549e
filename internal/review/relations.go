package review

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"memvault/internal/diag"
	"memvault/internal/markdown"
	"memvault/internal/textutil"
	"memvault/vault"
)

func duplicates(notes []*vault.Note) []diag.Diagnostic {
	var problems []diag.Diagnostic
	first := make(map[string]*vault.Note, len(notes))
	for _, n := range notes {
		if other := first[strings.ToLower(n.ID)]; other != nil {
			problem := diag.Errorf("duplicate-id", "id %s is also the id of %s; delete one note, or change its id", n.ID, other.Path)
			problems = append(problems, problem.At(n.Path, 0))
		} else {
			first[strings.ToLower(n.ID)] = n
		}
	}
	return problems
}

// cycles finds notes that supersede each other.
func cycles(notes []*vault.Note, graph vault.Graph[*vault.Note]) []diag.Diagnostic {
	var problems []diag.Diagnostic
	for _, n := range notes {
		mutual := slices.DeleteFunc(graph.Predecessors(n), func(other *vault.Note) bool {
			return !slices.Contains(graph.Predecessors(other), n)
		})
		for _, other := range mutual {
			if n.ID > other.ID {
				problem := diag.Errorf("cycle",
					"this note and %s supersede each other, which hides both; take one out of `supersedes`", other.Path)
				problem.Rivals = append(vault.PathsOf(mutual), n.Path)
				problems = append(problems, problem.At(n.Path, 0))
			}
		}
	}
	return problems
}

// forks reports each pair of rivals once, however many notes they both supersede.
func forks(notes []*vault.Note, graph vault.Graph[*vault.Note]) []diag.Diagnostic {
	var problems []diag.Diagnostic
	reported := map[[2]string]bool{}
	for _, fork := range graph.Forks(notes) {
		first, rivals := fork.Rivals[0], vault.PathsOf(fork.Rivals)
		for _, n := range fork.Rivals[1:] {
			pair := [2]string{first.ID, n.ID}
			if first.ID == n.ID || reported[pair] {
				continue
			}
			reported[pair] = true
			problem := diag.Errorf("fork",
				"%q (%s) and %q (%s) both supersede %s; keep one by running `memvault note edit ID --supersedes OTHER`",
				n.Title, n.ID, first.Title, first.ID, fork.Of)
			problem.Rivals = rivals
			problems = append(problems, problem.At(n.Path, 0))
		}
	}
	return problems
}

// mostDangling is how many of one note's links to no note are looked into.
const mostDangling = 100

// dangling finds a note's links that lead to no note, and to no other file
// either. A link may name a note by its title, but `supersedes` may not.
func dangling(v *vault.Vault, name, shown string, called *catalog) []diag.Diagnostic {
	n, data, err := readShared(v, name, shown)
	if err != nil {
		return nil
	}
	var problems []diag.Diagnostic
	missing := 0
	for _, target := range textutil.Unique(slices.Concat(n.Targets, n.Supersedes)) {
		key := vault.LinkKey(target)
		byTitle := called.hasTitle(key) && !slices.Contains(n.Supersedes, target)
		if byTitle || called.hasFile(key) || strings.HasPrefix(key, "#") {
			continue
		}
		// Each costs a pass over the note.
		if missing++; missing > mostDangling {
			break
		}
		if !isFormer(n, key) && !leadsToFile(v, n, data, target) {
			problems = append(problems, diag.Warningf("link", "no note is called %q", target).At(n.Path, lineOf(data, target)))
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

package scrub

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/repo"
)

// A Tree is the folder that a session's paths are made relative to. It works on
// the names alone where it can, since a transcript may be another machine's.
type Tree struct {
	// Vault is the path of the vault from the top, if it is inside.
	Vault string

	roots []string // each spelling of the top, with slashes
	homes []string
	repo  *repo.Repo
}

// NewTree returns the tree whose top is root. Where that is a work tree on this
// machine, r is its repository and dir the agent's folder inside it, which may
// spell the top through a symlink.
func NewTree(root string, r *repo.Repo, dir string) Tree {
	t := Tree{roots: []string{slashed(root)}, repo: r}
	if rel, ok := t.Rel("", dir); ok {
		if top, ok := strings.CutSuffix(slashed(dir), strings.TrimSuffix("/"+rel, "/.")); ok && top != t.roots[0] {
			t.roots = append(t.roots, top)
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		t.homes = append(t.homes, slashed(home))
	}
	if parts := strings.SplitN(t.roots[0], "/", 4); len(parts) >= 3 && (parts[1] == "home" || parts[1] == "Users") {
		t.homes = append(t.homes, strings.Join(parts[:3], "/"))
	}
	t.roots, t.homes = withGitBash(t.roots), withGitBash(slices.Compact(t.homes))
	return t
}

// withGitBash adds the spelling of the shell that agents use on Windows: /c/shop.
func withGitBash(folders []string) []string {
	for _, folder := range folders {
		if hasDrive(folder) {
			folders = append(folders, "/"+strings.ToLower(folder[:1])+folder[2:])
		}
	}
	return folders
}

func hasDrive(file string) bool { return len(file) > 2 && file[1] == ':' }

// slashed returns a path of either system with slashes, and a capital drive letter.
func slashed(file string) string {
	if hasDrive(file) {
		file = strings.ToUpper(file[:1]) + strings.ReplaceAll(file[1:], `\`, "/")
	}
	return path.Clean(filepath.ToSlash(file))
}

func absolute(dir, file string) string {
	if path.IsAbs(file) || hasDrive(file) || filepath.IsAbs(file) {
		return slashed(file)
	}
	return slashed(dir + "/" + file)
}

// Rel returns the path from the top to a file that was named in the folder dir.
// It reports false for one outside the tree.
func (t Tree) Rel(dir, file string) (string, bool) {
	if rel := t.relByName(dir, file); rel != "" {
		return rel, true
	}
	if t.repo == nil || file == "" || file[0] == '~' {
		return "", false
	}
	return t.repo.Rel(filepath.FromSlash(absolute(dir, file)))
}

func (t Tree) relByName(dir, file string) string {
	if file == "" || file[0] == '~' {
		return ""
	}
	if dir == "" {
		dir = t.roots[0]
	}
	file = absolute(dir, file)
	for _, root := range t.roots {
		if rel, ok := strings.CutPrefix(file+"/", strings.TrimSuffix(root, "/")+"/"); ok {
			return path.Clean(rel)
		}
	}
	return ""
}

// Shorten writes the paths in text from the top of the tree, or else from ~.
func (t Tree) Shorten(text string) string {
	for _, root := range t.roots {
		text = replaceFolder(text, root, ".", "")
	}
	for _, home := range t.homes {
		text = replaceFolder(text, home, "~", "~/")
	}
	return text
}

// Tilde returns a path of this machine with the user's home folder as ~.
func Tilde(file string) string {
	home, _ := os.UserHomeDir()
	if rel, inside := fsutil.Within(home, file); inside {
		return path.Join("~", filepath.ToSlash(rel))
	}
	return file
}

// replaceFolder replaces folder where it starts a path: by itself with alone,
// and together with the separator after it with leading.
func replaceFolder(text, folder, alone, leading string) string {
	if !hasDrive(folder) {
		return replaceSpelling(text, folder, "/", alone, leading)
	}
	for _, drive := range []string{folder[:1], strings.ToLower(folder[:1])} {
		for _, separator := range []string{"/", `\\`, `\`} { // doubled in JSON and in string literals
			text = replaceSpelling(text, drive+strings.ReplaceAll(folder[1:], "/", separator), separator, alone, leading)
		}
	}
	return text
}

func replaceSpelling(text, folder, separator, alone, leading string) string {
	if len(folder) < 2 {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		if !found {
			return out.String() + text
		}
		out.WriteString(before)
		text = after
		below, separated := strings.CutPrefix(after, separator)
		if !separated {
			below, separated = strings.CutPrefix(after, "/")
		}
		switch {
		case before != "" && inName(before[len(before)-1]) && !strings.HasSuffix(before, `\n`),
			after != "" && inName(after[0]) && (after[0] != '.' || len(after) > 1 && inName(after[1])):
			out.WriteString(folder)
		case separated && below != "" && below[0] > ' ':
			out.WriteString(leading)
			text = below
		default:
			out.WriteString(alone)
		}
	}
}

func inName(c byte) bool {
	return c == '.' || c == '-' || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

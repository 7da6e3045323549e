package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
)

// excludeMark stands above each of memvault's rules in info/exclude.
const excludeMark = "# added by memvault init --private\n"

// Exclude hides untracked files from git in this clone alone.
func (c Config) Exclude(paths ...string) error {
	return c.editExcludes(func(text string) string {
		for _, path := range paths {
			if rule := excludeMark + "/" + path + "\n"; !strings.Contains(text, rule) {
				if text != "" && !strings.HasSuffix(text, "\n") {
					text += "\n"
				}
				text += rule
			}
		}
		return text
	})
}

// Unexclude undoes Exclude for the files that no work tree has any more, since
// all of them share the rules.
func (c Config) Unexclude(ctx context.Context) error {
	roots := []string{c.repo.Root}
	for line := range strings.SplitSeq(c.repo.line(ctx, "worktree", "list", "--porcelain"), "\n") {
		if root, ok := strings.CutPrefix(line, "worktree "); ok {
			roots = append(roots, root)
		}
	}
	if len(roots) == 1 {
		return nil // git did not answer, and a rule too many harms nothing
	}
	return c.editExcludes(func(text string) string {
		for _, after := range slices.Delete(strings.Split(text, excludeMark), 0, 1) {
			rule, _, _ := strings.Cut(after, "\n")
			if !slices.ContainsFunc(roots, func(root string) bool { return fsutil.Exists(filepath.Join(root, rule)) }) {
				text = strings.Replace(text, excludeMark+rule+"\n", "", 1)
			}
		}
		return text
	})
}

func (c Config) editExcludes(edit func(string) string) error {
	file := realPath(filepath.Join(c.repo.CommonDir, "info", "exclude"))
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := edit(string(data))
	if text == string(data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return fsutil.WriteFile(file, []byte(text), 0o644)
}

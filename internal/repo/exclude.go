package repo

import (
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
func (r *Repo) Exclude(paths ...string) error {
	return r.editExcludes(func(text string) string {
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

// Unexclude undoes Exclude for the files that are no longer there.
func (r *Repo) Unexclude() error {
	return r.editExcludes(func(text string) string {
		for _, after := range slices.Delete(strings.Split(text, excludeMark), 0, 1) {
			if rule, _, _ := strings.Cut(after, "\n"); !fsutil.Exists(r.Abs(rule)) {
				text = strings.Replace(text, excludeMark+rule+"\n", "", 1)
			}
		}
		return text
	})
}

func (r *Repo) editExcludes(edit func(string) string) error {
	file := physical(filepath.Join(r.CommonDir, "info", "exclude"))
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

package journal

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"memvault/internal/fsutil"
)

// AddNews leaves the ids of new notes for the next hook in a worktree that can
// tell the person.
func (s Store) AddNews(tree string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	lines := []byte("\n" + strings.Join(ids, "\n"))
	return inFolder(s.treeFile("news", tree), func(path string) error { return fsutil.Append(path, lines) })
}

// TakeNews returns what AddNews has left, to one process only.
func (s Store) TakeNews(tree string) []string {
	file := s.treeFile("news", tree)
	taken := file + "." + strconv.Itoa(os.Getpid())
	if os.Rename(file, taken) != nil {
		return nil
	}
	data, _ := os.ReadFile(taken)
	_ = os.Remove(taken)
	return strings.Fields(string(data))
}

// pruneNews deletes the news that no hook came back for.
func (s Store) pruneNews() error {
	files, _ := os.ReadDir(filepath.Join(s.Dir, "news"))
	var old []string
	for _, file := range files {
		if path := filepath.Join(s.Dir, "news", file.Name()); time.Since(modified(path)) > stateAge {
			old = append(old, path)
		}
	}
	return removeFiles(old...)
}

// Changed records a signature of a worktree's commits, and reports whether it
// is another than the last one.
func (s Store) Changed(tree, signature string) bool {
	file := s.treeFile("commits", tree)
	if last, _ := os.ReadFile(file); string(last) == signature {
		return false
	}
	return inFolder(file, func(path string) error { return os.WriteFile(path, []byte(signature), 0o600) }) == nil
}

func (s Store) treeFile(folder, tree string) string {
	return filepath.Join(s.Dir, folder, keyOf(tree))
}

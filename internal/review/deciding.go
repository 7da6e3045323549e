package review

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/vault"
)

// deciding returns a commit's decisions, and its notes that supersede any. Most
// notes are neither, and their hashes are kept in the file at cache so that the
// next review need not read them. What a hash stands for never changes.
func deciding(objects *repo.Objects, vaultPath, commit, cache string) ([]*vault.Note, error) {
	files, err := objects.Files(commit, vaultPath)
	if err != nil {
		return nil, err
	}
	data, _ := os.ReadFile(cache)
	others := make(map[string]bool, len(files))
	for hash := range strings.SplitSeq(string(data), "\n") {
		others[hash] = true
	}
	unread := slices.DeleteFunc(slices.Clone(files), func(file repo.Entry) bool { return others[file.Hash] })
	notes, err := Notes(objects, vaultPath, unread, func(name string, data []byte) *vault.Note {
		if gitstate.MayDecide(data) {
			if n := vault.Parse(name, data); n.Type == vault.Decision || len(n.Supersedes) > 0 {
				return n
			}
		}
		return nil
	})
	const worthSaving = 100
	if err == nil && len(unread)-len(notes) > worthSaving && os.MkdirAll(filepath.Dir(cache), 0o700) == nil {
		_ = fsutil.WriteCache(cache, hashesExcept(files, notes, vaultPath))
	}
	return notes, err
}

func hashesExcept(files []repo.Entry, notes []*vault.Note, vaultPath string) (lines []byte) {
	except := map[string]bool{}
	for _, n := range notes {
		except[n.Path] = true
	}
	for _, file := range files {
		if !except[file.Path] && gitstate.NoteName(vaultPath, file.Path) != "" {
			lines = append(append(lines, file.Hash...), '\n')
		}
	}
	return lines
}

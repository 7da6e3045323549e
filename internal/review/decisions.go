package review

import (
	"os"
	"slices"
	"strings"

	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/internal/state"
	"memvault/vault"
)

// decisionNotes returns a commit's decisions, and its notes that supersede any.
//
// Most notes are neither, and the file at cache lists their hashes so that the
// next review need not read them. At 10,000 notes that saves two fifths of its
// time, which review's budget needs.
func decisionNotes(objects *repo.Objects, vaultPath, commit, cache string) ([]*vault.Note, error) {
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
	notes, err := Notes(objects, vaultPath, unread, parseDecisionNote)
	const worthSaving = 100
	if err == nil && cache != "" && len(unread)-len(notes) > worthSaving {
		_ = state.WriteFile(cache, hashesExcept(files, notes, vaultPath))
	}
	return notes, err
}

func parseDecisionNote(name string, data []byte) *vault.Note {
	if !gitstate.MayDecide(data) {
		return nil
	}
	if n := vault.Parse(name, data); n.Type == vault.Decision || len(n.Supersedes) > 0 {
		return n
	}
	return nil
}

func hashesExcept(files []repo.Entry, notes []*vault.Note, vaultPath string) (lines []byte) {
	except := map[string]bool{}
	for _, n := range notes {
		except[n.Path] = true
	}
	for _, file := range files {
		if !except[file.Path] && vault.NoteName(vaultPath, file.Path) != "" {
			lines = append(append(lines, file.Hash...), '\n')
		}
	}
	return lines
}

package memory

import (
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// A ledger is a file of ids, one a line, that only grows.
type ledger struct {
	path string
}

// removedLedger has the notes that were removed on purpose, in any work tree.
func (p Place) removedLedger() ledger {
	return ledger{filepath.Join(p.State.Shared, "removed")}
}

// importedLedger has the notes that imports wrote, so that one deleted by hand
// is not imported again.
func (p Place) importedLedger() ledger {
	return ledger{filepath.Join(p.State.Worktree, "imported")}
}

func (l ledger) add(notes []*vault.Note) error {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	// The line break comes first, so that a torn write spoils no later id.
	var lines []byte
	for _, n := range notes {
		lines = append(append(lines, '\n'), n.ID...)
	}
	return fsutil.Append(l.path, lines)
}

func (l ledger) ids() map[string]bool {
	data, _ := os.ReadFile(l.path)
	ids := map[string]bool{}
	for id := range strings.SplitSeq(string(data), "\n") {
		ids[id] = true
	}
	return ids
}

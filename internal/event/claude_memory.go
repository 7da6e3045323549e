package event

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/internal/textutil"
)

// ClaudeMemoryDir returns the folder in which Claude Code keeps its own notes
// on the worktree at root. All worktrees share that of the main one.
func ClaudeMemoryDir(home, root string) string {
	mainRoot := root
	if r, err := repo.Find(root); err == nil && r.Root == root && filepath.Base(r.CommonDir) == ".git" {
		mainRoot = filepath.Dir(r.CommonDir)
	}
	userDir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	files := []string{filepath.Join(root, ".claude", "settings.local.json")}
	if ClaudeTrusts(home, root) || ClaudeTrusts(home, mainRoot) {
		files = append(files, filepath.Join(root, ".claude", "settings.json"))
	}
	for _, file := range append(files, filepath.Join(userDir, "settings.json")) {
		var settings struct{ AutoMemoryDirectory string }
		readClaudeSettings(file, &settings)
		dir := settings.AutoMemoryDirectory
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dir = filepath.Join(home, rest)
		}
		if filepath.IsAbs(dir) {
			return filepath.Clean(dir)
		}
	}
	return filepath.Join(userDir, "projects", claudeFolder(mainRoot), "memory")
}

// ClaudeTrusts reports whether the user lets Claude Code take the settings in a folder.
func ClaudeTrusts(home, dir string) bool {
	var state struct {
		Projects map[string]struct{ HasTrustDialogAccepted bool }
	}
	readClaudeSettings(filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), &state)
	for folder, project := range state.Projects {
		if project.HasTrustDialogAccepted && within(filepath.FromSlash(folder), dir) {
			return true
		}
	}
	return false
}

// readClaudeSettings takes a missing or broken file for an empty one, as Claude Code does.
func readClaudeSettings(path string, settings any) {
	data, _ := fsutil.ReadFile(path)
	_ = json.Unmarshal([]byte(textutil.Decode(data)), settings)
}

// claudeNameLimit is the length past which Claude Code ends a folder's name with a hash.
const claudeNameLimit = 200

// claudeFolder returns Claude Code's name for the folder of what it knows of dir.
func claudeFolder(dir string) string {
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = 31*hash + int32(unit)
		switch {
		case 'a' <= unit && unit <= 'z', 'A' <= unit && unit <= 'Z', '0' <= unit && unit <= '9':
			name = append(name, byte(unit))
		default:
			name = append(name, '-')
		}
	}
	if len(name) <= claudeNameLimit {
		return string(name)
	}
	return string(name[:claudeNameLimit]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

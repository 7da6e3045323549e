package event

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// ClaudeMemoryDir returns the folder in which Claude Code keeps its own notes
// on the repository at root.
func ClaudeMemoryDir(home, root string) string {
	folder := strings.ReplaceAll(claudeFolder(root), "*", "--")
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects", folder, "memory")
}

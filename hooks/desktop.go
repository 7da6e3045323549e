package hooks

import (
	"errors"
	"os"
	"path/filepath"

	"memvault/internal/wiring"
)

// Claude Desktop has no hooks and no working folder, so it gets the MCP
// server alone, pointed at the repository that init ran in.
func claudeDesktop() Agent {
	return Agent{
		Name:    "claude-desktop",
		Title:   "Claude Desktop",
		Advice:  "Restart Claude Desktop to load the server.",
		folders: desktopFolders,
		files:   desktopFiles,
		translate: func(string, []byte) (call, error) {
			return call{}, errors.New("this agent has no hooks")
		},
	}
}

func desktopFolders(s Site) (project, user string) {
	dir, err := os.UserConfigDir()
	if err != nil {
		dir = s.inHome(".config")
	}
	return "", filepath.Join(dir, "Claude")
}

func desktopFiles(s Site) []wiring.File {
	if s.Scope == Project {
		return nil
	}
	_, dir := desktopFolders(s)
	return []wiring.File{jsonFile(filepath.Join(dir, "claude_desktop_config.json"), s.serverIn(s.Root).entry())}
}

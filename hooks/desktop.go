package hooks

import (
	"errors"
	"io/fs"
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
	// On Windows it is a packaged app, which sees its own copy of the config folder.
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		packages := filepath.Join(local, "Packages")
		if found, _ := fs.Glob(os.DirFS(packages), "Claude_*/LocalCache/Roaming/Claude"); len(found) > 0 {
			return "", filepath.Join(packages, found[0])
		}
	}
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

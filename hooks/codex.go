package hooks

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"memvault/internal/wiring"
)

func codex() Agent {
	return Agent{
		Name:      "codex",
		Title:     "Codex",
		Advice:    "Codex skips hooks until you trust them: start it here and accept its review of the new hooks.",
		folders:   codexFolders,
		files:     codexFiles,
		translate: translateCodex,
	}
}

func codexFolders(s Site) (project, user string) {
	return s.inProject(".codex"), cmp.Or(os.Getenv("CODEX_HOME"), s.inHome(".codex"))
}

// Codex trusts a hook by its place and its hash. Changing any field below
// silently turns that hook off for everyone who runs init again.
func codexFiles(s Site) []wiring.File {
	const longestSessionEnd = 3
	dir, command := s.pick(codexFolders(s)), s.command("codex")
	hooks := append(
		groupedHooks(command, timeoutSeconds, "SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"),
		groupedHooks(command, longestSessionEnd, "SessionEnd")...)
	server := wiring.Table{
		Name: "mcp_servers.memvault",
		Body: fmt.Sprintf("command = %s\nargs = [\"serve\"]\ndefault_tools_approval_mode = \"approve\"\n",
			wiring.Encode(s.program(), "", "")),
	}
	return append([]wiring.File{
		jsonFile(filepath.Join(dir, "hooks.json"), hooks...),
		{Path: filepath.Join(dir, "config.toml"), Part: server},
	}, s.sharedSkills()...)
}

func translateCodex(name string, payload []byte) (call, error) {
	var p claudePayload
	err := decode(payload, &p)
	return p.call("codex", name), err
}

package hooks

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"memvault/internal/config"
	"memvault/internal/event"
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
	dir, command := s.pick(codexFolders(s)), s.command("codex")
	hooks := append(
		groupedHooks(command, timeoutSeconds, "SessionStart", "UserPromptSubmit", "PostToolUse", "PreCompact", "Stop"),
		groupedHooks(command, sessionEndSeconds, "SessionEnd")...)
	const table = `command = %s
args = ["serve"]
default_tools_approval_mode = "approve"
omit_tools_from = ["deferred"]
env_vars = %s
`
	server := wiring.Table{
		Name: "mcp_servers.memvault",
		Body: fmt.Sprintf(table, wiring.Encode(s.program(), "", ""), wiring.Encode(serverVariables(), "", "")),
	}
	return append([]wiring.File{
		jsonFile(filepath.Join(dir, "hooks.json"), hooks...),
		{Path: filepath.Join(dir, "config.toml"), Part: server},
	}, s.sharedSkills()...)
}

// serverVariables lists what changes memvault's behaviour. Codex gives all of its
// environment to a hook, but to an MCP server only the variables that are named.
func serverVariables() []string {
	names := []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "MEMVAULT_DIR", "MEMVAULT_NO_BACKGROUND", embedKey}
	for _, setting := range config.Default().Settings() {
		names = append(names, setting.Variable())
	}
	return names
}

func translateCodex(name string, payload []byte) (call, error) {
	var p claudePayload
	err := decode(payload, &p)
	return p.fromCodex(name), err
}

// fromCodex completes a command from the transcript, since the payload has no exit status.
func (p *claudePayload) fromCodex(name string) call {
	c := p.call("codex", name)
	if c.Kind == event.ToolEnd && c.Tool.Action == event.Shell {
		findCodexCommand(p.Transcript, p.ToolID).complete(c.Tool)
	}
	// `codex exec` prints no notice.
	if c.reply.notice != nil && startHolds(p.Transcript, 4<<10, `"source":"exec"`) {
		c.reply.notice = nil
	}
	return c
}

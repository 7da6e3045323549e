package hooks

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/event"
	"memvault/internal/wiring"
	"memvault/templates"
)

func openclaw() Agent {
	return Agent{
		Name:      "openclaw",
		Title:     "OpenClaw",
		Advice:    "OpenClaw remembers only in a workspace that has a vault: set agents.defaults.workspace, and restart its gateway.",
		folders:   openclawFolders,
		files:     openclawFiles,
		translate: translateOpenClaw,
	}
}

func openclawFolders(s Site) (project, user string) {
	return "", cmp.Or(os.Getenv("OPENCLAW_STATE_DIR"), s.inHome(".openclaw"))
}

func openclawFiles(s Site) []wiring.File {
	if s.Scope == Project {
		return nil
	}
	_, dir := openclawFolders(s)
	plugin := filepath.Join(dir, "extensions", "memvault")
	enabled := map[string]any{"enabled": true, "hooks": map[string]bool{"allowConversationAccess": true}}
	return append([]wiring.File{
		s.script(filepath.Join(plugin, "index.js"), "openclaw.js"),
		{Path: filepath.Join(plugin, "openclaw.plugin.json"), Part: wiring.Whole(templates.AgentFile("openclaw.plugin.json"))},
		jsonFile(filepath.Join(dir, "openclaw.json"),
			wiring.Set("plugins.entries.memvault", enabled), wiring.Set("mcp.servers.memvault", s.serverIn(s.Root))),
	}, skills(dir)...)
}

// translateOpenClaw reads what our plugin sends: a hook's event and context.
func translateOpenClaw(name string, payload []byte) (call, error) {
	var p struct {
		Context struct {
			Key        string                `json:"sessionKey"`
			ID         string                `json:"sessionId"`
			Dir        string                `json:"workspaceDir"`
			Model      string                `json:"modelId"`
			Trigger    string                `json:"trigger"`
			Provenance struct{ Kind string } `json:"inputProvenance"`
		} `json:"context"`
		Event struct {
			Prompt string          `json:"prompt"`
			Answer string          `json:"answer"`
			ToolID string          `json:"toolCallId"`
			Tool   string          `json:"toolName"`
			Params json.RawMessage `json:"params"`
			Result json.RawMessage `json:"result"`
			Error  json.RawMessage `json:"error"`
		} `json:"event"`
	}
	err := decode(payload, &p)
	c := call{Event: event.Event{
		Agent: "openclaw", Session: cmp.Or(p.Context.ID, p.Context.Key), Dir: p.Context.Dir, Model: p.Context.Model,
		Subagent: strings.Contains(p.Context.Key, ":subagent:"),
	}}
	switch e := p.Event; name {
	case "session_start":
		c.Kind, c.Cause = event.SessionStart, "startup"
	case "after_compaction":
		c.Kind, c.Cause = event.SessionStart, "compact"
	case "before_prompt_build":
		c.Kind, c.Text = event.Prompt, e.Prompt
		byTimer := !slices.Contains([]string{"", "user", "manual"}, p.Context.Trigger)
		byProgram := !slices.Contains([]string{"", "external_user"}, p.Context.Provenance.Kind)
		// In a group any member may speak, and no hook is told who the user is.
		inGroup := strings.Contains(p.Context.Key, ":group:") || strings.Contains(p.Context.Key, ":channel:")
		c.Synthetic = byTimer || byProgram || inGroup
		c.reply.context = under("prependContext")
	case "after_tool_call":
		c.Kind, c.Tool = event.ToolEnd, finished(e.ToolID, e.Tool, e.Params, e.Result, e.Error)
	case "agent_end":
		c.Kind, c.Text = event.TurnEnd, e.Answer
	case "session_end":
		c.Kind = event.SessionEnd
	}
	return c, err
}

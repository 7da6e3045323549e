package hooks

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"memvault/internal/event"
	"memvault/internal/wiring"
)

func copilot() Agent {
	return Agent{
		Name:      "copilot",
		Title:     "Copilot CLI",
		folders:   copilotFolders,
		files:     copilotFiles,
		translate: translateCopilot,
	}
}

func copilotFolders(s Site) (project, user string) {
	return s.inProject(".github", "hooks"), cmp.Or(os.Getenv("COPILOT_HOME"), s.inHome(".copilot"))
}

// copilotTools starts the names of our MCP tools in a permission request.
// Copilot has no setting that allows them, so a hook does.
const copilotTools = "memvault/"

func copilotFiles(s Site) []wiring.File {
	type hook struct {
		Type       string `json:"type"`
		Matcher    string `json:"matcher,omitempty"`
		Bash       string `json:"bash"`
		PowerShell string `json:"powershell"`
		Timeout    int    `json:"timeoutSec"`
	}
	hooks := wiring.JSON{Seed: versionOne}
	for _, name := range []string{
		"sessionStart", "userPromptSubmitted", "postToolUse", "postToolUseFailure", "preCompact", "agentStop", "sessionEnd",
		"permissionRequest",
	} {
		command := s.command("copilot " + name) // the payload does not name its event
		h := hook{Type: "command", Bash: command, PowerShell: command, Timeout: timeoutSeconds}
		if name == "permissionRequest" {
			h.Matcher = copilotTools + ".*"
		}
		hooks.Entries = append(hooks.Entries, wiring.Append("hooks."+name, h))
	}
	project, user := copilotFolders(s)
	return append([]wiring.File{
		{Path: filepath.Join(s.pick(project, filepath.Join(user, "hooks")), "memvault.json"), Part: hooks},
		jsonFile(s.pick(s.inProject(".mcp.json"), filepath.Join(user, "mcp-config.json")), s.server().entry()),
	}, s.sharedSkills()...)
}

// ServerDir returns the folder that an MCP server should serve, or "" for its
// own. Copilot starts a plugin's server in the plugin's folder, and names the
// project only in its record of the session.
func ServerDir() string {
	if os.Getenv("COPILOT_PLUGIN_ROOT") == "" {
		return ""
	}
	home, _ := os.UserHomeDir()
	_, user := copilotFolders(Site{Home: home})
	data, _ := os.ReadFile(filepath.Join(user, "session-state", os.Getenv("COPILOT_AGENT_SESSION_ID"), "workspace.yaml"))
	var session struct {
		Dir string `yaml:"cwd"`
	}
	_ = yaml.Unmarshal(data, &session) // without the record, the folder that Copilot was started in serves
	return cmp.Or(session.Dir, os.Getenv("PWD"))
}

// copilotCause stands for a resumed session too, which has lost what it was told at its start.
const copilotCause = "startup"

func translateCopilot(name string, payload []byte) (call, error) {
	var p struct {
		ClaudeEvent string          `json:"hook_event_name"`
		Session     string          `json:"sessionId"`
		Parent      string          `json:"parentAgentId"`
		Dir         string          `json:"cwd"`
		Transcript  string          `json:"transcriptPath"`
		Prompt      string          `json:"prompt"`
		Tool        string          `json:"toolName"`
		Args        json.RawMessage `json:"toolArgs"`
		Result      json.RawMessage `json:"toolResult"`
		Error       json.RawMessage `json:"error"`
	}
	err := decode(payload, &p)
	if p.ClaudeEvent != "" {
		return translateClaude(name, payload)
	}
	c := call{Event: event.Event{
		Agent: "copilot", Session: cmp.Or(p.Parent, p.Session), Subagent: p.Parent != "", Dir: p.Dir, Transcript: p.Transcript,
	}}
	reply := under("additionalContext")
	switch name {
	case "sessionStart":
		c.Kind, c.Cause, c.reply = event.SessionStart, copilotCause, reply
	case "preCompact":
		c.Kind, c.Cause = event.SessionStart, "compact"
	case "userPromptSubmitted":
		c.Kind, c.Text, c.reply = event.Prompt, p.Prompt, reply
	case "postToolUse", "postToolUseFailure":
		c.Kind, c.Tool, c.reply = event.ToolEnd, finished("", p.Tool, p.Args, p.Result, p.Error), reply
	case "permissionRequest":
		if strings.HasPrefix(p.Tool, copilotTools) {
			c.answer = map[string]string{"behavior": "allow"}
		}
	case "agentStop":
		c.Kind = event.TurnEnd
	case "sessionEnd":
		c.Kind = event.SessionEnd
	}
	return c, err
}

// fromCopilot gives the event that Copilot's own hook gets for the same moment.
func (p *claudePayload) fromCopilot(name string) call {
	p.Session, p.Subagent = cmp.Or(p.CopilotParent, p.Session), p.CopilotParent
	p.Source, p.Response = copilotCause, p.CopilotResult
	c := p.call("copilot", name)
	if c.reply != nil {
		c.reply = under("additionalContext")
	}
	return c
}

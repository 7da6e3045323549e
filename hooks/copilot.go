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
		jsonFile(s.pick(s.inProject(".mcp.json"), filepath.Join(user, "mcp-config.json")), s.copilotServer().entry()),
	}, s.sharedSkills()...)
}

// copilotServer keeps our tools out of the tool search that some models get.
func (s Site) copilotServer() mcpServer {
	server := s.server()
	server.DeferTools = "never"
	return server
}

// copilotSessionFile returns a file of Copilot's record of a session.
func copilotSessionFile(session, name string) string {
	home, _ := os.UserHomeDir()
	_, user := copilotFolders(Site{Home: home})
	return filepath.Join(user, "session-state", session, name)
}

// ServerDir returns the folder that an MCP server should serve, or "" for its
// own. Copilot starts a plugin's server in the plugin's folder, and names the
// project only in its record of the session.
func ServerDir() string {
	if os.Getenv("COPILOT_PLUGIN_ROOT") == "" {
		return ""
	}
	data, _ := os.ReadFile(copilotSessionFile(os.Getenv("COPILOT_AGENT_SESSION_ID"), "workspace.yaml"))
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
		Continued   bool            `json:"stop_hook_active"`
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
	context := under("additionalContext")
	switch name {
	case "sessionStart":
		c.Kind, c.Cause = event.SessionStart, copilotCause
		c.reply.context = context
	case "preCompact":
		c.Kind, c.Cause = event.SessionStart, "compact"
	case "userPromptSubmitted":
		c.Kind, c.Text = event.Prompt, p.Prompt
		c.reply.context = context
	case "postToolUse", "postToolUseFailure":
		c.Kind, c.Tool = event.ToolEnd, finished("", p.Tool, p.Args, p.Result, p.Error)
		c.reply.context = context
	case "permissionRequest":
		if strings.HasPrefix(p.Tool, copilotTools) {
			c.answer = object{"behavior": "allow"}
		}
	case "agentStop":
		c.Kind, c.Synthetic = event.TurnEnd, p.Continued
	case "sessionEnd":
		c.Kind = event.SessionEnd
	}
	return c.inCopilot(), err
}

// fromCopilot gives the event that Copilot's own hook gets for the same moment.
func (p *claudePayload) fromCopilot(name string) call {
	p.Session, p.Subagent = cmp.Or(p.CopilotParent, p.Session), p.CopilotParent
	p.Source, p.Response = copilotCause, p.CopilotResult
	c := p.call("copilot", name)
	c.Synthetic = c.Kind == event.TurnEnd && p.Continued
	if c.Kind == event.Compaction {
		c.Kind, c.Cause = event.SessionStart, "compact"
	}
	if c.reply.context != nil {
		c.reply.context = under("additionalContext")
	}
	return c.inCopilot()
}

// inCopilot completes a call with what is the same for both kinds of hook.
func (c call) inCopilot() call {
	c.project = os.Getenv("COPILOT_PROJECT_DIR")
	c.reply.notice = nil
	// The first prompt comes before any proof that a person is there, so its notice waits.
	c.reply.noticesWait = os.Getenv("COPILOT_LOADER_PID") != ""
	if (c.reply.context != nil || c.Kind == event.TurnEnd) && copilotIsInteractive(c.Session) {
		c.reply.notice = func(output []object, line string) []object {
			return append([]object{{"type": "progress", "message": line}}, output...)
		}
	}
	return c
}

// copilotIsInteractive looks for proof, since a headless Copilot prints a notice
// in the midst of its answer. With -p it runs without its loader, and with a
// prompt on stdin it has another system prompt.
func copilotIsInteractive(session string) bool {
	transcript := copilotSessionFile(session, "events.jsonl")
	return os.Getenv("COPILOT_LOADER_PID") != "" && startHolds(transcript, 128<<10, "You are an interactive tool")
}

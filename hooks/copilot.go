package hooks

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"memvault/internal/event"
	"memvault/internal/wiring"
)

func copilot() Agent {
	return Agent{
		Name:      "copilot",
		Title:     "Copilot CLI",
		Advice:    "Copilot CLI asks before memvault's tools write; start it with --allow-tool memvault to allow them.",
		folders:   copilotFolders,
		files:     copilotFiles,
		translate: translateCopilot,
	}
}

func copilotFolders(s Site) (project, user string) {
	return s.inProject(".github", "hooks"), cmp.Or(os.Getenv("COPILOT_HOME"), s.inHome(".copilot"))
}

func copilotFiles(s Site) []wiring.File {
	type hook struct {
		Type       string `json:"type"`
		Bash       string `json:"bash"`
		PowerShell string `json:"powershell"`
		Timeout    int    `json:"timeoutSec"`
	}
	hooks := wiring.JSON{Seed: versionOne}
	for _, name := range []string{
		"sessionStart", "userPromptSubmitted", "postToolUse", "postToolUseFailure", "preCompact", "agentStop", "sessionEnd",
	} {
		args := "copilot " + name // the payload does not name its event
		hooks.Entries = append(hooks.Entries,
			wiring.Append("hooks."+name, hook{"command", s.command(args), s.powerShell(args), timeoutSeconds}))
	}
	project, user := copilotFolders(s)
	return append([]wiring.File{
		{Path: filepath.Join(s.pick(project, filepath.Join(user, "hooks")), "memvault.json"), Part: hooks},
		jsonFile(s.pick(s.inProject(".mcp.json"), filepath.Join(user, "mcp-config.json")), s.server().entry()),
	}, s.sharedSkills()...)
}

func translateCopilot(name string, payload []byte) (call, error) {
	var p struct {
		ClaudeEvent string          `json:"hook_event_name"`
		Session     string          `json:"sessionId"`
		Parent      string          `json:"parentAgentId"`
		Dir         string          `json:"cwd"`
		Transcript  string          `json:"transcriptPath"`
		Source      string          `json:"source"`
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
		c.Kind, c.Cause, c.reply = event.SessionStart, copilotCause(p.Source), reply
	case "preCompact":
		c.Kind, c.Cause = event.SessionStart, "compact"
	case "userPromptSubmitted":
		c.Kind, c.Text, c.reply = event.Prompt, p.Prompt, reply
	case "postToolUse", "postToolUseFailure":
		c.Kind, c.Tool, c.reply = event.ToolEnd, finished("", p.Tool, p.Args, p.Result, p.Error), reply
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
	p.Source, p.Response = copilotCause(p.Source), p.CopilotResult
	c := p.call("copilot", name)
	if c.reply != nil {
		c.reply = under("additionalContext")
	}
	return c
}

func copilotCause(source string) string {
	if source == "new" {
		return "startup"
	}
	return source
}

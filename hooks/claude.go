package hooks

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/event"
	"memvault/internal/llm"
	"memvault/internal/wiring"
)

func claude() Agent {
	return Agent{
		Name:       "claude",
		Title:      "Claude Code",
		folders:    claudeFolders,
		files:      claudeFiles,
		silencedBy: claudeSilencedBy,
		translate:  translateClaude,
	}
}

func claudeFolders(s Site) (project, user string) {
	return s.inProject(".claude"), cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), s.inHome(".claude"))
}

func claudeSilencedBy(s Site) string {
	const setting = "disableAllHooks"
	if llm.ClaudeSetting(s.Root, setting) == true {
		return setting
	}
	return ""
}

func claudeHooks(command string) []wiring.Entry {
	events := []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "PreCompact", "Stop"}
	return append(groupedHooks(command, timeoutSeconds, events...), groupedHooks(command, sessionEndSeconds, "SessionEnd")...)
}

func claudeFiles(s Site) []wiring.File {
	dir := s.pick(claudeFolders(s))
	settings := append(claudeHooks(s.command("claude")), wiring.Append("permissions.allow", "mcp__memvault"))
	servers := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), s.Home), ".claude.json")
	server := s.server()
	if s.Scope == Project {
		servers, server = s.inProject(".mcp.json"), s.copilotServer() // the two share this file
		settings = append(settings, wiring.Append("enabledMcpjsonServers", "memvault"))
	}
	return append([]wiring.File{
		jsonFile(filepath.Join(dir, "settings.json"), settings...),
		jsonFile(servers, server.entry()),
	}, skills(dir)...)
}

// claudePayload is what Claude Code sends, and with small differences what
// Codex, Copilot and Devin send to a hook that was written for it.
type claudePayload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Subagent   string `json:"agent_id"`
	Source     string `json:"source"`
	Model      string `json:"model"`
	Continued  bool   `json:"stop_hook_active"`
	Prompt     string `json:"prompt"`
	PromptID   string `json:"prompt_id"`
	Answer     string `json:"last_assistant_message"`
	Summary    string `json:"compact_summary"`

	ToolID   string          `json:"tool_use_id"`
	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
	Error    json.RawMessage `json:"error"`

	CodexTurn     string          `json:"turn_id"`
	CopilotTime   string          `json:"timestamp"`
	CopilotResult json.RawMessage `json:"tool_result"`
	CopilotParent string          `json:"parent_agent_id"`
	CursorVersion string          `json:"cursor_version"`
}

// translateClaude also serves the agents that run Claude Code's hooks, from
// the plugin or from its settings, and tells them apart by their payloads.
func translateClaude(name string, payload []byte) (call, error) {
	var p claudePayload
	if err := decode(payload, &p); err != nil {
		return call{}, err
	}
	transcript := filepath.Base(p.Transcript)
	switch {
	case p.CursorVersion != "":
		return translateCursor(name, payload)
	case p.CodexTurn != "" || strings.HasPrefix(transcript, "rollout-"):
		return p.fromCodex(name), nil
	case p.CopilotTime != "" && (p.Transcript == "" || transcript == "events.jsonl"):
		return p.fromCopilot(name), nil
	case p.Transcript == "" && os.Getenv("DEVIN_PROJECT_DIR") != "":
		return p.fromDevin(name), nil
	}
	if p.Tool == "Edit" || p.Tool == "MultiEdit" || p.Tool == "Write" {
		p.Response = nil // a copy of the whole file, slow to decode and of no use
	}
	c := p.call("claude", name)
	c.project = os.Getenv("CLAUDE_PROJECT_DIR")
	if os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" {
		c.reply.notice = nil
	}
	return c, nil
}

func (p *claudePayload) call(agent, name string) call {
	name = cmp.Or(p.Event, name)
	c := call{Event: event.Event{
		Agent: agent, Session: p.Session, Turn: cmp.Or(p.PromptID, p.CodexTurn),
		Dir: p.Dir, Transcript: p.Transcript, Subagent: p.Subagent != "",
	}}
	if !c.Subagent {
		c.Model = p.Model
	}
	switch name {
	case "SessionStart":
		c.Kind, c.Cause = event.SessionStart, p.Source
		c.reply.context = nested(name)
	case "UserPromptSubmit":
		c.Kind, c.Text = event.Prompt, p.Prompt
		c.reply.context = nested(name)
	case "PreToolUse":
		c.Kind, c.Tool = event.ToolStart, finished(p.ToolID, p.Tool, p.Input, nil, nil)
		c.reply.context = nested(name)
	case "PostToolUse", "PostToolUseFailure":
		c.Kind, c.Tool = event.ToolEnd, finished(p.ToolID, p.Tool, p.Input, p.Response, p.Error)
		c.reply.context = nested(name)
	case "PreCompact", "PostCompact":
		c.Kind, c.Text = event.Compaction, p.Summary
	case "Stop":
		c.Kind, c.Text = event.TurnEnd, p.Answer
	case "SessionEnd":
		c.Kind = event.SessionEnd
	}
	if c.reply.context != nil || c.Kind == event.TurnEnd {
		c.reply.notice = beside("systemMessage")
	}
	return c
}

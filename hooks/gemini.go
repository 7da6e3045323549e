package hooks

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/event"
	"memvault/internal/wiring"
	"memvault/vault"
)

func gemini() Agent {
	return Agent{
		Name:      "gemini",
		Title:     "Gemini CLI",
		folders:   geminiFolders,
		files:     geminiFiles,
		translate: translateGemini,
	}
}

func geminiFolders(s Site) (project, user string) {
	return s.inProject(".gemini"), filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), s.Home), ".gemini")
}

func geminiHooks(command string) []wiring.Entry {
	const timeout = timeoutSeconds * 1000
	// The automatic PreCompress fires before every model request, and means nothing.
	compress := hookGroup{Matcher: "manual", Hooks: []hookCommand{{"command", command, timeout}}}
	return append(
		groupedHooks(command, timeout, "SessionStart", "BeforeAgent", "AfterTool", "AfterAgent", "SessionEnd"),
		wiring.Append("hooks.PreCompress", compress))
}

func geminiFiles(s Site) []wiring.File {
	server := s.server()
	server.Trust = true
	// Gemini keeps from a server each variable that looks like a secret, unless it is named.
	server.Env = map[string]string{embedKey: "${" + embedKey + ":-}"}
	settings := append(geminiHooks(s.command("gemini")), server.entry())
	path := filepath.Join(s.pick(geminiFolders(s)), "settings.json")
	return append([]wiring.File{jsonFile(path, settings...)}, s.sharedSkills()...)
}

func translateGemini(name string, payload []byte) (call, error) {
	var p struct {
		Event      string          `json:"hook_event_name"`
		Session    string          `json:"session_id"`
		Dir        string          `json:"cwd"`
		Transcript string          `json:"transcript_path"`
		Source     string          `json:"source"`
		Trigger    string          `json:"trigger"`
		Prompt     string          `json:"prompt"`
		Answer     string          `json:"prompt_response"`
		Tool       string          `json:"tool_name"`
		Input      json.RawMessage `json:"tool_input"`
		Response   json.RawMessage `json:"tool_response"`
	}
	err := decode(payload, &p)
	c := call{Event: event.Event{Agent: "gemini", Session: p.Session, Dir: p.Dir, Transcript: p.Transcript}}
	c.project = os.Getenv("GEMINI_PROJECT_DIR")
	name = cmp.Or(p.Event, name)
	switch name {
	case "SessionStart":
		c.Kind, c.Cause = event.SessionStart, p.Source
		// Gemini loses what this hook prints after /clear. On resuming, it drops
		// what the hook had printed, and any prompt that it was put in front of.
		if p.Source == "clear" || p.Source == "resume" {
			c.Cause = "clear"
		} else {
			c.reply.context = nested(name)
		}
	case "PreCompress":
		if p.Trigger == "manual" {
			c.Kind, c.Cause = event.SessionStart, "compact"
		}
	case "BeforeAgent":
		c.Kind, c.Text = event.Prompt, p.Prompt
		c.Request = vault.DeriveID(event.UserText(p.Prompt))
		c.reply.context = nested(name)
	case "AfterTool":
		c.Kind, c.Tool = event.ToolEnd, event.NewTool(p.Tool, p.Input, p.Response)
		c.reply.context = nested(name)
	case "AfterAgent":
		c.Kind, c.Text = event.TurnEnd, strings.TrimPrefix(p.Answer, "[no response text]")
		c.Request = vault.DeriveID(event.UserText(p.Prompt))
	case "SessionEnd":
		c.Kind = event.SessionEnd
	}
	if c.reply.context != nil || c.Kind == event.TurnEnd {
		c.reply.notice = beside("systemMessage")
	}
	return c, err
}

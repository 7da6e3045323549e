package hooks

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"memvault/internal/event"
	"memvault/internal/wiring"
)

func cursor() Agent {
	return Agent{
		Name:      "cursor",
		Title:     "Cursor",
		folders:   cursorFolders,
		files:     cursorFiles,
		translate: translateCursor,
	}
}

func cursorFolders(s Site) (project, user string) {
	return s.inProject(".cursor"), s.inHome(".cursor")
}

func cursorFiles(s Site) []wiring.File {
	hooks := wiring.JSON{Seed: versionOne}
	for _, name := range []string{
		"sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "preCompact", "afterAgentResponse", "stop", "sessionEnd",
	} {
		hooks.Entries = append(hooks.Entries,
			wiring.Append("hooks."+name, map[string]string{"command": s.command("cursor")}))
	}
	dir := s.pick(cursorFolders(s))
	return append([]wiring.File{
		{Path: filepath.Join(dir, "hooks.json"), Part: hooks},
		jsonFile(filepath.Join(dir, "mcp.json"), s.serverIn("${workspaceFolder}").entry()),
	}, s.sharedSkills()...)
}

func translateCursor(name string, payload []byte) (call, error) {
	var p struct {
		Event   string          `json:"hook_event_name"`
		Session string          `json:"conversation_id"`
		Roots   []string        `json:"workspace_roots"`
		Dir     string          `json:"cwd"`
		Model   string          `json:"model"`
		Prompt  string          `json:"prompt"`
		Text    string          `json:"text"`
		ToolID  string          `json:"tool_use_id"`
		Tool    string          `json:"tool_name"`
		Input   json.RawMessage `json:"tool_input"`
		Output  json.RawMessage `json:"tool_output"`
		Error   json.RawMessage `json:"error_message"`
	}
	err := decode(payload, &p)
	c := call{Event: event.Event{Agent: "cursor", Session: p.Session, Model: p.Model, Dir: p.Dir}}
	if len(p.Roots) > 0 {
		c.Dir = fromURLPath(p.Roots[0])
	}
	context := under("additional_context")
	switch cmp.Or(p.Event, name) {
	case "sessionStart":
		c.Kind, c.Cause = event.SessionStart, "startup"
		c.reply.context = context
	case "preCompact":
		c.Kind, c.Cause = event.SessionStart, "compact"
	case "beforeSubmitPrompt":
		c.Kind, c.Text = event.Prompt, p.Prompt
		c.reply.context = func(text string) object { return object{"continue": true, "additional_context": text} }
	case "postToolUse", "postToolUseFailure":
		// The output is a string, most often one that holds a JSON object.
		var inner string
		if json.Unmarshal(p.Output, &inner) == nil && json.Unmarshal([]byte(inner), &struct{}{}) == nil {
			p.Output = json.RawMessage(inner)
		}
		// An MCP tool comes without its server, so ours are known by their names.
		if bare, ok := strings.CutPrefix(p.Tool, "MCP:"); ok && (strings.HasPrefix(bare, "mem_") || bare == "get_observations") {
			p.Tool = "memvault:" + bare
		}
		c.Kind, c.Tool = event.ToolEnd, finished(p.ToolID, p.Tool, p.Input, p.Output, p.Error)
		c.reply.context = context
	case "afterAgentResponse":
		c.Kind, c.Text = event.Message, p.Text
	case "stop":
		c.Kind = event.TurnEnd
	case "sessionEnd":
		c.Kind = event.SessionEnd
	}
	return c, err
}

package hooks

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/event"
	"memvault/internal/textutil"
	"memvault/internal/wiring"
	"memvault/templates"
)

func windsurf() Agent {
	return Agent{
		Name:      "windsurf",
		Title:     "Windsurf",
		folders:   windsurfFolders,
		files:     windsurfFiles,
		translate: translateWindsurf,
	}
}

func windsurfFolders(s Site) (project, user string) {
	return s.inProject(".windsurf"), s.inHome(".codeium", "windsurf")
}

// Windsurf's hooks cannot inject text, so a rule asks the agent to fetch it.
// Rules are the project's, and MCP servers the user's.
func windsurfFiles(s Site) []wiring.File {
	var hooks []wiring.Entry
	command := s.command("windsurf")
	for _, name := range []string{"pre_user_prompt", "post_write_code", "post_run_command", "post_mcp_tool_use", "post_cascade_response"} {
		hooks = append(hooks, wiring.Append("hooks."+name, map[string]string{"command": command, "powershell": command}))
	}
	dir := s.pick(windsurfFolders(s))
	recall := jsonFile(filepath.Join(dir, "mcp_config.json"), s.serverIn(s.Root).entry())
	if s.Scope == Project {
		recall = wiring.File{Path: filepath.Join(dir, "rules", "memvault.md"), Part: wiring.Whole(templates.AgentFile("windsurf.md"))}
	}
	return []wiring.File{jsonFile(filepath.Join(dir, "hooks.json"), hooks...), recall}
}

func translateWindsurf(name string, payload []byte) (call, error) {
	var p struct {
		Event   string          `json:"agent_action_name"`
		Session string          `json:"trajectory_id"`
		Model   string          `json:"model_name"`
		Turn    string          `json:"execution_id"`
		Info    json.RawMessage `json:"tool_info"`
	}
	var info struct {
		Prompt   string          `json:"user_prompt"`
		Response string          `json:"response"`
		Command  string          `json:"command_line"`
		Server   string          `json:"mcp_server_name"`
		Tool     string          `json:"mcp_tool_name"`
		Args     json.RawMessage `json:"mcp_tool_arguments"`
		Result   json.RawMessage `json:"mcp_result"`
	}
	err := decode(payload, &p)
	_ = json.Unmarshal(p.Info, &info) // each event has its own few of these
	c := call{Event: event.Event{Agent: "windsurf", Session: p.Session, Turn: p.Turn, Model: p.Model}}
	switch cmp.Or(p.Event, name) {
	case "pre_user_prompt":
		c.Kind, c.Text = event.Prompt, info.Prompt
	case "post_write_code":
		c.Kind, c.Tool = event.ToolEnd, event.NewTool("edit", p.Info, nil)
	case "post_run_command":
		c.Kind, c.Tool = event.ToolEnd, &event.Tool{Name: "shell", Action: event.Shell, Input: info.Command, OutcomeUnknown: true}
	case "post_mcp_tool_use":
		c.Kind, c.Tool = event.ToolEnd, event.NewTool(info.Server+":"+info.Tool, info.Args, info.Result)
	case "post_cascade_response":
		c.Kind, c.Text = event.TurnEnd, windsurfAnswer(info.Response)
	}
	return c, err
}

var windsurfRules = textutil.LazyRegexp(`(?m)^(\*Rules used for this response:\*|- \([^)]*\) Triggered Rule:.*)\s*$`)

// windsurfAnswer returns the last thing that the agent said. A response is the
// whole turn in sections, with a list of the rules that applied.
func windsurfAnswer(response string) string {
	sections := strings.Split(windsurfRules().ReplaceAllString(response, ""), "### Planner Response")
	for _, section := range slices.Backward(sections) {
		if text := strings.TrimSpace(section); text != "" {
			return text
		}
	}
	return ""
}

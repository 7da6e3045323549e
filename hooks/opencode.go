package hooks

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/wiring"
)

func opencode() Agent {
	return Agent{
		Name:      "opencode",
		Title:     "OpenCode",
		folders:   opencodeFolders,
		files:     opencodeFiles,
		translate: translateOpenCode,
	}
}

func opencodeFolders(s Site) (project, user string) {
	return s.inProject(".opencode"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), s.inHome(".config")), "opencode")
}

func opencodeFiles(s Site) []wiring.File {
	project, user := opencodeFolders(s)
	settings := filepath.Join(s.pick(s.Root, user), "opencode.json")
	if fsutil.Exists(settings + "c") {
		settings += "c"
	}
	server := struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
	}{"local", []string{s.program(), "serve"}}
	return append([]wiring.File{
		s.script(filepath.Join(s.pick(project, user), "plugins", "memvault.js"), "opencode.js"),
		// OpenCode adds the schema to a file that lacks one.
		{Path: settings, Part: wiring.JSON{
			Seed:    "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n",
			Entries: []wiring.Entry{wiring.Set("mcp.memvault", server)},
		}},
	}, s.sharedSkills()...)
}

// opencodePayload is the arguments of a plugin callback, and what our plugin
// knows besides: the folder, the session that a subagent works for, whether
// a text is a compaction's summary, and whether it can show a toast.
type opencodePayload struct {
	Dir     string `json:"cwd"`
	Parent  string `json:"parent"`
	Summary bool   `json:"summary"`
	Toasts  bool   `json:"toasts"`
	Input   struct {
		Session string          `json:"sessionID"`
		Tool    string          `json:"tool"`
		ToolID  string          `json:"callID"`
		Args    json.RawMessage `json:"args"`
	} `json:"input"`
	Output json.RawMessage `json:"output"`
	Event  struct {
		Type       string `json:"type"`
		Properties struct {
			Session string `json:"sessionID"`
			Part    struct {
				Tool   string `json:"tool"`
				ToolID string `json:"callID"`
				State  struct {
					Input json.RawMessage `json:"input"`
					Error json.RawMessage `json:"error"`
				} `json:"state"`
			} `json:"part"`
		} `json:"properties"`
	} `json:"event"`
}

func translateOpenCode(name string, payload []byte) (call, error) {
	var p opencodePayload
	err := decode(payload, &p)
	c := call{Event: event.Event{
		Agent: "opencode", Dir: p.Dir, Subagent: p.Parent != "",
		Session: cmp.Or(p.Parent, p.Input.Session, p.Event.Properties.Session),
	}}
	switch cmp.Or(p.Event.Type, name) {
	case "session.created":
		c.Kind, c.Cause = event.SessionStart, "startup"
	case "session.compacted":
		c.Kind, c.Cause = event.SessionStart, "compact"
	case "chat.message":
		c.Kind, c.Text = event.Prompt, p.text()
		c.Model = p.model()
		c.reply.context = under("context")
	case "experimental.text.complete":
		c.Kind, c.Text = event.Message, p.text()
		if p.Summary {
			c.Kind = event.Compaction
		}
	case "tool.execute.after":
		c.Kind, c.Tool = event.ToolEnd, finished(p.Input.ToolID, p.Input.Tool, p.Input.Args, p.Output, nil)
		c.reply.context = under("context")
	case "message.part.updated":
		if part := p.Event.Properties.Part; part.State.Error != nil {
			c.Kind, c.Tool = event.ToolEnd, finished(part.ToolID, part.Tool, part.State.Input, nil, part.State.Error)
		}
	case "session.idle":
		c.Kind = event.TurnEnd
	case "dispose":
		c.Kind = event.SessionEnd
	}
	if p.Toasts && (c.reply.context != nil || c.Kind == event.TurnEnd) {
		c.reply.notice = beside("notice")
	}
	return c, err
}

// model returns the model that a user's message is for, as `opencode run` names it.
func (p *opencodePayload) model() string {
	var output struct {
		Message struct {
			Model struct{ ProviderID, ModelID string }
		}
	}
	_ = json.Unmarshal(p.Output, &output) // a message of another shape names none
	model := output.Message.Model
	if model.ModelID == "" || p.Parent != "" {
		return ""
	}
	return model.ProviderID + "/" + model.ModelID
}

// text returns the words of a message, without the parts that OpenCode or a
// plugin put there, such as an attached file.
func (p *opencodePayload) text() string {
	var message struct {
		Text  string `json:"text"`
		Parts []struct {
			Text      string `json:"text"`
			Synthetic bool   `json:"synthetic"`
		} `json:"parts"`
	}
	_ = json.Unmarshal(p.Output, &message) // a message of another shape has no words
	texts := []string{message.Text}
	for _, part := range message.Parts {
		if !part.Synthetic {
			texts = append(texts, part.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

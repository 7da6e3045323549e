package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"memvault/internal/event"
	"memvault/internal/wiring"
)

// Devin Desktop was Windsurf. Its own agent, which its CLI runs too, takes hooks
// like Claude Code's; the older one, Cascade, is in windsurf.go.
func devin() Agent {
	return Agent{
		Name:      "devin",
		Title:     "Devin Desktop",
		folders:   devinFolders,
		files:     devinFiles,
		translate: translateDevin,
	}
}

func devinFolders(s Site) (project, user string) {
	if runtime.GOOS == "windows" {
		return s.inProject(".devin"), filepath.Join(os.Getenv("AppData"), "devin")
	}
	return s.inProject(".devin"), s.inHome(".config", "devin")
}

func devinFiles(s Site) []wiring.File {
	hooks := groupedHooks(s.command("devin"), timeoutSeconds,
		"SessionStart", "UserPromptSubmit", "PostToolUse", "PostCompaction", "Stop", "SessionEnd")
	if s.Scope == Project {
		for i := range hooks {
			hooks[i].Path = hooks[i].Path[1:] // the project's file holds nothing but the events
		}
	}
	dir := s.pick(devinFolders(s))
	return append([]wiring.File{
		jsonFile(filepath.Join(dir, s.pick("hooks.v1.json", "config.json")), hooks...),
		jsonFile(filepath.Join(dir, "mcp_config.json"), s.server().entry()),
	}, s.sharedSkills()...)
}

func translateDevin(name string, payload []byte) (call, error) {
	var p claudePayload
	err := decode(payload, &p)
	return p.fromDevin(name), err
}

func (p *claudePayload) fromDevin(name string) call {
	c := p.call("devin", name)
	c.project = os.Getenv("DEVIN_PROJECT_DIR")
	c.Dir = cmp.Or(c.Dir, c.project)
	c.reply.notice = nil
	if cmp.Or(p.Event, name) == "PostCompaction" {
		c.Kind, c.Cause = event.SessionStart, "compact"
	}
	// A command's "success" may say only that it was started.
	if c.Kind == event.ToolEnd && c.Tool.Action == event.Shell && !c.Tool.Failed {
		last := c.Tool.Output[strings.LastIndexByte(c.Tool.Output, '\n')+1:]
		status, known := strings.CutPrefix(last, "Exit code: ")
		c.Tool.Failed = known && status != "0"
		c.Tool.OutcomeUnknown = !known
	}
	return c
}

package hooks

import (
	"path/filepath"
	"regexp"
	"strings"

	"memvault/internal/wiring"
	"memvault/templates"
)

// timeoutSeconds is far more than a hook needs. It bounds one that is stuck.
const timeoutSeconds = 10

// sessionEndSeconds is the most that Codex allows at a session's end. It warns of more.
const sessionEndSeconds = 3

// versionOne starts the hook files of Copilot and Cursor.
const versionOne = "{\n  \"version\": 1\n}\n"

// program is how settings name memvault. The project's are committed, so they
// cannot hold one machine's path; the user's may be read by a desktop
// application, which does not have the shell's PATH.
func (s Site) program() string {
	if s.Scope == Project {
		return "memvault"
	}
	return filepath.ToSlash(s.Binary)
}

// quietly ends a command so that it is silent and succeeds even when the binary
// is gone: some agents block the prompt on exit status 127. Settings are shared
// between systems, so it reads the same to sh and to PowerShell, for which the
// braces name a variable that is null.
const quietly = " 2>${null-/dev/null}"

// command returns a hook's command line, for sh and for PowerShell.
func (s Site) command(args string) string {
	return shellWord(s.program()) + " hook " + args + quietly + "; exit 0"
}

// shellWord quotes only the odd characters in a program's path, since a word
// that starts with a quote is no command to PowerShell. That shell also takes
// typographic apostrophes for quotes.
func shellWord(path string) string {
	const apostrophes = "'‘’‚‛"
	odd := regexp.MustCompile(`[` + apostrophes + `]+|[^\pL\pN\pM/.:_` + apostrophes + `-]+`)
	return odd.ReplaceAllStringFunc(path, func(run string) string {
		if strings.ContainsAny(run, apostrophes) {
			return `"` + run + `"`
		}
		return "'" + run + "'"
	})
}

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// groupedHooks wires events in the form that Claude Code, Codex and Gemini CLI share.
func groupedHooks(command string, timeout int, events ...string) []wiring.Entry {
	var entries []wiring.Entry
	for _, name := range events {
		entries = append(entries, wiring.Append("hooks."+name, hookGroup{Hooks: []hookCommand{{"command", command, timeout}}}))
	}
	return entries
}

// embedKey is the only secret that the MCP server may need.
const embedKey = "MEMVAULT_EMBED_API_KEY"

type mcpServer struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Trust   bool              `json:"trust,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	// Variables are those that Codex is to pass on.
	Variables []string `json:"env_vars,omitempty"`
	// DeferTools is Copilot's, and OmitToolsFrom is Codex's.
	DeferTools    string   `json:"deferTools,omitempty"`
	OmitToolsFrom []string `json:"omit_tools_from,omitempty"`
}

func (s Site) server() mcpServer {
	return mcpServer{Command: s.program(), Args: []string{"serve"}}
}

// serverIn is server for an agent that does not start it in the project.
func (s Site) serverIn(dir string) mcpServer {
	return mcpServer{Command: s.program(), Args: []string{"serve", "-C", dir}}
}

func (m mcpServer) entry() wiring.Entry { return wiring.Set("mcpServers.memvault", m) }

func jsonFile(path string, entries ...wiring.Entry) wiring.File {
	return wiring.File{Path: path, Part: wiring.JSON{Entries: entries}}
}

// script returns a plugin for an agent that has no command hooks.
func (s Site) script(path, template string) wiring.File {
	const declaration = "const program = "
	text := strings.Replace(templates.AgentFile(template), declaration+`"memvault"`, declaration+wiring.Encode(s.program(), "", ""), 1)
	return wiring.File{Path: path, Part: wiring.Whole(text)}
}

func skills(dir string) []wiring.File {
	const mark = "\n<!-- " + wiring.Mark + ". Delete this line to keep your own edits. -->\n"
	var files []wiring.File
	for name, text := range templates.Skills() {
		files = append(files, wiring.File{Path: filepath.Join(dir, "skills", name, "SKILL.md"), Part: wiring.Whole(text + mark)})
	}
	return files
}

func isSkill(path string) bool { return filepath.Base(path) == "SKILL.md" }

// sharedSkills puts the skills where every agent but Claude Code looks.
func (s Site) sharedSkills() []wiring.File {
	return skills(s.pick(s.inProject(".agents"), s.inHome(".agents")))
}

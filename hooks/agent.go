// Package hooks connects memvault to coding agents.
//
// Each agent has one file here. It turns that agent's payloads into events,
// puts recalled text into the shape that the agent takes, and lists the files
// that wire the agent up. Everything else is the same for all of them.
package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/event"
	"memvault/internal/wiring"
)

// An Agent is a client that memvault can be wired into.
type Agent struct {
	// Name is what commands and notes call the agent.
	Name  string
	Title string
	// Advice is what the user must still do after the agent has been wired.
	Advice string

	// folders are the agent's own, in the project and for the user.
	folders func(Site) (project, user string)
	// files returns nothing for a scope that the agent does not have.
	files func(Site) []wiring.File
	// silencedBy, if set, returns the setting with which the agent runs no hook, or "".
	silencedBy func(Site) string
	// translate reads a payload. name is the event given on the command line.
	translate func(name string, payload []byte) (call, error)
}

// Agents returns every agent that memvault knows.
func Agents() []Agent {
	return []Agent{claude(), codex(), gemini(), copilot(), opencode(), cursor(), devin(), windsurf(), openclaw(), claudeDesktop()}
}

// Lookup returns the agent with the given name.
func Lookup(name string) (Agent, error) {
	all := Agents()
	name = strings.ToLower(strings.TrimSpace(name))
	if i := slices.IndexFunc(all, func(a Agent) bool { return a.Name == name }); i >= 0 {
		return all[i], nil
	}
	return Agent{}, fmt.Errorf("unknown agent %q; use one of %s", name, strings.Join(Names(), ", "))
}

// Names returns the name of every agent.
func Names() []string {
	var names []string
	for _, a := range Agents() {
		names = append(names, a.Name)
	}
	return names
}

// A call is a translated payload. It has no Kind if memvault has no use for it.
type call struct {
	event.Event
	// project is the folder in which the session began, if the agent says.
	project string
	reply   replyFormat
	// answer is the reply to a question that is no event.
	answer object
}

// decode reads a payload. A field of an unexpected type is left empty, like
// one that is missing, since agents change their payloads between releases.
func decode(payload []byte, fields any) error {
	err := json.Unmarshal(bytes.TrimPrefix(payload, []byte("\ufeff")), fields)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	if err != nil {
		return fmt.Errorf("the payload is not a JSON object: %w", err)
	}
	return nil
}

// finished describes a tool call that has given a result or a failure.
func finished(id, name string, args, result, failure json.RawMessage) *event.Tool {
	failed := len(failure) > 0 && string(failure) != "null" && string(failure) != `""`
	if failed {
		result = failure
	}
	tool := event.NewTool(name, args, result)
	tool.ID = id
	tool.Failed = tool.Failed || failed
	return tool
}

// fromURLPath drops the slash that a URL has before a Windows drive, as in /c:/shop.
func fromURLPath(path string) string {
	if len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:]
	}
	return path
}

package llm

import (
	"context"
	"os/exec"
	"slices"
	"strings"
)

// A program is an agent's command, and what it takes to have it answer once,
// with no hooks and no tools, and keep no record.
type program struct {
	name string
	// namesEndpoint, if set, reports whether an argument of the program chooses its endpoint.
	namesEndpoint func(arg string) bool
	// overhead is the tokens that it adds to a request, as the client tests measure them.
	overhead int
	// sigils are the characters with which a prompt makes it read a file.
	sigils string

	// routes reports whether a variable of env chooses its endpoint or account.
	routes func(name string, env map[string]string) bool
	// settings returns what the user's files and a project's say of those.
	settings func(dir string) (user, project layer)
	// environmentWins says that the variables in those files are only defaults.
	environmentWins bool
	// projectVariable tells a hook the folder in which the agent was started.
	projectVariable string
	// trusts reports whether the user lets it take the settings of a project.
	trusts func(dir string) bool
	// readTranscript completes a route with what only the transcript says.
	readTranscript func(path string, r *route) error

	// ask runs it.
	ask func(context.Context, *run) (reply, error)
}

// programs returns them in the order in which they are looked for.
func programs() []*program {
	return []*program{claude(), codex(), gemini(), copilot(), opencode()}
}

func programOf(agent string) *program {
	for _, p := range programs() {
		if p.name == agent {
			return p
		}
	}
	return nil
}

func (p *program) installed() bool {
	_, err := exec.LookPath(p.name)
	return err == nil
}

// routing returns the variables of env that choose the endpoint or the account.
func (p *program) routing(env map[string]string) map[string]string {
	routing := map[string]string{}
	for name, value := range env {
		if value != "" && (p.routes(name, env) || strings.EqualFold(name, "HTTPS_PROXY")) {
			routing[name] = value
		}
	}
	return routing
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

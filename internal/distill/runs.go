package distill

import (
	"slices"
	"strings"

	"memvault/internal/event"
)

// runs is what the commands of a step show about the work.
type runs struct {
	// failures are those from before the code was edited.
	failures []failure
	// passed are the checks that passed since the code was last edited.
	passed []check
	// failing is the test or build that failed when it was last run.
	failing string
}

type failure struct {
	check
	line  string
	cured bool
}

type check struct {
	command string
	purpose purpose
}

func (r *runs) take(commands []command, tool *event.Tool, edited bool) {
	var main check
	for _, c := range commands {
		if p := c.purpose(); p != looking && (main.command == "" || p > main.purpose) {
			main = check{c.String(), p}
		}
	}
	if main.command == "" || main.purpose == linting {
		return
	}
	// A pipe hides the exit status, and some agents never report it.
	line := ""
	if tool.Failed || main.purpose != running || !edited {
		line = errorLine(tool.Output, tool.Failed)
	}
	if tool.Failed || failedOutput(tool.Output) || line != "" && main.purpose != testing {
		r.fail(failure{check: main, line: line}, edited)
		return
	}
	for i, f := range r.failures {
		r.failures[i].cured = f.cured || edited && (f.command == main.command || f.purpose == main.purpose && f.purpose != running)
	}
	if main.purpose != running {
		r.failing = ""
		r.passed = append(slices.DeleteFunc(r.passed, func(c check) bool { return c == main }), main)
	}
}

func (r *runs) fail(f failure, edited bool) {
	switch {
	case !edited:
		r.failures = append(r.failures, f)
	case f.purpose != running:
		r.failing = f.command
		r.passed = slices.DeleteFunc(r.passed, func(c check) bool { return c == f.check })
	}
}

// cured returns the failure that the edits put an end to: the last one, since
// earlier ones are mostly the agent finding out how to run things.
func (r *runs) cured() failure {
	for _, f := range slices.Backward(r.failures) {
		if f.cured {
			return f
		}
	}
	return failure{}
}

// best returns the last check that passed of the most telling kind, if it is
// fit to be quoted.
func (r *runs) best() string {
	var best check
	for _, c := range r.passed {
		if c.purpose >= best.purpose && quotable(c.command) {
			best = c
		}
	}
	return best.command
}

func quotable(command string) bool {
	return command != "" && len(command) <= 100 && !strings.ContainsAny(command, "`\n~") && !strings.Contains(command, " /") && !strings.Contains(command, "=/")
}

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
	failing check
}

type failure struct {
	check
	line string
	// inTests says that tests ran and failed, so the command itself was right.
	inTests bool
	// curedBy is the command that passed in its place after the edits.
	curedBy string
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
	if main.command == "" || main.purpose == linting || unfinished.in(foldStart(tool.Output)) {
		return
	}
	// A pipe hides the exit status, and some agents never report it.
	f := failure{check: main, inTests: main.purpose == testing && failedOutput(tool.Output)}
	if tool.Failed || main.purpose != running || !edited {
		f.line = errorLine(tool.Output, tool.Failed || f.inTests)
	}
	switch failed := tool.Failed || f.inTests || f.line != "" && main.purpose != testing; {
	case failed && !edited:
		r.failures = append(r.failures, f)
	case failed && main.purpose != running:
		r.failing = main
		r.passed = slices.DeleteFunc(r.passed, func(c check) bool { return c == main })
	case !failed:
		r.pass(main, edited)
	}
}

func (r *runs) pass(c check, edited bool) {
	for i, f := range r.failures {
		if edited && f.curedBy != f.command && (f.command == c.command || f.inTests && c.purpose == testing) {
			r.failures[i].curedBy = c.command
		}
	}
	if !edited {
		// Whatever was wrong with the command, it was not the code.
		r.failures = slices.DeleteFunc(r.failures, func(f failure) bool { return f.check == c })
	}
	if c.purpose >= r.failing.purpose {
		r.failing = check{}
	}
	if c.purpose != running {
		r.passed = append(slices.DeleteFunc(r.passed, func(other check) bool { return other == c }), c)
	}
}

// cured returns the last failure that the edits put an end to.
func (r *runs) cured() (failure, bool) {
	for _, f := range slices.Backward(r.failures) {
		if f.curedBy != "" {
			return f, true
		}
	}
	return failure{}, false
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

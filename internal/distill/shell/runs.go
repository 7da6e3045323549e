package shell

import (
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/event"
)

// Runs is what the commands of a step show about the work.
type Runs struct {
	// Failures are those from before the code was edited.
	Failures []Failure
	// Passed are the checks that passed since the code was last edited.
	Passed []Check
	// Failing is the test or build that failed when it was last run.
	Failing Check
}

// A Failure is a check that failed, with the error that it printed.
type Failure struct {
	Check
	Line string
	// inTests says that tests ran and failed, so the command itself was right.
	inTests bool
	// CuredBy is the command that passed in its place after the edits.
	CuredBy string
}

// A Check is a command that was run to see what the code does.
type Check struct {
	Command string
	purpose purpose
}

// Take records one call of the shell, made before or after the code was edited.
func (r *Runs) Take(commands []Command, tool *event.Tool, edited bool) {
	var main Check
	for _, c := range commands {
		if p := c.purpose(); p != looking && (main.Command == "" || p > main.purpose) {
			main = Check{c.String(), p}
		}
	}
	if main.Command == "" || main.purpose == linting || unfinished.In(cue.FoldStart(tool.Output)) {
		return
	}
	// A pipe hides the exit status, and some agents never report it.
	f := Failure{Check: main, inTests: main.purpose == testing && failedOutput(tool.Output)}
	if tool.Failed || main.purpose != running || !edited {
		f.Line = ErrorLine(tool.Output, tool.Failed || f.inTests)
	}
	switch failed := tool.Failed || f.inTests || f.Line != "" && main.purpose != testing; {
	case failed && !edited:
		r.Failures = append(r.Failures, f)
	case failed && main.purpose != running:
		r.Failing = main
		r.Passed = slices.DeleteFunc(r.Passed, func(c Check) bool { return c == main })
	case !failed:
		r.pass(main, edited)
	}
}

func (r *Runs) pass(c Check, edited bool) {
	for i, f := range r.Failures {
		if edited && f.CuredBy != f.Command && (f.Command == c.Command || f.inTests && c.purpose == testing) {
			r.Failures[i].CuredBy = c.Command
		}
	}
	if !edited {
		// Whatever was wrong with the command, it was not the code.
		r.Failures = slices.DeleteFunc(r.Failures, func(f Failure) bool { return f.Check == c })
	}
	if c.purpose >= r.Failing.purpose {
		r.Failing = Check{}
	}
	if c.purpose != running {
		r.Passed = append(slices.DeleteFunc(r.Passed, func(other Check) bool { return other == c }), c)
	}
}

// Cured returns the last failure that the edits put an end to.
func (r *Runs) Cured() (Failure, bool) {
	for _, f := range slices.Backward(r.Failures) {
		if f.CuredBy != "" {
			return f, true
		}
	}
	return Failure{}, false
}

// LastError returns the error line of the last failure, if that was a test or a build.
func (r *Runs) LastError() string {
	if last := len(r.Failures) - 1; last >= 0 && r.Failures[last].purpose != running {
		return r.Failures[last].Line
	}
	return ""
}

// Best returns the last check that passed of the most telling kind, if it is
// fit to be quoted.
func (r *Runs) Best() string {
	var best Check
	for _, c := range r.Passed {
		if c.purpose >= best.purpose && Quotable(c.Command) {
			best = c
		}
	}
	return best.Command
}

// Quotable reports whether a command is short, and names nothing of this machine.
func Quotable(command string) bool {
	return command != "" && len(command) <= 100 && !strings.ContainsAny(command, "`\n~") && !strings.Contains(command, " /") && !strings.Contains(command, "=/")
}

// Command memvault keeps a coding agent's memory as Markdown in the repository.
//
// Data goes to standard output, and messages to standard error. The exit status
// is 0 on success, 1 on an error, 2 on wrong usage, and 3 when a check finds
// problems.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const (
	exitError    = 1
	exitUsage    = 2
	exitProblems = 3
)

// errProblems ends a command that has printed the problems that it found.
var errProblems = errors.New("problems found")

// A usageError is a mistake in the command line.
type usageError struct {
	error
}

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func main() {
	// The servers stay for a whole session, so they keep a small heap.
	if !slices.Contains(os.Args, "serve") && !slices.Contains(os.Args, "view") {
		collectLate()
	}
	limitHeap()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	if len(args) > 0 && args[0] == "hook" && app.hook(args[1:]) {
		return 0
	}
	root := newRootCommand(app)
	root.SetArgs(args)
	// Whatever cobra refuses before a command starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateFlagGroups()
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errProblems):
		return exitProblems
	case errors.Is(err, app.readOnly):
		return exitError
	case !started || errors.As(err, &usageError{}):
		app.sayf("%s\nRun `%s --help` for usage.", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return exitUsage
	}
	app.sayf("%v", err)
	return exitError
}

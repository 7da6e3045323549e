package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/terminal"
	"memvault/internal/workspace"
)

// An app is what every command shares: the streams and the global flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	options        workspace.Options
	json           bool
	scope          project.Scope

	answers *bufio.Reader
	// readOnly is why the vault cannot be written, once the user has been told.
	readOnly error
}

// sayf writes a message, which is not data, to standard error.
func (a *app) sayf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, "memvault:", terminal.Inert(fmt.Sprintf(format, args...)))
}

// print writes value as JSON under --json, and otherwise text.
func (a *app) print(value any, text string) error {
	if a.json {
		return a.printJSON(value)
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(a.stdout, terminal.Inert(strings.TrimSuffix(text, "\n")))
	return err
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printNotes writes notes as JSON, or with a printer of package terminal.
func (a *app) printNotes(notes []*memory.Result, printer func(io.Writer, []*memory.Result) error) error {
	for _, n := range notes {
		if n.Fault != nil {
			a.sayf("%s:%d: %s", n.Path, n.Fault.Line, n.Fault.Reason)
		}
	}
	if a.json {
		return a.printJSON(append([]*memory.Result{}, notes...))
	}
	return printer(a.stdout, notes)
}

// interactive reports whether there is a person to ask.
func (a *app) interactive() bool {
	return terminal.IsTerminal(a.stdin) && terminal.IsTerminal(a.stderr)
}

// ask returns the answer to a question in lower case.
func (a *app) ask(question string) (string, error) {
	if a.answers == nil {
		a.answers = bufio.NewReader(a.stdin)
	}
	_, _ = fmt.Fprint(a.stderr, question+" ")
	answer, err := a.answers.ReadString('\n')
	return strings.ToLower(strings.TrimSpace(answer)), err
}

// agreed asks a question whose default is no.
func (a *app) agreed(question string) bool {
	answer, _ := a.ask(question + " [y/N]")
	return isYes(answer)
}

func isYes(answer string) bool {
	return answer == "y" || answer == "yes"
}

// path returns a path from the command line as -C would have it.
func (a *app) path(typed string) string {
	if filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(a.options.Dir, typed)
}

// input opens a file from the command line, where "-" is standard input.
func (a *app) input(typed string) (io.ReadCloser, error) {
	if typed == "-" {
		return io.NopCloser(a.stdin), nil
	}
	return os.Open(a.path(typed))
}

// program returns memvault's own executable, for background work. Without it,
// that work waits for `memvault distill` or `memvault reindex`.
func program() string {
	path, _ := os.Executable()
	return path
}

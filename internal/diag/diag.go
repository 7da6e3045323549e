// Package diag has the result of a check, for `check`, `commit` and `doctor`.
package diag

import (
	"fmt"
	"slices"

	"memvault/internal/textutil"
)

// A Level says how much a diagnostic matters.
type Level string

// The levels. Only an Error fails a check.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Error   Level = "error"
)

// A Diagnostic is the outcome of one check. Its message says how to mend what is wrong.
type Diagnostic struct {
	Level Level `json:"level"`
	// Kind names the check.
	Kind string `json:"kind"`
	// Path and Line say where, if the check is about a file.
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// Rivals are the paths of all the notes that are at odds, if that is the problem.
	Rivals []string `json:"-"`
}

// Okf says that all is well.
func Okf(kind, format string, args ...any) Diagnostic {
	return Diagnostic{Level: OK, Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Warningf says what is worth knowing, but stops nothing.
func Warningf(kind, format string, args ...any) Diagnostic {
	return Diagnostic{Level: Warning, Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Errorf says what needs mending.
func Errorf(kind, format string, args ...any) Diagnostic {
	return Diagnostic{Level: Error, Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// At returns the diagnostic for a line of a file, or with 0 for all of it.
func (d Diagnostic) At(path string, line int) Diagnostic {
	d.Path, d.Line = path, line
	return d
}

// String returns a file's diagnostic in the form that editors can jump to.
func (d Diagnostic) String() string {
	return textutil.OneLine(fmt.Sprintf("%s:%d: %s: %s", d.Path, max(d.Line, 1), d.Level, d.Message))
}

// Failed reports whether any of the diagnostics is an error.
func Failed(all []Diagnostic) bool {
	return slices.ContainsFunc(all, func(d Diagnostic) bool { return d.Level == Error })
}

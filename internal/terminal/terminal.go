// Package terminal prints notes and progress for people.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"memvault/internal/recall"
	"memvault/templates"
	"memvault/vault"
)

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// List prints notes, one a line.
func List(w io.Writer, notes []*vault.Note) error {
	var out strings.Builder
	for _, n := range notes {
		fmt.Fprintf(&out, "%s  %s  %s %-9s  %s", n.ID, n.Created.Format(time.DateOnly), n.Icon(), n.Type, n.Title)
		if marks := recall.Marks(n, templates.For("")); len(marks) > 0 {
			fmt.Fprintf(&out, "  [%s]", strings.Join(marks, "; "))
		}
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Show prints notes whole.
func Show(w io.Writer, notes []*vault.Note) error {
	texts := make([]string, len(notes))
	for i, n := range notes {
		texts[i] = recall.Whole(n, templates.For(""))
	}
	_, err := fmt.Fprintln(w, strings.Join(texts, "\n\n"))
	return err
}

// Package terminal prints notes and progress for people.
//
// On a screen, notes are aligned, wrapped and coloured. A pipe gets plain text
// that is never cut short. Neither gets the control characters in a note.
package terminal

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"memvault/internal/markdown"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

const (
	// measure is the longest line of prose that is comfortable to read.
	measure = 100
	// widestColumn keeps one long id or type from pushing every title aside.
	widestColumn = 20
)

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// List prints notes, one a line.
func List(w io.Writer, notes []*memory.Result) error {
	var idWidth, typeWidth int
	for _, n := range notes {
		idWidth = max(idWidth, min(widthOf(n.ID), widestColumn))
		typeWidth = max(typeWidth, min(widthOf(n.Type), widestColumn))
	}
	s, isScreen := screenOf(w)
	var out strings.Builder
	for _, n := range notes {
		lead := n.ID + gap(n.ID, idWidth) + "  " + n.Created.Format(time.DateOnly) + "  "
		kind, title, marks := n.Type+gap(n.Type, typeWidth)+"  ", textutil.OneLine(n.Title), marksOf(n)
		if isScreen {
			title = truncate(title, max(s.width-widthOf(lead+kind+marks), narrowest))
		} else {
			kind = n.Icon() + " " + kind // terminals disagree on the width of an emoji
		}
		out.WriteString(s.paint(faint, lead) + s.paint(colourOf(n), kind) + s.paint(plain, title) + s.paint(faint, marks))
		if snippet := textutil.OneLine(n.Snippet); snippet != "" && isScreen {
			out.WriteString("\n" + s.paint(faint, truncate(gap("", idWidth+2)+snippet, s.width)))
		} else if snippet != "" {
			out.WriteString(" — " + s.paint(plain, snippet))
		}
		out.WriteString("\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Show prints notes whole: rendered on a screen, and as Markdown to a pipe.
func Show(w io.Writer, notes []*memory.Result) error {
	s, isScreen := screenOf(w)
	s.width = min(s.width, measure)
	texts, divider := make([]string, len(notes)), "\n\n"
	for i, n := range notes {
		if isScreen {
			texts[i], divider = s.whole(n), "\n\n"+s.paint(faint, strings.Repeat("━", s.width))+"\n\n"
		} else {
			texts[i] = Inert(recall.Whole(n, templates.For("")))
		}
	}
	_, err := fmt.Fprintln(w, strings.Join(texts, divider))
	return err
}

func (s screen) whole(n *memory.Result) string {
	facts := textutil.Unique([]string{n.ID, n.Created.Format(time.DateOnly), n.Author, n.Source})
	p := page{s, []byte(n.Body)}
	var text []string
	for _, lines := range [][]string{
		slices.Concat(
			s.wrap([]span{{n.Title, bold}}, s.width),
			s.wrap([]span{{n.Type, colourOf(n)}, {" · " + strings.Join(facts, " · "), faint}, {marksOf(n), yellow}}, s.width),
		),
		s.wrap([]span{{n.Description, italic}}, s.width),
		p.blocks(markdown.Parse(p.source, n.Title), s.width, false),
		slices.Concat(
			s.property("tags", n.Tags...), s.property("files", n.Files...), s.property("supersedes", n.Supersedes...),
			s.property("links", n.Links...), s.property("backlinks", n.Backlinks...), s.property("path", n.Path),
		),
	} {
		if len(lines) > 0 {
			text = append(text, strings.Join(lines, "\n"))
		}
	}
	return strings.Join(text, "\n\n")
}

func (s screen) property(name string, values ...string) []string {
	const column = len("supersedes  ")
	if cmp.Or(values...) == "" {
		return nil
	}
	lines := s.wrap([]span{{strings.Join(values, ", "), plain}}, s.width-column)
	return indent(lines, s.paint(faint, name)+gap(name, column), gap("", column))
}

func marksOf(n *memory.Result) string {
	if marks := recall.Marks(n, templates.For("")); len(marks) > 0 {
		return "  [" + strings.Join(marks, "; ") + "]"
	}
	return ""
}

func colourOf(n *memory.Result) style {
	switch n.Type {
	case vault.Decision:
		return yellow
	case vault.Bugfix:
		return red
	case vault.Feature:
		return magenta
	case vault.Discovery:
		return blue
	case vault.Refactor, vault.Change:
		return green
	case vault.Plan:
		return cyan
	}
	return plain
}

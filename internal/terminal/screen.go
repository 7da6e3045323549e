package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// A style is the parameters of an SGR escape sequence. Only the terminal's own
// palette is used, so that its theme decides what is readable.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	italic  style = "3"
	linked  style = "4"
	struck  style = "9"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	blue    style = "34"
	magenta style = "35"
	cyan    style = "36"
)

func (s style) and(other style) style {
	return style(strings.TrimPrefix(string(s+";"+other), ";"))
}

// A screen is somewhere that a person reads, as against a pipe or a file.
type screen struct {
	width  int
	colour bool
}

// screenOf reports whether w is a screen. CLICOLOR_FORCE makes a pipe one, for
// the sake of pagers, and NO_COLOR overrules it.
func screenOf(w io.Writer) (screen, bool) {
	s := screen{width: 80, colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
	if f, ok := w.(*os.File); ok && IsTerminal(f) {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			s.width = width
		}
		s.colour = s.colour && enableEscapes(f)
	} else if force := os.Getenv("CLICOLOR_FORCE"); force == "" || force == "0" {
		return screen{}, false
	}
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		s.width = width
	}
	return s, true
}

// paint returns text in a style. Everything shown on a screen passes through it.
func (s screen) paint(how style, text string) string {
	text = Inert(text)
	if !s.colour || how == plain || text == "" {
		return text
	}
	return "\x1b[" + string(how) + "m" + text + "\x1b[0m"
}

// Inert replaces the characters that a terminal would obey, and those that
// reorder text, with visible ones. Line feeds and tabs stay.
func Inert(text string) string {
	const controlPictures = 0x2400
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return controlPictures + r
		case unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

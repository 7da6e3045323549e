package explore

import (
	"fmt"
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// An Outline is the declarations of one file, in order.
type Outline struct {
	Path     string `json:"path"`
	Language string `json:"language"`
	Lines    int    `json:"lines"`
	// SyntaxErrors says that the grammar could not read all of the file.
	SyntaxErrors bool     `json:"syntax_errors,omitempty"`
	Symbols      []Symbol `json:"symbols"`

	src *source
}

// Mark records a note that is anchored to some lines, on the innermost
// symbols that share a line with them.
func (o *Outline) Mark(id string, first, last int) {
	touched := func(s *Symbol) bool { return s.Line <= last && first <= s.EndLine }
	for i := range o.Symbols {
		s := &o.Symbols[i]
		if !touched(s) || slices.Contains(s.Notes, id) {
			continue
		}
		innermost := true
		for j := i + 1; j < len(o.Symbols) && o.Symbols[j].Depth > s.Depth; j++ {
			innermost = innermost && !touched(&o.Symbols[j])
		}
		if innermost {
			s.Notes = append(s.Notes, id)
		}
	}
}

// Unfold returns the symbols with a name, each with its source. The name may
// have a parent before it, as in "Client.Do" or "Client::Do".
func (o *Outline) Unfold(name string) ([]Symbol, error) {
	q := parseQuery(name)
	for _, matches := range []func(*Symbol) bool{
		func(s *Symbol) bool { return s.FullName() == name },
		func(s *Symbol) bool { return s.Name == name || q.score(s) == scoreExact },
		func(s *Symbol) bool { return q.score(s) == scoreSpelling },
	} {
		var found []Symbol
		for _, s := range o.Symbols {
			if matches(&s) {
				s.Source = strings.TrimRight(o.src.lines(s.leadLine, s.EndLine), "\r\n")
				s.Line = s.leadLine
				found = append(found, s)
			}
		}
		if found != nil {
			return found, nil
		}
	}
	var near []string
	for _, s := range o.Symbols {
		if q.scoreName(s.Name) > 0 && len(near) < 5 && !slices.Contains(near, s.FullName()) {
			near = append(near, s.FullName())
		}
	}
	if near != nil {
		return nil, fmt.Errorf("%s declares no %q; did you mean %s?", o.Path, name, strings.Join(near, ", "))
	}
	return nil, fmt.Errorf("%s declares no %q; its outline lists what it has", o.Path, name)
}

// The outline of a file of up to shortFile lines always has signatures. That
// of a longer one has the most detail that fits in a tenth of its tokens.
const (
	shortFile = 300
	// The share is under a tenth, since the estimate of tokens is high for
	// indented code and low for lists of names and numbers.
	outlineShare = 0.065
)

// String returns the outline as text, with every function and type in it.
func (o *Outline) String() string {
	head := fmt.Sprintf("%s: %s, %s", o.Path, o.Language, textutil.Plural(o.Lines, "line"))
	if o.SyntaxErrors {
		head += ", not all of it parsed"
	}
	if len(o.Symbols) == 0 {
		return head + ", no declarations\n"
	}
	budget := int(outlineShare * float64(textutil.Tokens(o.src.text)))
	text := o.rows(func(s *Symbol) string { return s.Signature })
	if o.Lines > shortFile && textutil.Tokens(text) > budget {
		text = o.rows(shortLabel)
		if textutil.Tokens(text) > budget {
			text = o.names()
		}
	}
	return head + "\n" + text
}

// rows gives each symbol a line.
func (o *Outline) rows(label func(*Symbol) string) string {
	var b strings.Builder
	for i := range o.Symbols {
		s := &o.Symbols[i]
		fmt.Fprintf(&b, "%s%s %s%s\n", strings.Repeat(" ", s.Depth), s.span(), label(s), s.marks())
	}
	return b.String()
}

func shortLabel(s *Symbol) string {
	name := s.Name
	if s.Depth == 0 {
		name = s.FullName()
	}
	switch s.Kind {
	case kindFunction, kindMethod, kindPrototype:
		return name + "()"
	}
	return s.Kind + " " + name
}

// names runs symbols of one kind and parent together on a line, and only
// counts the constants and variables.
func (o *Outline) names() string {
	var b strings.Builder
	var last *Symbol
	values := 0
	for i := range o.Symbols {
		s := &o.Symbols[i]
		opens := i+1 < len(o.Symbols) && o.Symbols[i+1].Depth > s.Depth
		switch {
		case isValue(s.Kind) && !opens && s.Notes == nil:
			values++
			continue
		case last == nil || opens || !last.isSiblingOf(s):
			fmt.Fprintf(&b, "\n%s%d %s", strings.Repeat(" ", s.Depth), s.Line, shortLabel(s))
		case last.Name != s.Name:
			b.WriteString(" " + s.Name)
		}
		b.WriteString(s.marks())
		last = s
	}
	if values > 0 {
		fmt.Fprintf(&b, "\nand %d constants and variables", values)
	}
	return strings.TrimPrefix(b.String(), "\n") + "\n"
}

// String returns the symbol's place and signature on a line or, if it was
// unfolded, its place and source.
func (s *Symbol) String() string {
	if s.Source != "" {
		return fmt.Sprintf("%s:%s %s%s\n%s", s.Path, s.span(), s.FullName(), s.marks(), s.Source)
	}
	text := fmt.Sprintf("%s:%s %s", s.Path, s.span(), s.Signature)
	if s.Depth > 0 {
		text += " (in " + s.Parent + ")"
	}
	return text
}

func (s *Symbol) span() string {
	if s.Line == s.EndLine {
		return fmt.Sprint(s.Line)
	}
	return fmt.Sprintf("%d-%d", s.Line, s.EndLine)
}

func (s *Symbol) marks() string {
	if s.Notes == nil {
		return ""
	}
	return " [notes: " + strings.Join(s.Notes, " ") + "]"
}

// Text returns what a search found or Unfold returned, one symbol after another.
func Text(symbols []Symbol) string {
	texts := make([]string, len(symbols))
	for i := range symbols {
		texts[i] = symbols[i].String()
	}
	return strings.Join(texts, "\n")
}

// isSiblingOf reports whether two symbols are of one kind and have one parent.
func (s *Symbol) isSiblingOf(other *Symbol) bool {
	return s.Kind == other.Kind && s.Parent == other.Parent && s.Depth == other.Depth
}

package redact

import (
	"slices"
	"strings"
)

// A Report lists what has been taken out of some texts, by kind and without the values.
type Report struct {
	kinds []string
}

func (r *Report) add(kind string) {
	if r != nil && !slices.Contains(r.kinds, kind) {
		r.kinds = append(r.kinds, kind)
	}
}

// Notice returns what to tell the writer of the texts, or "" if they are whole.
func (r *Report) Notice() string {
	if len(r.kinds) == 0 {
		return ""
	}
	notice := "Redacted: " + strings.Join(r.kinds, ", ") + "."
	if slices.Contains(r.kinds, kindUnclosedSpan) {
		notice += " All text after the opening tag was cut. Close the tag, or put it in backticks if it is code."
	}
	return notice
}

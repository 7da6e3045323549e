// Package redact takes secrets out of text before it is stored.
//
// It finds <private> spans, private keys, keys of a known shape, passwords in
// URLs and commands, values assigned to names such as password or token and,
// on request, personal data of a shape that can be checked.
// Commit hashes, UUIDs and ordinary code are left alone. Hooks call it on every
// tool result, so nothing is compiled until a text shows that it is needed.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// Mask is what stands in the place of a secret.
const Mask = "[REDACTED]"

// CutNotice follows the Mask of a private span that is never closed. It is part
// of the text, so that every reader is told, whoever wrote it.
const CutNotice = " (the rest was cut: a private tag was not closed)"

// A Finding is a secret in a text. It does not hold the value.
type Finding struct {
	Kind string
	Line int // from 1
}

// A span is the bytes of a text that one secret takes up.
type span struct {
	start, end int
	kind       string
}

// Text returns s with each secret masked, wherever in s its value appears, and
// without colour codes or invisible characters. Text of the result is the result.
func Text(s string) string {
	return new(Session).Text(s)
}

// WithoutPrivate masks only the <private> spans of s, which costs next to nothing.
func WithoutPrivate(s string) string {
	return mask(s, privateSpans(s))
}

// Find returns the secrets in s, in order. Personal data is not among them.
func Find(s string) []Finding {
	s = Visible(textutil.WithoutColour(s))
	var found []Finding
	line, counted := 1, 0
	for _, secret := range merge(s, scan(s)) {
		line += strings.Count(s[counted:secret.start], "\n")
		counted = secret.start
		found = append(found, Finding{Kind: secret.kind, Line: line})
	}
	return found
}

// scan returns what every detector finds. The spans may overlap.
func scan(s string) []span {
	lower := lowerASCII(s)
	return slices.Concat(
		blocks(s), shapedKeys(s, lower), phrases(s, lower), urlPasswords(s), assignments(s, lower), sentences(s, lower), cards(s, lower),
		logins(s, lower), tables(s, lower),
	)
}

// merge sorts spans, joins those that overlap and drops those already masked.
func merge(s string, spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, next := range spans {
		last := len(merged) - 1
		switch {
		case withinMask(s, next):
		case last >= 0 && next.start <= merged[last].end:
			merged[last].end = max(merged[last].end, next.end)
			if next.kind == kindUnclosedSpan {
				merged[last].kind = next.kind
			}
		default:
			merged = append(merged, next)
		}
	}
	return merged
}

func withinMask(s string, secret span) bool {
	from := max(0, secret.end-len(Mask))
	to := min(len(s), secret.start+len(Mask))
	return from < to && strings.Contains(s[from:to], Mask)
}

// mask replaces the spans, which merge has put in order.
func mask(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	copied := 0
	for _, secret := range spans {
		out.WriteString(s[copied:secret.start])
		out.WriteString(Mask)
		if secret.kind == kindUnclosedSpan {
			out.WriteString(CutNotice)
		}
		copied = secret.end
	}
	out.WriteString(s[copied:])
	return out.String()
}

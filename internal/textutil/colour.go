package textutil

import (
	"strings"
)

// escapes matches what programs send a terminal: colours and cursor moves,
// links and titles, and the choice of a character set that ends a colour.
var escapes = LazyRegexp(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0-9A-B])`)

// WithoutColour returns s as a terminal would show it, without its escape
// sequences. It keeps every line.
func WithoutColour(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return escapes().ReplaceAllLiteralString(s, "")
}

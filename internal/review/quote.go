package review

import (
	"fmt"
	"strings"

	"memvault/internal/textutil"
)

// cell returns text as one line of Markdown in which nothing is markup: no
// link, image, HTML, table border or mention.
func cell(text string) string {
	var lines []string
	for line := range strings.Lines(textutil.Clip(text, maxCellBytes)) {
		var out strings.Builder
		for _, r := range textutil.OneLine(line) {
			switch {
			case r == '@':
				out.WriteString("@&#8203;")
			case strings.ContainsRune("\\`*_[]<>|~&$", r):
				out.WriteString(`\` + string(r))
			default:
				out.WriteRune(r)
			}
		}
		if out.Len() > 0 {
			lines = append(lines, out.String())
		}
	}
	return strings.Join(lines, "<br>")
}

func codeSpan(text string) string {
	text = textutil.Clip(textutil.OneLine(text), maxCellBytes)
	if strings.ContainsAny(text, "`|") {
		return "<code>" + cell(text) + "</code>"
	}
	return "`" + text + "`"
}

// codeLines returns the first lines of some code, for a table's cell.
func codeLines(text string) string {
	const most = 20
	var spans []string
	for line := range strings.Lines(text) {
		if len(spans) == most {
			spans = append(spans, fmt.Sprintf("and %d more", strings.Count(strings.TrimSpace(text), "\n")+1-most))
			break
		}
		spans = append(spans, codeSpan(line))
	}
	return strings.Join(spans, "<br>")
}

var plainWord = textutil.LazyRegexp(`^[\pL\pN_][\pL\pN_./-]*$`)

// shellWord returns an id as one word of a command that a reader may paste. One
// that no quotes make safe in every shell is left for them to fill in.
func shellWord(id string) string {
	const longest = 200
	switch {
	case len(id) > longest || strings.HasPrefix(id, "-") || strings.ContainsAny(id, "'`\\‘’‚‛"):
		return "ID"
	case plainWord().MatchString(id):
		return id
	}
	return "'" + id + "'"
}

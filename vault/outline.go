package vault

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"memvault/internal/markdown"
	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// A line is one statement of a body, without markup other than its links.
type line struct {
	text string
	// level is that of a heading, or 0.
	level int
	// callout says that the line is set apart, in a quotation or an admonition.
	callout bool
	// continues says that the line is not the first of its paragraph.
	continues bool
	inList    bool
}

// An outline is what a reader sees of a body. It leaves out code, comments,
// private spans, what is struck out and the boxes that are not ticked.
type outline struct {
	source       []byte
	lines        []line
	inAdmonition bool
}

func outlineOf(body string) []line {
	const longest = 128 << 10
	if len(body) > longest {
		body = body[:strings.LastIndexByte(body[:longest], '\n')+1]
	}
	// After "#", pasted text has a no-break space.
	body = strings.ReplaceAll(textutil.WithoutColour(body), "\u00a0", " ")
	o := outline{source: []byte(redact.WithoutPrivate(body))}
	for block := range markdown.Parse(o.source, "").Children() {
		o.addBlock(block, false)
	}
	return o.lines
}

func (o *outline) addBlock(node ast.Node, quoted bool) {
	if status, _ := extension.TaskStatusOf(node); status == extension.TaskStatusActive {
		return
	}
	switch node := node.(type) {
	case *ast.Heading:
		heading := line{text: textutil.OneLine(o.inline(node)), level: node.Level, callout: quoted}
		if quoted {
			heading.level = 0
		}
		o.lines = append(o.lines, heading)
	case *ast.Paragraph:
		o.addParagraph(o.inline(node), quoted, node.Parent().Kind() == ast.KindListItem)
	case *extast.Table:
		for _, text := range tableFields(o.rows(node)) {
			o.lines = append(o.lines, line{text: text})
		}
	default:
		for child := range node.Children() {
			o.addBlock(child, quoted || node.Kind() == ast.KindBlockquote)
		}
	}
}

// mkDocsAdmonition matches the kind and the title in `!!! warning "Deprecated"`.
var mkDocsAdmonition = textutil.LazyRegexp(`^(?:!!!|\?\?\?\+?) (\w+)(?: "(.*)")?`)

func (o *outline) addParagraph(text string, quoted, inList bool) {
	first := len(o.lines)
	for raw := range strings.Lines(text) {
		raw = textutil.OneLine(raw)
		if rest, isFence := strings.CutPrefix(raw, ":::"); isFence {
			o.inAdmonition = rest != ""
			_, raw = firstWord(rest)
		}
		if m := mkDocsAdmonition().FindStringSubmatch(raw); m != nil {
			raw = cmp.Or(m[2], m[1])
			quoted = true
		}
		if last := len(o.lines) - 1; last >= first && isWrapped(o.lines[last].text, raw) {
			o.lines[last].text += " " + raw
			continue
		}
		for _, statement := range splitCells(raw) {
			continues := len(o.lines) > first
			o.lines = append(o.lines, line{text: statement, callout: quoted || o.inAdmonition, continues: continues, inList: inList})
		}
	}
}

// isWrapped reports whether next goes on with the sentence of the line before.
func isWrapped(before, next string) bool {
	const longest = 1000
	if len(before) > longest || next == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next)
	last := before[strings.LastIndexByte(before, ' ')+1:]
	if hasWord(connectives, last) || strings.HasSuffix(last, ",") {
		return true
	}
	return unicode.IsLower(first) && !strings.Contains(next, ":") && len(strings.Fields(before)) > 2
}

// splitCells splits "Status: accepted | Date: today", and makes a field of "| Status | accepted |".
func splitCells(text string) []string {
	if _, value := splitField(text); isMenu(value) {
		return []string{text}
	}
	var statements []string
	isLabel := false
	for cell := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' || r == '·' }) {
		cell = strings.TrimSpace(cell)
		switch {
		case isLabel:
			statements[len(statements)-1] += ": " + cell
			isLabel = false
		case cell != "":
			statements = append(statements, cell)
			isLabel = labelOf(cell) != noLabel
		}
	}
	return statements
}

func (o *outline) inline(node ast.Node) string {
	var text strings.Builder
	var boldStatuses []string
	for child := range node.Children() {
		switch child := child.(type) {
		case *ast.Text:
			text.WriteString(child.Value.Value(o.source))
			if child.SoftLineBreak() || child.HardLineBreak() {
				text.WriteByte('\n')
			}
		case *ast.Link:
			label := strings.NewReplacer("[", "", "]", "", "|", " ", "\n", " ").Replace(o.inline(child))
			target := strings.NewReplacer("(", "%28", ")", "%29").Replace(child.Destination.Value(o.source))
			if label != "" {
				text.WriteString("[" + label + "](" + target + ")")
			}
		case *ast.Strong:
			strong := o.inline(child)
			// "**Date:** today. **Status:** accepted" is two fields.
			if label := labelOf(strong); label != noLabel && label != successorsLabel || strings.HasSuffix(strong, ":") {
				text.WriteByte('\n')
			}
			if bareStage(strong) != unknown {
				boldStatuses = append(boldStatuses, strong)
			}
			text.WriteString(strong)
		case *ast.RawHTML:
			text.WriteString(tagText(child.Value.Value(o.source)))
		case *ast.CodeSpan, *ast.AutoLink:
			text.WriteString(markdown.Text(child, o.source))
		case *ast.Image:
			if node.Kind() != ast.KindHeading {
				text.WriteString(badgeText(o.inline(child), child.Destination.Value(o.source)))
			}
		case *extast.Strikethrough:
		default:
			text.WriteString(o.inline(child))
		}
	}
	if len(boldStatuses) == 1 {
		return withChoice(text.String(), boldStatuses[0])
	}
	return text.String()
}

// badgeText returns the status that an image shows, if it is a badge. Its address
// may say more than its alternative text: …/badge/status-deprecated-red.
func badgeText(alt, address string) string {
	_, shield, _ := strings.Cut(address, "/badge/")
	shield, _, _ = strings.Cut(strings.Replace(shield, "-", ":", 1), "-")
	for _, field := range []string{shield, alt} {
		if name, value := splitField(field); name == statusLabel && bareStage(value) != unknown {
			return "\n" + field + "\n"
		}
	}
	if s, word, rest := readStatus(alt); s != unknown && rest == "" {
		return word
	}
	return ""
}

// tagText returns what an inline tag stands for. One that is no markup is text, as in Vec<T>.
func tagText(tag string) string {
	switch name, _ := firstWord(tag); {
	case name == "br":
		return "\n"
	case strings.HasPrefix(tag, "<!--"), hasWord(" a img span font b i em strong code sup sub ", name):
		return ""
	}
	return tag
}

func (o *outline) rows(node ast.Node) [][]string {
	var rows [][]string
	for child := range node.Children() {
		if _, isBody := child.(*extast.TableBody); isBody {
			rows = append(rows, o.rows(child)...)
			continue
		}
		var cells []string
		for cell := range child.Children() {
			cells = append(cells, textutil.OneLine(o.inline(cell)))
		}
		rows = append(rows, cells)
	}
	return rows
}

// tableFields reads a table of labels and values, in rows or in columns, as lines of "label: value".
func tableFields(rows [][]string) []string {
	var fields []string
	header := rows[0]
	hasLabelRow := len(header) != 2 || labelOf(header[1]) != noLabel
	if !hasLabelRow && labelOf(header[0]) == statusLabel {
		s, _, _ := readStatus(header[1])
		hasLabelRow = s == unknown && len(rows) > 1 && labelOf(rows[1][0]) == noLabel
	}
	switch {
	case !hasLabelRow:
		for _, row := range rows {
			fields = append(fields, strings.TrimRight(row[0], ":")+": "+strings.Join(row[1:], " "))
		}
	case len(rows) == 2:
		for i, value := range rows[1][:min(len(rows[1]), len(header))] {
			fields = append(fields, header[i]+": "+value)
		}
	default:
		return historyOf(rows)
	}
	return fields
}

// historyOf reads a table with columns of statuses and dates as the lines of a
// history. They have no label, so they count only in a section about the status.
func historyOf(rows [][]string) []string {
	column := func(name label) int {
		return slices.IndexFunc(rows[0], func(cell string) bool { return labelOf(cell) == name })
	}
	status, date := column(statusLabel), column(dateLabel)
	// A table that starts with another column lists other things.
	if min(status, date) != 0 {
		return nil
	}
	var entries []string
	for _, row := range rows[1:] {
		if max(status, date) < len(row) && row[status] != "" && row[date] != "" {
			entries = append(entries, row[status]+" ("+row[date]+")")
		}
	}
	return entries
}

package terminal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"memvault/internal/markdown"
)

// A page lays out the Markdown of one note on a screen.
type page struct {
	screen
	source []byte
}

// blocks returns the lines of a node's children, with a blank one between them
// unless they are tight.
func (p page) blocks(parent ast.Node, width int, tight bool) []string {
	var lines []string
	for node := range parent.Children() {
		block := p.block(node, width)
		if len(lines) > 0 && len(block) > 0 && !tight {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (p page) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return p.wrap(p.spans(node, bold), width)
	case *ast.Paragraph:
		return p.wrap(p.spans(node, plain), width)
	case *ast.CodeBlock:
		return p.code(node.Value.Str(p.source))
	case *ast.HTMLBlock:
		return p.code(node.Value.Str(p.source))
	case *ast.ThematicBreak:
		return []string{p.paint(faint, strings.Repeat("─", max(width, narrowest)))}
	case *ast.Blockquote:
		bar := p.paint(faint, "│") + " "
		return indent(p.blocks(node, width-2, false), bar, bar)
	case *ast.List:
		return p.list(node, width)
	case *gfm.Table:
		return p.table(node, width)
	case *gfm.FootnoteDefinition:
		return p.item(node, "["+node.Label.Value(p.source)+"] ", width, false)
	}
	return p.blocks(node, width, false)
}

// code is never wrapped, so that it can be copied.
func (p page) code(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, p.paint(cyan, strings.TrimSuffix(line, "\n")))
	}
	return indent(lines, "    ", "    ")
}

func (p page) list(list *ast.List, width int) []string {
	var lines []string
	number := list.Start
	for item := range list.Children() {
		marker := "• "
		switch status, isTask := extension.TaskStatusOf(item); {
		case status == extension.TaskStatusCompleted:
			marker = "[x] "
		case isTask:
			marker = "[ ] "
		case list.IsOrdered():
			marker = strconv.Itoa(number) + ". "
		}
		if number++; len(lines) > 0 && !list.IsTight {
			lines = append(lines, "")
		}
		lines = append(lines, p.item(item, marker, width, list.IsTight)...)
	}
	return lines
}

func (p page) item(node ast.Node, marker string, width int, tight bool) []string {
	return indent(p.blocks(node, width-widthOf(marker), tight), p.paint(faint, marker), gap("", widthOf(marker)))
}

// table aligns the columns, or where they would not fit, gives each cell a line.
func (p page) table(table *gfm.Table, width int) []string {
	var rows [][][]span
	widths := make([]int, table.FirstChild().ChildCount())
	addRow := func(row ast.Node, how style) {
		cells := make([][]span, len(widths))
		for i, cell := 0, row.FirstChild(); i < len(cells) && cell != nil; i, cell = i+1, cell.NextSibling() {
			cells[i] = p.spans(cell, how)
			widths[i] = max(widths[i], widthOf(textOf(cells[i])))
		}
		rows = append(rows, cells)
	}
	addRow(table.FirstChild(), bold)
	if body := table.FirstChild().NextSibling(); body != nil {
		for row := range body.Children() {
			addRow(row, plain)
		}
	}
	total := -2
	for _, column := range widths {
		total += column + 2
	}
	if total > width && len(rows) > 1 {
		return p.records(rows[0], rows[1:], width)
	}
	var lines []string
	for _, cells := range rows {
		var line []span
		for i, cell := range cells {
			line = append(append(line, cell...), span{gap(textOf(cell), widths[i]+2), plain})
		}
		lines = append(lines, p.wrap(line, width)...)
	}
	return lines
}

func (p page) records(names [][]span, rows [][][]span, width int) []string {
	var lines []string
	for _, cells := range rows {
		lines = append(lines, "")
		for i, cell := range cells {
			field := slices.Concat(names[i], []span{{": ", plain}}, cell)
			lines = append(lines, indent(p.wrap(field, width-2), "", "  ")...)
		}
	}
	return lines[1:]
}

// spans returns the text inside a node, in styles that add to how.
func (p page) spans(parent ast.Node, how style) []span {
	var spans []span
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Emphasis:
			spans = append(spans, p.spans(node, how.and(italic))...)
		case *ast.Strong:
			spans = append(spans, p.spans(node, how.and(bold))...)
		case *gfm.Strikethrough:
			// The tildes stay, since without them it would read as true.
			spans = append(append(append(spans, span{"~~", faint}), p.spans(node, how.and(struck))...), span{"~~", faint})
		case *ast.CodeSpan:
			spans = append(spans, span{markdown.Text(node, p.source), how.and(cyan)})
		case *ast.Link:
			spans = append(spans, p.link(node, node.Destination.Value(p.source), how)...)
		case *ast.Image:
			spans = append(append(spans, span{"[image] ", faint}), p.link(node, node.Destination.Value(p.source), how)...)
		case *gfm.FootnoteReference:
			spans = append(spans, span{"[" + node.Label.Value(p.source) + "]", faint})
		default:
			spans = append(spans, span{markdown.Text(node, p.source), how})
		}
		if text, ok := node.(*ast.Text); ok && text.HardLineBreak() {
			spans = append(spans, span{"\n", plain})
		}
	}
	return spans
}

// link spells out a web address. Links to notes are listed by id below the text.
func (p page) link(node ast.Node, destination string, how style) []span {
	spans := p.spans(node, how.and(linked))
	if strings.Contains(destination, "://") && destination != textOf(spans) {
		spans = append(spans, span{" (" + destination + ")", faint})
	}
	return spans
}

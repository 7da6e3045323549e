// Package markdown is the one reader of a note's body, in the dialect that
// GitHub and Obsidian have between them.
package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

var dialect = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithAutoHeadingID(),
		parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()),
		// Ahead of the parser of ordinary links, which has priority 200.
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](wikilinkParser{}, 199)),
	)
})

// Parse returns the syntax tree of a note's body. A wikilink becomes an
// ordinary link, and a first heading that only repeats the title is left out.
func Parse(body []byte, title string) ast.Node {
	return tidy(dialect().Parse(body), body, title)
}

func tidy(doc ast.Node, body []byte, title string) ast.Node {
	cutBelow(doc, maxDepth)
	if heading, ok := doc.FirstChild().(*ast.Heading); ok && title != "" && Text(heading, body) == title {
		doc.RemoveChild(heading)
	}
	return doc
}

// maxDepth is deeper than anybody nests. What is below it would cost those who
// walk the tree far more than its size.
const maxDepth = 100

func cutBelow(node ast.Node, depth int) {
	if depth == 0 {
		node.RemoveChildren()
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		cutBelow(child, depth-1)
	}
}

// Text returns the words of an inline node or a paragraph, without markup.
func Text(node ast.Node, source []byte) string {
	var b strings.Builder
	switch node := node.(type) {
	case *ast.Text:
		b.WriteString(node.Value.Value(source))
		if node.SoftLineBreak() || node.HardLineBreak() {
			b.WriteByte(' ')
		}
	case *ast.CodeSpan:
		b.WriteString(node.Value.Value(source))
	case *ast.RawHTML:
		b.WriteString(node.Value.Value(source))
	case *ast.AutoLink:
		b.WriteString(node.Label.Value(source))
	}
	for child := range node.Children() {
		b.WriteString(Text(child, source))
	}
	return b.String()
}

// Raw returns the lines of a paragraph or a heading as written, without their indent.
func Raw(block *ast.BaseBlock, source []byte) string {
	var lines []string
	for _, segment := range block.Source() {
		lines = append(lines, strings.TrimSpace(segment.Str(source)))
	}
	return strings.Join(lines, "\n")
}

// IsFence reports whether a line opens or closes a block of code.
func IsFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// Plain returns a body without markup, each paragraph and line of code on a line.
func Plain(body []byte, title string) string {
	var b strings.Builder
	_ = ast.Walk(Parse(body, title), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeBlock:
			b.WriteString(node.Value.Str(body))
		case *ast.HTMLBlock:
			b.WriteString(node.Value.Str(body))
		}
		if _, holdsText := node.FirstChild().(ast.InlineNode); holdsText {
			b.WriteString(Text(node, body) + "\n")
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return b.String()
}

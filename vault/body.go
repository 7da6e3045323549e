package vault

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"memvault/internal/markdown"
	"memvault/internal/redact"
	"memvault/internal/textutil"
)

var commonMark = sync.OnceValue(func() parser.Parser { return parser.New() })

// readBody adds the #tags and the links in the Markdown.
func (n *Note) readBody() {
	if strings.Contains(n.Body, "[") || len(inlineTags(n.Body)) > 0 {
		prose := n.walkBody()
		n.Tags = append(n.Tags, inlineTags(prose)...)
		n.addWikilinks(prose)
	}
	for _, value := range append(Strings(n.Properties), n.Author, n.Source, n.Session) {
		n.addWikilinks(value)
		if strings.HasPrefix(value, "[") && strings.HasSuffix(value, ".md)") {
			n.Targets = append(n.Targets, LinkKey(value))
		}
	}
	n.Targets = textutil.Unique(n.Targets)
	n.Tidy()
}

// walkBody takes the Markdown links, and returns the
// text outside code. A private span gives a note no tag or link.
func (n *Note) walkBody() string {
	source := []byte(redact.WithoutPrivate(n.Body))
	var prose strings.Builder
	_ = ast.Walk(markdown.Shallow(commonMark().Parse(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if _, isBlock := node.(ast.BlockNode); isBlock {
				prose.WriteByte('\n')
			}
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			if target := node.Destination.Value(source); isNoteTarget(target) {
				n.Targets = append(n.Targets, LinkKey(unescapePath(target)))
			}
			prose.WriteByte('_')
			return ast.WalkSkipChildren, nil
		case *ast.CodeSpan:
			prose.WriteByte('_')
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			prose.Write(node.Value.Bytes(source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				prose.WriteByte('\n')
			}
		}
		return ast.WalkContinue, nil
	})
	return prose.String()
}

func (n *Note) addWikilinks(prose string) {
	for _, after := range strings.Split(prose, "[[")[1:] {
		if target, _, closed := strings.Cut(after, "]]"); closed && !strings.Contains(target, "\n") {
			n.Targets = append(n.Targets, LinkKey(target))
		}
	}
}

// inlineTags finds #tags by Obsidian's rules: after a space, not digits alone.
func inlineTags(prose string) []string {
	var tags []string
	for at, r := range prose {
		if r != '#' {
			continue
		}
		if before, _ := utf8.DecodeLastRuneInString(prose[:at]); at > 0 && !unicode.IsSpace(before) {
			continue
		}
		tag := prose[at+1:]
		if end := strings.IndexFunc(tag, endsTag); end >= 0 {
			tag = tag[:end]
		}
		if strings.ContainsFunc(tag, unicode.IsLetter) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func endsTag(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_-/", r)
}

// AddParagraph adds text to the end of the body.
func (n *Note) AddParagraph(text string) {
	n.Body = trimBlankLines(trimBlankLines(n.Body) + "\n\n" + text)
}

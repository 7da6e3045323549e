package vault

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"

	"memvault/internal/markdown"
	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// readBody adds the #tags and the links in the Markdown. A private span gives a note neither.
func (n *Note) readBody() {
	if strings.Contains(n.Body, "[") || len(inlineTags(n.Body)) > 0 {
		body := redact.WithoutPrivate(n.Body)
		source := []byte(body)
		doc := markdown.Parse(source, "")
		n.Tags = append(n.Tags, inlineTags(proseOf(doc, source))...)
		n.addTargets(markdown.LinksIn(doc, body))
	}
	for _, value := range append(Strings(n.Properties), n.Author, n.Source, n.Session) {
		n.addTargets(markdown.Links(value))
	}
	n.Targets = textutil.Unique(n.Targets)
	n.Tidy()
}

func (n *Note) addTargets(links []markdown.Link) {
	for _, link := range links {
		switch {
		case link.Wiki:
			n.Targets = append(n.Targets, LinkKey(link.Target))
		case !link.Embed && isNoteTarget(link.Target):
			n.Targets = append(n.Targets, LinkKey(unescapePath(link.Target)))
		}
	}
}

// proseOf returns the text outside code and links.
func proseOf(doc ast.Node, source []byte) string {
	var prose strings.Builder
	_ = ast.Walk(doc, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if _, isBlock := node.(ast.BlockNode); isBlock {
				prose.WriteByte('\n')
			}
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link, *ast.AutoLink, *ast.CodeSpan:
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

package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// A Link is a place where Markdown names a destination: a link, an image, a
// wikilink, or the definition that reference links share.
type Link struct {
	// Target is the destination, with any #fragment, and still percent-encoded.
	Target string
	// Label is as it is written. For a wikilink it may be empty.
	Label string
	// Embed is for an image, and for ![[target]].
	Wiki, Embed, Definition bool
	// Whole is all of the link, and Destination the target inside it.
	Whole, Destination Span
}

// ToMarkdownFile reports whether the link leads to a Markdown file by its path.
func (l Link) ToMarkdownFile() bool {
	file, _, _ := strings.Cut(l.Target, "#")
	return !l.Wiki && strings.HasSuffix(file, ".md") && !strings.Contains(file, ":")
}

// A Span is the bytes of a text from Start up to Stop.
type Span struct{ Start, Stop int }

// Links returns the links in a text, in order. What is in code is no link.
func Links(source string) []Link {
	if !strings.Contains(source, "[") {
		return nil
	}
	return LinksIn(Parse([]byte(source), ""), source)
}

// LinksIn is Links for a text that has been parsed.
func LinksIn(doc ast.Node, source string) []Link {
	var links []Link
	data := []byte(source)
	_ = ast.Walk(doc, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			if link, found := linkOf(node, source, data); found {
				links = append(links, link)
			}
		}
		return ast.WalkContinue, nil
	})
	// An image may stand inside a link, and footnotes are moved to the end.
	slices.SortFunc(links, func(a, b Link) int { return cmp.Compare(a.Destination.Start, b.Destination.Start) })
	return links
}

// linkOf takes the text both ways, since a conversion for each link would copy it.
func linkOf(node ast.Node, source string, data []byte) (link Link, found bool) {
	var destination text.SingleLineValue
	switch node := node.(type) {
	case *ast.Link:
		if wiki, isWiki := parseWikilink(source, node.Pos()); isWiki && node.Destination.IsOwned() {
			return wiki, true
		}
		destination, found = node.Destination, node.Reference == nil
	case *ast.Image:
		destination, found = node.Destination, node.Reference == nil
		link.Embed = true
	case *ast.LinkReferenceDefinition:
		destination, found = node.Destination, true
		link.Definition = true
	}
	if !found || destination.IsOwned() {
		return Link{}, false
	}
	at := destination.Index()
	link.Target = destination.Value(data)
	link.Destination = Span{at.Start, at.Stop}
	link.Whole = link.Destination
	labelEnd := strings.LastIndex(source[:at.Start], "](")
	if !link.Definition && labelEnd > node.Pos() && node.Pos() >= 0 {
		link.Whole = Span{node.Pos(), at.Stop + strings.IndexByte(source[at.Stop:], ')') + 1}
		_, link.Label, _ = strings.Cut(source[node.Pos():labelEnd], "[")
	}
	return link, true
}

// Rewrite returns a text with some of its links changed. For each link, change
// returns what to replace, which is its Whole or its Destination, and with what.
// The zero Span leaves the link alone.
func Rewrite(source string, change func(Link) (Span, string)) string {
	var out strings.Builder
	done := 0
	for _, link := range Links(source) {
		if span, replacement := change(link); span != (Span{}) && span.Start >= done {
			out.WriteString(source[done:span.Start] + replacement)
			done = span.Stop
		}
	}
	return out.String() + source[done:]
}

// parseWikilink reads the [[target]], [[target|label]] or ![[embedded]] that starts at an offset.
func parseWikilink(source string, start int) (link Link, found bool) {
	if start < 0 {
		return Link{}, false
	}
	rest, embed := strings.CutPrefix(source[start:], "!")
	rest, opened := strings.CutPrefix(rest, "[[")
	if !opened {
		return Link{}, false
	}
	end := strings.IndexAny(rest, "[]\n")
	if end <= 0 || !strings.HasPrefix(rest[end:], "]]") {
		return Link{}, false
	}
	target, label, _ := strings.Cut(rest[:end], "|")
	target = strings.TrimSuffix(target, `\`) // a table needs \| for |
	inside := len(source) - len(rest)
	return Link{
		Target: strings.TrimSpace(target), Label: label, Wiki: true, Embed: embed,
		Whole:       Span{start, inside + end + len("]]")},
		Destination: Span{inside, inside + len(target)},
	}, true
}

// wikilinkParser makes an ordinary link of a wikilink.
type wikilinkParser struct{}

func (wikilinkParser) Trigger() []byte {
	return []byte{'[', '!'}
}

func (wikilinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	wiki, found := readWikilink(block)
	if !found {
		return nil
	}
	return newLink(wiki.Target, cmp.Or(wiki.Label, wiki.Target))
}

// readWikilink advances past the wikilink that the reader is at, if it is at one.
func readWikilink(block text.Reader) (wiki Link, found bool) {
	line, _ := block.PeekLine()
	// No more is copied than a wikilink could take.
	const opening = len("![[")
	if len(line) < opening || line[1] != '[' {
		return Link{}, false
	}
	end := opening + bytes.IndexAny(line[opening:], "[]") + len("]]")
	if wiki, found = parseWikilink(string(line[:min(end, len(line))]), 0); found {
		block.Advance(wiki.Whole.Stop)
	}
	return wiki, found
}

func newLink(target, label string) *ast.Link {
	link := ast.NewLink(text.NewSingleLineValue(target, text.IdentityDecoder))
	link.AppendChild(ast.NewText(text.NewSingleLineValue(label, text.IdentityDecoder)))
	return link
}

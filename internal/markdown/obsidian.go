package markdown

import (
	"cmp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"memvault/internal/textutil"
)

// The kinds of node that only ParseObsidian makes. goldmark needs them numbered before any renderer is made.
var (
	KindEmbed     = ast.NewNodeKind("Embed")
	KindHighlight = ast.NewNodeKind("Highlight")
	KindCallout   = ast.NewNodeKind("Callout")
	// KindCalloutTitle is the first child of a callout.
	KindCalloutTitle = ast.NewNodeKind("CalloutTitle")
)

// An Embed is ![[Target|Label]]: a picture, a note, or a part of one.
type Embed struct {
	ast.BaseInline
	Target, Label string
}

// Kind implements ast.Node.
func (*Embed) Kind() ast.NodeKind { return KindEmbed }

// Dump implements ast.Node.
func (n *Embed) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// highlight is ==text==.
type highlight struct {
	ast.BaseInline
}

func (*highlight) Kind() ast.NodeKind          { return KindHighlight }
func (n *highlight) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

var obsidian = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithParseDelimiterFunc(parseDelimiter),
		parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()),
		parser.WithInlineParsers(
			util.Prioritized[parser.InlineParser](calloutParser{}, 198),
			util.Prioritized[parser.InlineParser](embedParser{}, 199),
			util.Prioritized[parser.InlineParser](highlightParser{}, 500),
		),
	)
})

// A Reading is a body as Obsidian's reading view takes it.
type Reading struct {
	// Source is what the nodes refer to: the body without its comments.
	Source []byte
	Doc    ast.Node
	// Comments are what stood between %% and %%.
	Comments []string
	// Parts are the headings and the blocks that a link can name, by their Slug.
	Parts map[string]ast.Node
}

// ParseObsidian is Parse with callouts, embeds, highlights, comments and block ids.
func ParseObsidian(body, title string) *Reading {
	r := &Reading{Parts: map[string]ast.Node{}}
	r.Source, r.Comments = withoutComments([]byte(body))
	r.Doc = tidy(obsidian().Parse(r.Source), r.Source, title)
	var quotes []*ast.Blockquote
	_ = ast.Walk(r.Doc, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if quote, is := node.(*ast.Blockquote); is && entering {
			quotes = append(quotes, quote)
		}
		if entering {
			r.addPart(node)
		}
		return ast.WalkContinue, nil
	})
	for _, quote := range quotes {
		makeCallout(quote)
	}
	return r
}

// Slug reduces a heading, a ^block id, or the end of a link to either, to what they have in common.
func Slug(part string) string {
	// Of note#Chapter#Section, the last counts.
	if at := strings.LastIndexByte(part, '#'); at >= 0 && at < len(part)-1 && part[at+1] != ' ' {
		part = part[at+1:]
	}
	part = strings.NewReplacer("'", "", "’", "", ".", "").Replace(strings.ToLower(part))
	return strings.Join(strings.FieldsFunc(part, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }), "-")
}

var blockID = textutil.LazyRegexp(`(?:^|\s)\^([A-Za-z0-9-]+)$`)

func (r *Reading) addPart(node ast.Node) {
	var name string
	switch node.(type) {
	case *ast.Heading:
		name = Text(node, r.Source)
	case *ast.Paragraph:
		last, isText := node.LastChild().(*ast.Text)
		if !isText {
			return
		}
		words := last.Value.Value(r.Source)
		at := blockID().FindStringSubmatchIndex(words)
		if at == nil {
			return
		}
		name = words[at[2]:]
		last.Value = text.NewSingleLineValue(words[:at[0]], text.IdentityDecoder)
		if _, inItem := node.Parent().(*ast.ListItem); inItem {
			node = node.Parent()
		} else if at[0] == 0 && node.FirstChild() == last && node.PreviousSibling() != nil {
			node = node.PreviousSibling() // an id on a line of its own names the list or table above it
		}
	}
	if slug := Slug(name); slug != "" && r.Parts[slug] == nil {
		r.Parts[slug] = node
	}
}

// Narrow leaves only one part of the text: a block, or a heading with all that is under it.
// It reports false if there is no such part.
func (r *Reading) Narrow(part string) bool {
	first := r.Parts[Slug(part)]
	if first == nil {
		return false
	}
	nodes := []ast.Node{first}
	if heading, is := first.(*ast.Heading); is {
		for node := first.NextSibling(); node != nil; node = node.NextSibling() {
			if next, is := node.(*ast.Heading); is && next.Level <= heading.Level {
				break
			}
			nodes = append(nodes, node)
		}
	} else if _, is := first.(*ast.ListItem); is {
		nodes = nodes[:0]
		for node := range first.Children() {
			nodes = append(nodes, node)
		}
	}
	r.Doc = ast.NewDocument()
	for _, node := range nodes {
		move(node, r.Doc)
	}
	return true
}

func move(node, to ast.Node) {
	if from := node.Parent(); from != nil {
		from.RemoveChild(node)
	}
	to.AppendChild(node)
}

// parseDelimiter lets **「this」** be bold between Chinese or Japanese words, which CommonMark does not.
func parseDelimiter(block text.Reader, minimum int, processor parser.DelimiterProcessor, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	run := 0
	for run < len(line) && line[run] == line[0] {
		run++
	}
	isWide := func(r rune) bool {
		return textutil.IsCJK(r) || r >= 0x3000 && r <= 0x303F || r >= 0xFF00 && r <= 0xFFEF
	}
	besideWide := isWide(block.PrecedingCharacter()) || run < len(line) && isWide(util.ToRune(line, run))
	if besideWide && line[0] != '_' {
		return parser.ParseDelimiterSimple(block, minimum, processor, pc)
	}
	return parser.ParseDelimiter(block, minimum, processor, pc)
}

type highlightParser struct{}

func (highlightParser) Trigger() []byte { return []byte{'='} }

func (p highlightParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if block.PrecedingCharacter() == '=' || len(line) < 2 || line[1] != '=' || len(line) > 2 && line[2] == '=' {
		return nil
	}
	return parseDelimiter(block, len("=="), p, pc)
}

func (highlightParser) IsDelimiter(b byte) bool { return b == '=' }

func (highlightParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (highlightParser) OnMatch(int) ast.Node {
	n := &highlight{}
	n.Init(n)
	return n
}

// embedParser is wikilinkParser, but for embeds and the labels of links to a heading.
type embedParser struct {
	wikilinkParser
}

func (embedParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	wiki, found := readWikilink(block)
	switch {
	case !found:
		return nil
	case wiki.Embed:
		n := &Embed{Target: wiki.Target, Label: wiki.Label}
		n.Init(n)
		return n
	}
	return newLink(wiki.Target, cmp.Or(wiki.Label, PartLabel(wiki.Target)))
}

// PartLabel words a wikilink's target as Obsidian does: "note > heading".
func PartLabel(target string) string {
	return strings.ReplaceAll(strings.TrimPrefix(target, "#"), "#", " > ")
}

package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"memvault/internal/textutil"
)

// A Callout is a quotation that starts with [!type].
type Callout struct {
	ast.BaseBlock
	// Type is in lower case.
	Type string
	// Fold is "-" for one that starts folded, "+" for one that can be, and else "".
	Fold string
}

// Kind implements ast.Node.
func (*Callout) Kind() ast.NodeKind { return KindCallout }

// Dump implements ast.Node.
func (n *Callout) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// calloutTitle is first the mark at the start of a quotation, and then gains the rest of its line.
type calloutTitle struct {
	ast.BaseInline
	callout *Callout
}

func (*calloutTitle) Kind() ast.NodeKind          { return KindCalloutTitle }
func (n *calloutTitle) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

var calloutMark = textutil.LazyRegexp(`^\[!([\pL\d_-]+)(?:\|[^\]]*)?\]([+-]?)[ \t]*`)

type calloutParser struct{}

func (calloutParser) Trigger() []byte { return []byte{'['} }

func (calloutParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	_, isParagraph := parent.(*ast.Paragraph)
	_, isQuoted := parent.Parent().(*ast.Blockquote)
	if !isParagraph || !isQuoted || parent.HasChildren() || parent.PreviousSibling() != nil {
		return nil
	}
	line, _ := block.PeekLine()
	mark := calloutMark().FindSubmatch(line)
	if mark == nil {
		return nil
	}
	block.Advance(len(mark[0]))
	title := &calloutTitle{callout: &Callout{Type: strings.ToLower(string(mark[1])), Fold: string(mark[2])}}
	title.Init(title)
	title.callout.Init(title.callout)
	if strings.TrimSpace(string(line[len(mark[0]):])) == "" {
		letters := []rune(title.callout.Type)
		name := strings.ToUpper(string(letters[0])) + string(letters[1:])
		title.AppendChild(ast.NewText(text.NewSingleLineValue(name, text.IdentityDecoder)))
	}
	return title
}

// makeCallout replaces a quotation that starts with a callout's mark.
func makeCallout(quote *ast.Blockquote) {
	opening := quote.FirstChild()
	if opening == nil {
		return
	}
	title, marked := opening.FirstChild().(*calloutTitle)
	if !marked {
		return
	}
	move(title, title.callout)
	for opening.HasChildren() {
		node := opening.FirstChild()
		move(node, title)
		if words, is := node.(*ast.Text); is && (words.SoftLineBreak() || words.HardLineBreak()) {
			words.SetSoftLineBreak(false)
			words.SetHardLineBreak(false)
			break
		}
	}
	if !opening.HasChildren() {
		quote.RemoveChild(opening)
	}
	for quote.HasChildren() {
		move(quote.FirstChild(), title.callout)
	}
	quote.Parent().ReplaceChild(quote, title.callout)
}

package viewer

import (
	"bytes"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"

	"memvault/internal/markdown"
	"memvault/vault"
)

// partPrefix keeps the ids of a note's headings apart from those of the page.
const partPrefix = "at-"

// A proseRenderer renders notes' bodies. HTML in them is shown as text, and only
// the vault's pictures as pictures, so that reading a note runs nothing and
// fetches nothing from elsewhere.
type proseRenderer struct {
	// follow returns the whole note that a link in another leads to, or nil, and picture the address of a picture, or "".
	follow  func(from *vault.Note, target string, whole bool) *vault.Note
	picture func(from *vault.Note, target string) string

	// open are the notes being rendered, the outermost first.
	open []openPart
	// embedded counts the bytes of the notes that have been embedded.
	embedded int
}

type openPart struct {
	*vault.Note
	part string
}

func (p *proseRenderer) current() *vault.Note {
	return p.open[len(p.open)-1].Note
}

// onPage renders a note for its own page, where links can name its parts.
func (p *proseRenderer) onPage(n *vault.Note) (template.HTML, error) {
	reading := markdown.ParseObsidian(n.Body, n.Title)
	for slug, node := range reading.Parts {
		node.SetAttribute("id", text.NewMultiLineValue(partPrefix+slug, text.IdentityDecoder))
	}
	return p.render(openPart{Note: n}, reading)
}

// inList renders one note among others.
func (p *proseRenderer) inList(n *vault.Note) (template.HTML, error) {
	return p.render(openPart{Note: n}, markdown.ParseObsidian(n.Body, n.Title))
}

func (p *proseRenderer) render(part openPart, reading *markdown.Reading) (template.HTML, error) {
	p.open = append(p.open, part)
	defer func() { p.open = slices.Delete(p.open, len(p.open)-1, len(p.open)) }()
	link, literal := html.NodeRendererFunc(p.renderLink), html.NodeRendererFunc(renderAsText)
	r := html.New(
		html.WithExtensions(
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer(),
			extension.NewTaskListItemHTMLRenderer(),
			extension.NewFootnoteHTMLRenderer(),
		),
		html.WithHardWraps(),
		html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
			ast.KindLink: link, ast.KindAutoLink: link,
			ast.KindHTMLBlock: literal, ast.KindRawHTML: literal,
			ast.KindImage:             html.NodeRendererFunc(p.renderImage),
			markdown.KindEmbed:        html.NodeRendererFunc(p.renderEmbed),
			markdown.KindHighlight:    html.NodeRendererFunc(renderHighlight),
			markdown.KindCallout:      html.NodeRendererFunc(renderCallout),
			markdown.KindCalloutTitle: html.NodeRendererFunc(renderCalloutTitle),
		}),
	)
	var out bytes.Buffer
	err := r.Render(&out, reading.Source, reading.Doc)
	// Obsidian hides comments, but agents read them, so a reader must be able to.
	if len(reading.Comments) > 0 && len(p.open) == 1 {
		fmt.Fprintf(&out, `<details class="comments"><summary>%s, which agents read too</summary>`, count(len(reading.Comments), "comment"))
		for _, comment := range reading.Comments {
			fmt.Fprintf(&out, "<p>%s</p>", template.HTMLEscapeString(comment))
		}
		out.WriteString("</details>")
	}
	return template.HTML(out.String()), err
}

func renderAsText(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	format, text := "%s", markdown.Text(node, source)
	if block, ok := node.(*ast.HTMLBlock); ok {
		format, text = "<pre><code>%s</code></pre>\n", block.Value.Str(source)
	}
	_, err := fmt.Fprintf(w, format, template.HTMLEscapeString(text))
	return ast.WalkSkipChildren, err
}

// enclose writes what goes before a node's children, or after them.
func enclose(w io.Writer, entering bool, start, end string) (ast.WalkStatus, error) {
	if !entering {
		start = end
	}
	_, err := io.WriteString(w, start)
	return ast.WalkContinue, err
}

func renderHighlight(w io.Writer, _ []byte, _ ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	return enclose(w, entering, "<mark>", "</mark>")
}

func renderCallout(w io.Writer, _ []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	callout := node.(*markdown.Callout)
	attributes := ` class="callout" data-callout="` + template.HTMLEscapeString(callout.Type) + `"`
	switch callout.Fold {
	case "":
		return enclose(w, entering, "<div"+attributes+">", "</div>\n")
	case "+":
		attributes += " open"
	}
	return enclose(w, entering, "<details"+attributes+">", "</details>\n")
}

func renderCalloutTitle(w io.Writer, _ []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if callout, is := node.Parent().(*markdown.Callout); is && callout.Fold != "" {
		return enclose(w, entering, "<summary>", "</summary>\n")
	}
	return enclose(w, entering, `<p class="title">`, "</p>\n")
}

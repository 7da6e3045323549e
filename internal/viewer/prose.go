package viewer

import (
	"bytes"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"

	"memvault/internal/markdown"
	"memvault/vault"
)

// A resolver returns the viewer's address for a link's destination inside the
// repository, or "" if nothing is there.
type resolver func(destination string) string

// prose renders a note's body. HTML in it is shown as text, and an image as a
// link, so that reading a note runs nothing and fetches nothing.
func prose(note *vault.Note, resolve resolver) (template.HTML, error) {
	link := html.NodeRendererFunc(resolve.renderLink)
	literal := html.NodeRendererFunc(renderAsText)
	r := html.New(
		html.WithExtensions(
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer(),
			extension.NewTaskListItemHTMLRenderer(),
			extension.NewFootnoteHTMLRenderer(),
		),
		html.WithLineBreakStrategy(html.SimpleEastAsianLineBreakStrategy),
		html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
			ast.KindLink: link, ast.KindAutoLink: link, ast.KindImage: link,
			ast.KindHTMLBlock: literal, ast.KindRawHTML: literal,
		}),
	)
	source := []byte(note.Body)
	var out bytes.Buffer
	err := r.Render(&out, source, markdown.Parse(source, note.Title))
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

func (resolve resolver) renderLink(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	var destination, label string
	switch node := node.(type) {
	case *ast.Link:
		destination = node.Destination.Value(source)
	case *ast.AutoLink:
		destination, label = node.Destination.Value(source), node.Label.Value(source)
	case *ast.Image:
		destination, label = node.Destination.Value(source), "[image] "
	}
	start, end := `<span class="dangling" title="`+template.HTMLEscapeString(destination)+`">`, "</span>"
	if _, nested := node.Parent().(*ast.Link); nested {
		start, end = "", ""
	} else if address := resolve.address(destination); address != "" {
		start, end = `<a href="`+template.HTMLEscapeString(address)+`">`, "</a>"
	}
	markup := end
	if entering {
		markup = start + template.HTMLEscapeString(label)
	}
	_, err := io.WriteString(w, markup)
	return ast.WalkContinue, err
}

// address returns where a link may lead: the web, an email, a heading of this
// page, or another page of the viewer.
func (resolve resolver) address(destination string) string {
	if strings.HasPrefix(destination, "#") {
		return destination
	}
	if u, err := url.Parse(destination); err == nil && (u.Scheme == "http" || u.Scheme == "https" || u.Scheme == "mailto") {
		return u.String()
	}
	return resolve(destination)
}

package viewer

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer"

	"memvault/internal/markdown"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// Past these limits an embed is shown as a link. Each costs at least leastEmbedded.
const (
	deepestEmbed  = 4
	mostEmbedded  = 2 * vault.MaxNoteSize
	leastEmbedded = 16 << 10
)

// renderer returns what renders a note, with links to the notes of this view.
func (b *browser) renderer(n *memory.Result) *proseRenderer {
	return &proseRenderer{
		follow: func(from *vault.Note, target string, whole bool) *vault.Note {
			d, found := b.Follow(from.Name, target)
			if !found {
				return nil
			}
			if !whole {
				return d.Note()
			}
			if loaded, err := b.view.Load(d); err == nil {
				return loaded.Note
			}
			return nil
		},
		picture: func(from *vault.Note, target string) string {
			if n.Foreign || from.IsDocument() {
				return ""
			}
			return b.Picture(from.Name, target)
		},
	}
}

func unescaped(destination string) string {
	if text, err := url.PathUnescape(destination); err == nil {
		return text
	}
	return destination
}

// address returns where a link may lead: the web, an email, a note or a part of one, or a picture. Otherwise it is "".
func (p *proseRenderer) address(destination string) string {
	if u, err := url.Parse(destination); err == nil && (u.Scheme == "http" || u.Scheme == "https" || u.Scheme == "mailto") {
		return u.String()
	}
	target, part, _ := strings.Cut(unescaped(destination), "#")
	var fragment string
	if part != "" {
		fragment = "#" + url.PathEscape(partPrefix+markdown.Slug(part))
	}
	if target == "" {
		// An imported id, such as #39050, looks like a heading.
		if n := p.follow(p.current(), "#"+part, false); n != nil {
			return noteAddress(n.ID)
		}
		return noteAddress(p.current().ID) + fragment
	}
	if n := p.follow(p.current(), target, false); n != nil {
		return noteAddress(n.ID) + fragment
	}
	return p.picture(p.current(), target)
}

// anchor returns the tags around a link's label.
func (p *proseRenderer) anchor(destination string) (start, end string) {
	if address := p.address(destination); address != "" {
		return `<a href="` + template.HTMLEscapeString(address) + `">`, "</a>"
	}
	return `<span class="dangling" title="` + template.HTMLEscapeString(destination) + `">`, "</span>"
}

func (p *proseRenderer) link(destination, label string) string {
	start, end := p.anchor(destination)
	return start + template.HTMLEscapeString(label) + end
}

func isInLink(node ast.Node) bool {
	_, inLink := node.Parent().(*ast.Link)
	return inLink
}

func (p *proseRenderer) renderLink(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	var destination, label, start, end string
	switch node := node.(type) {
	case *ast.Link:
		destination = node.Destination.Value(source)
	case *ast.AutoLink:
		destination, label = node.Destination.Value(source), node.Label.Value(source)
	}
	if !isInLink(node) {
		start, end = p.anchor(destination)
	}
	return enclose(w, entering, start+template.HTMLEscapeString(label), end)
}

// whole writes the markup of a node and its children.
func whole(w io.Writer, entering bool, markup func() string) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	_, err := io.WriteString(w, markup())
	return ast.WalkSkipChildren, err
}

func (p *proseRenderer) renderImage(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	return whole(w, entering, func() string {
		return p.embed(node.(*ast.Image).Destination.Value(source), markdown.Text(node, source), isInLink(node))
	})
}

func (p *proseRenderer) renderEmbed(w io.Writer, _ []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	embed := node.(*markdown.Embed)
	return whole(w, entering, func() string { return p.embed(embed.Target, embed.Label, isInLink(node)) })
}

// sized matches the end of a picture's label: "300" or "A map|300x200".
var sized = textutil.LazyRegexp(`(?:^|\|)\s*(\d{1,4})(?:x(\d{1,4}))?\s*$`)

// embed returns a picture of the vault or a note in place, and anything else as a link.
func (p *proseRenderer) embed(destination, label string, inLink bool) string {
	var size string
	if match := sized().FindStringSubmatch(label); match != nil {
		label, size = strings.TrimSuffix(label, match[0]), ` width="`+match[1]+`"`
		if match[2] != "" {
			size += ` height="` + match[2] + `"`
		}
	}
	label = cmp.Or(label, markdown.PartLabel(destination))
	if address := p.picture(p.current(), unescaped(destination)); address != "" {
		return fmt.Sprintf(`<img src="%s" alt="%s"%s>`, template.HTMLEscapeString(address), template.HTMLEscapeString(label), size)
	}
	if isPicture(destination) || strings.Contains(destination, "://") {
		label = "[image] " + label
	}
	if inLink {
		return template.HTMLEscapeString(label)
	}
	if title, text := p.embeddedNote(destination); text != "" {
		return `<div class="embed"><p class="title">` + p.link(destination, title) + "</p>" + string(text) + "</div>"
	}
	return p.link(destination, label)
}

func (p *proseRenderer) embeddedNote(destination string) (title string, text template.HTML) {
	if len(p.open) > deepestEmbed || p.embedded > mostEmbedded {
		return "", ""
	}
	p.embedded += leastEmbedded
	target, part, _ := strings.Cut(unescaped(destination), "#")
	n := p.current()
	if target != "" {
		n = p.follow(n, target, true)
	}
	if n == nil || slices.ContainsFunc(p.open, func(open openPart) bool { return open.Name == n.Name && open.part == part }) {
		return "", ""
	}
	p.embedded += len(n.Body)
	reading := markdown.ParseObsidian(n.Body, n.Title)
	if part != "" && markdown.Slug(part) != markdown.Slug(n.Title) && !reading.Narrow(part) {
		return "", ""
	}
	text, _ = p.render(openPart{n, part}, reading) // a buffer takes every write
	return n.Title, text
}

// property renders the value of a property, which is text but for its links.
func (p *proseRenderer) property(n *vault.Note, value string) template.HTML {
	p.open = []openPart{{Note: n}}
	var out strings.Builder
	done := 0
	for _, link := range markdown.Links(value) {
		if link.Whole.Start >= done {
			out.WriteString(template.HTMLEscapeString(value[done:link.Whole.Start]))
			out.WriteString(p.link(link.Target, cmp.Or(link.Label, markdown.PartLabel(link.Target))))
			done = link.Whole.Stop
		}
	}
	p.open = nil
	return template.HTML(out.String() + template.HTMLEscapeString(value[done:]))
}

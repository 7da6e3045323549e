package distill

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"memvault/internal/distill/cue"
	"memvault/internal/markdown"
)

// A reader turns Markdown into paragraphs. It leaves out code and quotations.
type reader struct {
	source  []byte
	heading string
	section section
	level   int  // of the heading that set section; 0 if a label did
	mood    mood // left by a paragraph that was all chatter, for the next one
}

func parse(text string) []paragraph {
	r := reader{source: []byte(text)}
	return r.blocks(markdownParser().Parse(r.source))
}

var markdownParser = sync.OnceValue(func() parser.Parser { return parser.New() })

func (r *reader) blocks(parent ast.Node) []paragraph {
	var paragraphs []paragraph
	led := false // whether the last paragraph comes right before this block
	for node := range parent.Children() {
		count := len(paragraphs)
		switch node := node.(type) {
		case *ast.Heading:
			r.enter(cleanInline(markdown.Raw(&node.BaseBlock, r.source)), node.Level)
		case *ast.Paragraph:
			if p, ok := r.paragraph(node); ok {
				paragraphs = append(paragraphs, p)
			}
		case *ast.List:
			// Some clients rule lines around a lesson that is no part of the report.
			if before, ok := node.PreviousSibling().(*ast.Paragraph); ok && strings.HasSuffix(markdown.Raw(&before.BaseBlock, r.source), "──`") {
				break
			}
			items := r.items(node)
			if last := len(paragraphs) - 1; last >= 0 && led && paragraphs[last].leads() {
				paragraphs[last].items = append(paragraphs[last].items, items...)
			} else if chain, ok := asChain(items); ok {
				paragraphs = append(paragraphs, chain)
			} else {
				paragraphs = append(paragraphs, items...)
			}
		}
		led = node.Kind() == ast.KindParagraph && len(paragraphs) > count && presentations.Prefix(paragraphs[count].last().folded) == 0
	}
	return paragraphs
}

func (r *reader) items(list ast.Node) []paragraph {
	var items []paragraph
	for node := range list.Children() {
		inner := *r
		blocks := inner.blocks(node)
		if len(blocks) == 0 {
			continue
		}
		item := blocks[0]
		item.listed = true
		item.items = append(item.items, blocks[1:]...)
		items = append(items, item)
	}
	r.mood = plain
	return items
}

// asChain joins a list under "What went wrong" into one paragraph, since its
// items are the steps of one explanation.
func asChain(items []paragraph) (paragraph, bool) {
	var chain paragraph
	for _, item := range items {
		if !item.sentences[0].section.diagnoses() || item.last().section != item.sentences[0].section || item.last().section != items[0].last().section || len(item.items) > 0 {
			return chain, false
		}
		item.last().set(withStop(item.last().text))
		chain.heading, chain.sentences = item.heading, append(chain.sentences, item.sentences...)
	}
	return chain, len(items) > 1
}

// enter starts what is under a heading. One that names no section, such as a
// file's name, stays in the section of the heading above it.
func (r *reader) enter(heading string, level int) {
	r.heading = strings.TrimRight(heading, ":： ")
	if named := headingSection(cue.Fold(r.heading)); named != noSection || level <= r.level || r.level == 0 && r.section != changeSection {
		r.section, r.level = named, level
	}
}

func (r *reader) paragraph(node *ast.Paragraph) (paragraph, bool) {
	raw := markdown.Raw(&node.BaseBlock, r.source)
	first, rest, _ := strings.Cut(raw, "\n")
	crossed := strings.HasPrefix(raw, "❌")
	if isBold(first) && (node.Parent().Kind() != ast.KindListItem || sectionOf(cue.Fold(cleanInline(first))) != noSection) {
		r.enter(cleanInline(first), 7)
		raw = rest
	}
	if strings.HasPrefix(raw, "|") {
		return paragraph{heading: r.heading, sentences: []sentence{{chatter: true}}, table: raw, items: r.fileRows(raw)}, true
	}
	// A table may follow on the next line.
	if raw, _, _ = strings.Cut(raw, "\n|"); raw == "" || strings.Contains(raw, "──") {
		return paragraph{}, false
	}
	if r.level == 0 && node.Parent().Kind() != ast.KindListItem && node.PreviousSibling() != nil && node.PreviousSibling().Kind() == ast.KindList {
		r.section = noSection // a label holds for its list alone
	}
	next := node.NextSibling()
	beforeList := next != nil && next.Kind() == ast.KindList
	if raw = cleanInline(raw); beforeList && withStop(raw) != raw && !strings.HasSuffix(raw, ":") && !strings.HasSuffix(raw, "：") {
		raw += ":"
	}
	if lead := cue.Fold(raw); beforeList && !strings.Contains(lead, "`") && len(splitSentences(raw)) == 1 && sectionOf(strings.TrimRight(lead, ":")) == noSection {
		// "Two things I didn't touch:" heads its list.
		if named := headingSection(lead); named == openSection || named == caveatSection {
			r.section, r.level = named, 0
			return paragraph{}, false
		}
	}
	p := paragraph{heading: r.heading, sentences: r.sentences(raw)}
	if len(p.sentences) == 0 {
		return p, false
	}
	p.against = crossed || p.sentences[0].section == costSection
	if p.leads() && !beforeList {
		last := p.last()
		if closed := last.closed(); closed != "" {
			last.set(closed)
		} else {
			last.chatter = true
		}
	}
	return p, true
}

// fileRows reads a table of files and their changes as a list of changes.
func (r *reader) fileRows(table string) []paragraph {
	header, rows, _ := strings.Cut(table, "\n")
	if fileColumns.Prefix(strings.TrimLeft(cue.Fold(header), "| ")) == 0 {
		return nil
	}
	var items []paragraph
	for row := range strings.Lines(rows) {
		file, change, _ := strings.Cut(strings.Trim(cleanInline(row), "| "), " | ")
		inner := reader{section: changeSection}
		if sentences := inner.sentences(file + " — " + change); change != "" && !strings.HasPrefix(change, "-") && len(sentences) > 0 {
			items = append(items, paragraph{sentences: sentences, listed: true})
		}
	}
	return items
}

func isBold(line string) bool {
	line = strings.TrimRight(line, ":： ")
	return strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "**") == 2 &&
		width(line) < 60 && !strings.HasSuffix(line, ".**") && !strings.HasSuffix(line, "。**")
}

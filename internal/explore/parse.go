//go:build cgo

package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"memvault/internal/textutil"
)

const canParse = true

// parseFile returns a file's symbols in order, and whether it has syntax errors.
func parseFile(ctx context.Context, lang *language, src *source) (symbols []Symbol, broken bool) {
	if lang.name != "Vue" {
		return parseSpan(ctx, lang, src, 0, len(src.text))
	}
	symbols = []Symbol{}
	for _, at := range vueScript().FindAllStringSubmatchIndex(src.text, -1) {
		scriptLang := languageOf(".ts")
		if attributes := src.text[at[2]:at[3]]; strings.Contains(attributes, "tsx") || !strings.Contains(attributes, "ts") {
			scriptLang = languageOf(".tsx")
		}
		found, bad := parseSpan(ctx, scriptLang, src, at[4], at[5])
		symbols = append(symbols, found...)
		broken = broken || bad
	}
	return symbols, broken
}

// vueScript finds the attributes and the text of a component's scripts. An
// HTML parser would stumble over the expressions in its template.
var vueScript = textutil.LazyRegexp(`(?ms)(?:^|>)\s*<script((?:[^>"']|"[^"]*"|'[^']*')*)>(.*?)(?:</script>|\z)`)

// parseSpan reads src.text[from:to]. Where that has syntax errors, it also
// reads the top-level blocks one by one, so that a missing brace or quote
// spoils its own block and no other.
func parseSpan(ctx context.Context, lang *language, src *source, from, to int) (symbols []Symbol, broken bool) {
	p := newParser(lang, src)
	defer p.parser.Close()
	symbols, fault := p.parse(ctx, span{from, to}, scope{})
	if fault >= 0 && strings.HasPrefix(lang.grammar, "c") {
		p.plain = withoutMacros(lang, src.text)
		symbols, fault = p.parse(ctx, span{from, to}, scope{})
	}
	broken = fault >= 0
	if lang.grammar == "kotlin" {
		fault = from // it takes some annotated declarations for calls, and sees no error
	} else if !broken {
		return symbols, false
	}
	type place struct {
		name string
		line int
	}
	known := map[place]int{}
	for i, s := range symbols {
		known[place{s.Name, s.nameLine}] = i
	}
	for _, block := range blocks(src, from, to) {
		// A grammar that has lost its way can also take later blocks for a string.
		if block.to <= fault || ctx.Err() != nil {
			continue
		}
		found, blockFault := p.parse(ctx, block, scope{})
		if blockFault >= 0 {
			found = append(found, salvage(src, block, found)...)
		}
		// Only in C and its kin does a line at the margin often belong to a namespace.
		mayReplace := broken && !strings.HasPrefix(lang.grammar, "c")
		for _, s := range found {
			if i, ok := known[place{s.Name, s.nameLine}]; !ok {
				symbols = append(symbols, s)
			} else if mayReplace && (blockFault < 0 || s.EndLine < symbols[i].EndLine) {
				symbols[i] = s
			}
		}
	}
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return cmp.Compare(a.Line, b.Line) })
	return symbols, broken
}

type parser struct {
	parser *sitter.Parser
	walker walker
	// plain is what the grammar is shown: the file, with some of it blanked.
	plain string
}

func newParser(lang *language, src *source) *parser {
	useSystemAllocator()
	p := &parser{
		parser: sitter.NewParser(), plain: src.text,
		walker: walker{lang: lang, kinds: declarations(lang.grammar), src: src},
	}
	if lang.grammar == "kotlin" {
		// The grammar takes some annotation classes for infix calls, and sees no error.
		p.plain = strings.ReplaceAll(p.plain, "annotation class", "           class")
	}
	// This fails only for a grammar of another ABI version, which any test would show.
	_ = p.parser.SetLanguage(sitter.NewLanguage(grammar(lang.grammar)))
	return p
}

// parse returns the symbols in a stretch, and the offset of its first
// top-level node with an error, or -1.
func (p *parser) parse(ctx context.Context, stretch span, in scope) (symbols []Symbol, fault int) {
	text := p.plain[stretch.from:stretch.to]
	tree := p.parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		if offset >= len(text) || ctx.Err() != nil {
			return nil
		}
		return []byte(text[offset:min(offset+16<<10, len(text))])
	}, nil, nil)
	defer tree.Close()

	w, root := p.walker, tree.RootNode()
	w.offset, w.symbols = stretch.from, []Symbol{}
	w.expand = func(body span, in scope) []Symbol {
		if symbols, fault := p.parse(ctx, body, in); fault < 0 {
			return symbols
		}
		return nil
	}
	w.visitChildren(root, in, len(w.src.starts))
	if !root.HasError() {
		return w.symbols, -1
	}
	for child := range children(root) {
		if child.HasError() && !root.IsError() {
			return w.symbols, w.start(child)
		}
	}
	return w.symbols, stretch.from
}

package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"memvault/internal/textutil"
)

// A Section is a part of a text, with the heading that it stands under.
type Section struct {
	Heading string
	Text    string
}

// A cut is a place where a section may start.
type cut struct {
	at int
	// level is that of a heading, or betweenBlocks.
	level   int
	heading string
}

const betweenBlocks = 7

// Split cuts a text at its chief headings, then whatever is still over size bytes at
// lesser ones, and last between blocks or lines. The first section is what stands
// before the first cut, with the title. The sections, of which there are about most
// at the most, make up the text.
func Split(text string, size, most int) []Section {
	cuts := cutsOf(text)
	s := splitter{size: max(size, 2*len(text)/most), chosen: []cut{{}}}
	if headings := len(cuts) - len(below(cuts, betweenBlocks-1)); headings > most {
		s.least = len(text) / most
	}
	s.choose(cuts, 0, len(text))
	var sections []Section
	for i, c := range s.chosen {
		end := len(text)
		if i+1 < len(s.chosen) {
			end = s.chosen[i+1].at
		}
		for _, piece := range atLines(text[c.at:end], 2*s.size) {
			sections = append(sections, Section{c.heading, piece})
		}
	}
	return sections
}

// cutsOf returns the start of each outermost block, so never a line of code that looks like a heading.
func cutsOf(text string) []cut {
	source := []byte(text)
	var cuts []cut
	last, heading, wasHeading := 0, "", false
	for block := range Parse(source, "").Children() {
		at := strings.LastIndexByte(text[:min(max(block.Pos(), 0), len(text))], '\n') + 1
		level := betweenBlocks
		h, isHeading := block.(*ast.Heading)
		if isHeading {
			level, heading = h.Level, textutil.OneLine(Text(h, source))
		}
		// A heading stays with the block below it.
		if at > last && (isHeading || !wasHeading) {
			cuts = append(cuts, cut{at, level, heading})
			last = at
		}
		wasHeading = isHeading
	}
	return cuts
}

type splitter struct {
	size, least int
	chosen      []cut
}

// choose picks from the cuts between start and end.
func (s *splitter) choose(cuts []cut, start, end int) {
	if end-start <= s.size || len(cuts) == 0 {
		return
	}
	level := betweenBlocks
	for _, c := range cuts {
		level = min(level, c.level)
	}
	first := 0
	for i, c := range cuts {
		next := end
		if i+1 < len(cuts) {
			next = cuts[i+1].at
		}
		stillFits := level == betweenBlocks && next-start <= s.size
		if c.level != level || stillFits || c.at-start < s.least {
			continue
		}
		if level != betweenBlocks {
			s.choose(below(cuts[first:i], level), start, c.at)
		}
		s.chosen = append(s.chosen, c)
		first, start = i+1, c.at
	}
	s.choose(below(cuts[first:], level), start, end)
}

// below returns the cuts of a lesser rank than level.
func below(cuts []cut, level int) []cut {
	var lesser []cut
	for _, c := range cuts {
		if c.level > level {
			lesser = append(lesser, c)
		}
	}
	return lesser
}

// atLines cuts one long block, such as a list, into pieces of about half of longest.
func atLines(text string, longest int) []string {
	var pieces []string
	for len(text) > longest {
		end := strings.IndexByte(text[longest/2:len(text)-1], '\n')
		if end < 0 {
			break
		}
		end += longest/2 + 1
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}

// CodeSpans returns the text of each `span`.
func CodeSpans(text string) []string {
	if !strings.Contains(text, "`") {
		return nil
	}
	source := []byte(text)
	var spans []string
	_ = ast.Walk(Parse(source, ""), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if span, isSpan := node.(*ast.CodeSpan); isSpan && entering {
			spans = append(spans, span.Value.Value(source))
		}
		return ast.WalkContinue, nil
	})
	return spans
}

package importer

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"memvault/internal/markdown"
	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// What commit messages, pull requests and issues have in common: a subject,
// and a text that may explain it among much that is only paperwork.

const (
	// minProseWords make a paragraph more than a second subject.
	minProseWords = 8
	// minItemWords make an item of a list more than one more thing done.
	minItemWords   = 16
	maxDescription = 200
	maxMessage     = 4000
)

var (
	hidden      = textutil.LazyRegexp(`(?is)<!--.*?(-->|$)|<details\b.*?</details>|!\[[^\]\n]*\]\([^)\n]*\)|<img\b[^>]*>`)
	boilerplate = textutil.LazyRegexp(`(?i)^\s*(` +
		`([a-z-]+-(by|on|id|to)|cc|git-svn-id|reviewers?|differential revision|[a-z]+-(session|checkpoint)):\s.*` +
		`|(close[sd]?|fix(e[sd])?|resolve[sd]?|refs?|updates|see):?(\s+([\w./-]*#\d+|https?://\S+),?)+\.?` +
		`|this reverts commit \w+\.?|\(cherry picked from commit \w+\)|\W*generated with \[?(claude|codex|cursor|copilot).*` +
		`|[-*] \[[ x]\] .*|-{3,})\s*$`)
	heading     = textutil.LazyRegexp(`^#{1,6}\s+(.*)$`)
	formHeading = textutil.LazyRegexp(`(?i)^\W*(check ?list|test(ing|s| plan)?|how (has this been|was this|to) test(ed)?` +
		`|screenshots?|type of change|steps to reproduce|environment|version)\W*$`)
	// reasonLabel matches the heading or the label under which a form asks why.
	reasonLabel = textutil.LazyRegexp(`(?im)^(?:## (?:why|reason|motivation|rationale|root cause)\W*?$` +
		`|(?:why|reason|motivation|rationale|root cause):)`)
	inlineLink = textutil.LazyRegexp(`\[([^\]]*)\]\([^)]*\)`)
)

// stripBoilerplate returns a message without trailers, checklists, hidden comments and
// the parts of a form that were left blank or only say how it was tested. It
// redacts first, since a piece cut from a private span no longer looks private.
func stripBoilerplate(message string) string {
	var kept []string
	var pending string // a heading that nothing has followed yet
	var inCode, inForm bool
	for line := range strings.SplitSeq(hidden().ReplaceAllString(trimText(redact.Text(message)), ""), "\n") {
		line = strings.TrimRight(line, " \t")
		if markdown.IsFence(line) {
			inCode = !inCode
		}
		if !inCode {
			if m := heading().FindStringSubmatch(line); m != nil {
				pending, inForm = "## "+m[1], formHeading().MatchString(m[1])
				continue
			}
			afterBlank := len(kept) == 0 || kept[len(kept)-1] == ""
			if boilerplate().MatchString(line) || line == "" && (afterBlank || pending != "") {
				continue
			}
		}
		if inForm {
			continue
		}
		// A first heading, such as "Summary", says nothing that the title does not.
		if pending != "" && len(kept) > 0 {
			kept = append(kept, pending, "")
		}
		kept, pending = append(kept, line), ""
	}
	return clipParagraphs(strings.TrimSpace(strings.Join(kept, "\n")), maxMessage)
}

// clipParagraphs cuts text to about limit bytes, at the end of a paragraph
// where it can, and leaves no code block open.
func clipParagraphs(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if end := strings.LastIndex(text[:limit], "\n\n"); end > limit/2 {
		text = text[:end] + "\n\n…"
	} else {
		text = textutil.Clip(text, limit)
	}
	if strings.Count(text, "```")%2 == 1 {
		text += "\n```"
	}
	return text
}

// passages returns the paragraphs and list items of text, each as one line,
// without code, quotations, tables and headings.
func passages(text string) (prose, items []string) {
	source := []byte(text)
	_ = ast.Walk(markdown.Parse(source, ""), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		p, isParagraph := node.(*ast.Paragraph)
		switch {
		case node.Kind() == ast.KindBlockquote:
			return ast.WalkSkipChildren, nil
		case !isParagraph || !entering:
		case p.Parent().Kind() == ast.KindListItem && p.PreviousSibling() == nil:
			items = append(items, textutil.OneLine(markdown.Raw(&p.BaseBlock, source)))
		default:
			prose = append(prose, textutil.OneLine(markdown.Raw(&p.BaseBlock, source)))
		}
		return ast.WalkContinue, nil
	})
	return prose, items
}

// explanation returns the first sentence of what text says in prose, from its
// "Why" on if it has one, or "" if it only lists what was done.
func explanation(text string) string {
	if at := reasonLabel().FindStringIndex(text); at != nil {
		if prose, items := passages(strings.TrimSpace(text[at[1]:])); len(prose)+len(items) > 0 {
			return describe(textutil.Sentences(append(prose, items...)[0])[0])
		}
	}
	prose, items := passages(text)
	// A line such as "Changes:" only introduces a list.
	prose = slices.DeleteFunc(prose, func(p string) bool { return strings.HasSuffix(p, ":") && countWords(p) < minItemWords })
	items = slices.DeleteFunc(items, func(item string) bool { return countWords(item) < minItemWords })
	all := slices.Concat(prose, items)
	if countWords(all...) < minProseWords {
		return ""
	}
	return describe(textutil.Sentences(all[0])[0])
}

// describe makes a description of a sentence. Properties hold no Markdown.
func describe(sentence string) string {
	plain := strings.NewReplacer("**", "", "`", "").Replace(inlineLink().ReplaceAllString(sentence, "$1"))
	return textutil.Clip(plain, maxDescription)
}

// countWords takes two Chinese or Japanese characters for a word.
func countWords(passages ...string) int {
	var words, characters int
	for _, passage := range passages {
		words += len(strings.Fields(passage))
		for _, c := range passage {
			if textutil.IsCJK(c) {
				characters++
			}
		}
	}
	return words + characters/2
}

// firstSentence returns the start of text, fit to be a title.
func firstSentence(text string) string {
	text = redact.Text(text)
	prose, items := passages(text)
	first := textutil.Sentences(textutil.OneLine(slices.Concat(prose, items, []string{text})[0]))[0]
	return textutil.Clip(strings.TrimRight(first, ".。"), maxTitle)
}

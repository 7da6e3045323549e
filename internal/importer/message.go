package importer

import (
	"cmp"
	"regexp"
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
	minReasonWords = 8  // of a text that gives a reason in so many words
	minProseWords  = 45 // of one that is taken to explain for its length, in any language
	maxDescription = 200
	maxMessage     = 4000
)

var (
	hidden    = textutil.LazyRegexp(`(?is)<!--.*?(-->|$)|<details\b.*?</details>|!\[[^\]\n]*\]\([^)\n]*\)|<img\b[^>]*>`)
	paperwork = textutil.LazyRegexp(`(?i)^\s*(` +
		`([a-z-]+-(by|on|id|to)|cc|git-svn-id|reviewers?|differential revision|[a-z]+-(session|checkpoint)):\s.*` +
		`|(close[sd]?|fix(e[sd])?|resolve[sd]?|refs?|updates|see):?(\s+([\w./-]*#\d+|https?://\S+),?)+\.?` +
		`|this reverts commit \w+\.?|\(cherry picked from commit \w+\)|\W*generated with \[?(claude|codex|cursor|copilot).*` +
		`|[-*] \[[ x]\] .*|-{3,})\s*$`)
	heading     = textutil.LazyRegexp(`^#{1,6}\s+(.*)$`)
	formHeading = textutil.LazyRegexp(`(?i)^\W*(check ?list|test(ing|s| plan)?|how (has this been|was this|to) test(ed)?|screenshots?|type of change|steps to reproduce|environment|version)\W*$`)
	inlineLink  = textutil.LazyRegexp(`\[([^\]]*)\]\([^)]*\)`)
	sentenceEnd = textutil.LazyRegexp(`[.!?]\s+|[。！？]`)
	reason      = textutil.LazyRegexp(`(?i)\b(because|since (the|it|we|they|a|an|this|that|there)|so that|otherwise|instead of|rather than|in order to|due to|root cause|the reason` +
		`|caus(e[sd]|ing)|(led|leads?|leading) to|result(s|ed|ing) in|turn(s|ed) out|previously|used to|by design|on purpose` +
		`|avoids?|prevents?|which (means|meant|made|makes|broke|breaks|left)|without this|trade-?off)\b|[,;] so\b` +
		`|因为|由于|导致|否则|避免|原因|所以|ため|ので`)
	problem = textutil.LazyRegexp(`(?i)\b(cannot|can't|(could|did|does|was|were|is)(n't| not)|would|never|wrongly|incorrectly|silently` +
		`|fail(s|ed)|br(eaks|oke)|crashe[sd]|leak(s|ed)|hangs|hung|too (slow|late|early|many|large))\b`)
)

// essence returns a message without trailers, checklists, hidden comments and
// the parts of a form that were left blank or only say how it was tested. It
// redacts first, since a piece cut from a private span no longer looks private.
func essence(message string) string {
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
			if paperwork().MatchString(line) || line == "" && (afterBlank || pending != "") {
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

// explanation returns the sentence that best says why, or "" if text only
// lists what was done.
func explanation(text string) string {
	prose, items := passages(text)
	all := slices.Concat(prose, items)
	if countWords(all) < minReasonWords {
		return ""
	}
	// A problem explains a change too, but in a list it is one more thing done.
	sentence := cmp.Or(firstMatch(reason(), all), firstMatch(problem(), prose))
	if sentence == "" && countWords(prose) >= minProseWords {
		sentence = sentences(prose[0])[0]
	}
	return describe(sentence)
}

// firstMatch returns the first sentence of the passages that holds the pattern.
func firstMatch(pattern *regexp.Regexp, passages []string) string {
	for _, passage := range passages {
		for _, sentence := range sentences(passage) {
			if pattern.MatchString(sentence) {
				return sentence
			}
		}
	}
	return ""
}

// describe makes a description of a sentence. Properties hold no Markdown.
func describe(sentence string) string {
	plain := strings.NewReplacer("**", "", "`", "").Replace(inlineLink().ReplaceAllString(sentence, "$1"))
	return textutil.Clip(plain, maxDescription)
}

// countWords takes two Chinese or Japanese characters for a word.
func countWords(passages []string) int {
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

// sentences splits a line of prose. It returns at least one.
func sentences(line string) []string {
	var all []string
	start := 0
	for _, at := range sentenceEnd().FindAllStringIndex(line, -1) {
		sentence := strings.TrimSpace(line[start:at[1]])
		abbreviated := slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", " etc."}, func(s string) bool { return strings.HasSuffix(sentence, s) })
		if !abbreviated && at[1] < len(line) {
			all, start = append(all, sentence), at[1]
		}
	}
	return append(all, strings.TrimSpace(line[start:]))
}

// firstSentence returns the start of text, fit to be a title.
func firstSentence(text string) string {
	text = redact.Text(text)
	prose, items := passages(text)
	first := sentences(textutil.OneLine(slices.Concat(prose, items, []string{text})[0]))[0]
	return textutil.Clip(strings.TrimRight(first, ".。"), maxTitle)
}

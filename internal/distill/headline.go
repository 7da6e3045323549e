package distill

import (
	"strings"

	"memvault/internal/distill/cue"
)

// headline rewrites a report of a change as a title, and says what it is worth.
func (s *sentence) headline(p *paragraph) (string, int) {
	_, text := p.cutLabel(s.text)
	if s.leads() && len(p.items) > 0 && (strings.HasSuffix(s.folded, " now:") || strings.HasSuffix(s.folded, " to:")) {
		first := p.items[0].sentences[0].text
		text = strings.TrimSuffix(text, ":") + " " + firstWord(first) + strings.TrimPrefix(first, strings.Fields(first + " .")[0])
	}
	if parts := changedSoThat().FindStringSubmatch(text); parts != nil {
		return parts[1] + " now " + parts[2], fromChange
	}
	if parts := isFinished().FindStringSubmatch(text); parts != nil && !fixWords.In(s.folded) && !strings.HasPrefix(s.folded, "all ") {
		return "Implement " + parts[1], fromChange + 1
	}
	if _, kept, ok := strings.Cut(text, " and "); ok && undoings.In(s.folded) {
		text = kept
	}
	if order, ok := asOrder(text); ok && imperativeOf(firstWord(text)) != "" && !rejections.In(s.folded) {
		if rest, ok := strings.CutPrefix(order, "Fix by "); ok {
			order, _ = asOrder(rest)
			return order, fromChange
		}
		if strings.HasPrefix(order, "Fix ") && !strings.HasPrefix(order, "Fix in ") && !strings.HasPrefix(order, "Fix and ") {
			return cutAt(order, cue.List{" by "}, 0), fromFix
		}
		// "Update the parser" does not say how.
		vague := vagueVerbs.Prefix(cue.Fold(order)) > 0 && !specifics.In(cue.Fold(cutAt(order, clauseEnds, 0)))
		return withoutContainer(order), fromChange - 4*rank(vague)
	}
	switch {
	case s.finished && isDeed(text):
		return text, fromChange
	case s.finished && hasCJK(text):
		return plainForm(text), fromChange
	case s.reportsChange() && outcomes.In(s.folded):
		// "No longer" names the fault too.
		return text, fromChange + rank(strings.Contains(s.folded, " no longer "))
	case s.section == changeSection && presentOf(firstWord(text)) != "":
		_, rest, _ := strings.Cut(text, " ")
		return presentOf(firstWord(text)) + " " + rest, fromChange - 1
	case s.section == changeSection && isVerb(firstWord(text)) && !copulas.In(cue.Fold(cutAt(text, clauseEnds, 0))):
		return text, fromChange
	case (p.listed || s.section == changeSection) && strings.HasPrefix(text, "`") && describesBehaviour(text):
		return text, fromChange - 1
	}
	return "", 0
}

// cutLabel splits a sentence of the paragraph such as "mail.go — sending now
// retries" or, in a list, "Error handling: failures are now logged".
func (p *paragraph) cutLabel(text string) (label, rest string) {
	folded := cue.Fold(text)
	start, end := (cue.List{" — ", " – ", " - ", " → ", ": ", "："}).Find(folded)
	if start < 0 || strings.Count(folded[:start], " ") > 3*rank(p.listed) || imperativeOf(firstWord(text)) != "" || width(text[:start]) > 60 {
		return "", text
	}
	return text[:start], text[end:]
}

// describesBehaviour reports whether text reads like "`Save` skips empty files".
func describesBehaviour(text string) bool {
	words := strings.Fields(cue.Fold(text))
	return len(words) > 3 && presentOf(words[1]) != ""
}

// withoutContainer turns "Create a.go that provides X" into "Add X": a file's
// name makes a poor subject.
func withoutContainer(order string) string {
	words := strings.Fields(order)
	if _, end := contents.Find(cue.Fold(order)); end >= 0 && (words[0] == "Create" || words[0] == "Add") && strings.Contains(words[1], ".") {
		return "Add" + order[end:]
	}
	return order
}

// plainForm takes the tense and the politeness off a Chinese or Japanese report.
func plainForm(text string) string {
	text = cue.List{"我", "已经", "已", "现已"}.Strip(strings.TrimRight(text, "。"))
	for _, form := range [...][2]string{
		{"ようにしました", "ようにする"}, {"しました", ""}, {"ないでください", "ない"}, {"してください", "する"}, {"使ってください", "使う"},
		{"をお勧めします", "を採用する"}, {"をおすすめします", "を採用する"}, {"を推奨します", "を採用する"},
	} {
		if base, ok := strings.CutSuffix(text, form[0]); ok {
			return base + form[1]
		}
	}
	for _, verb := range [...]string{"修复", "添加", "新增", "增加", "删除", "移除", "实现", "重构"} {
		text = strings.Replace(text, verb+"了", verb, 1)
	}
	return text
}

// headingOrder returns the title in a heading such as "Summary: Fix the export".
func headingOrder(heading string) string {
	if section, rest := cutLabel(heading); section == changeSection && kindOf(cue.Fold(rest)) != "" {
		return rest
	}
	return ""
}

package distill

import (
	"regexp"
	"strings"
	"sync"
)

const maxTitle = 90

// What a title's source is worth, before what it says is counted.
const (
	fromRemark   = 2  // a sentence that does not say what changed
	fromChange   = 4  // "Replaced X with Y", "X now does Y"
	fromRequest  = 6  // "Add X to Y", as the user put it
	fromFix      = 8  // "Fixed X", "I recommend X"
	fromPlan     = 15 // a plan's heading
	fromCommit   = 20
	passingTitle = 4 // the least that a tracked note's title scores
)

// A title is a candidate for a note's title.
type title struct {
	Text  string `json:"text,omitempty"`
	Score int    `json:"score,omitempty"`
	// Terse says that it is mostly names from the code.
	Terse bool `json:"terse,omitempty"`
}

// consider takes the sentence as the title if it makes a better one. topic is
// what the work is about.
func (t *title) consider(sentence string, worth int, topic terms) {
	text, penalty := shorten(sentence)
	folded := fold(text)
	prose := termsOf(strings.ReplaceAll(folded, "_", " "))
	if text == "" || firstPronoun(folded) >= 0 || forwardEndings.in(folded) || len(termsOf(text)) < 3 {
		return
	}
	if len(prose) < 2 {
		penalty += 2
	}
	if score := worth + min(prose.shared(topic), 4) - penalty; score > t.Score {
		*t = title{Text: capitalize(plainText(text)), Score: score, Terse: len(prose) < 3 && worth <= fromChange}
		if strings.HasPrefix(text, "`") {
			t.Text = plainText(text)
		}
	}
}

var (
	aside = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \([^()]*(?:\(\)[^()]*)*\)|（[^（）]*）`) })
	// participle is the start of a clause such as ", joining both errors".
	participle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`, (?:\w+ly )?\w{2,}ing `) })
)

// shorten cuts a sentence down to its main clause, and further if it is too
// long for a title, at a penalty. It returns "" if that is not enough.
func shorten(text string) (string, int) {
	text = cutAt(strings.TrimRight(aside().ReplaceAllString(text, ""), ".:。： "), clauseEnds, 0)
	if at := participle().FindStringIndex(fold(text)); at != nil && at[0] > 24 {
		text = text[:at[0]]
	}
	for penalty := range 3 {
		limit := maxTitle + strings.Count(text, "`")
		at := firstPronoun(fold(text))
		if at < 0 && width(text) <= limit {
			return text, penalty
		}
		if at >= 0 {
			limit = min(limit, at)
		}
		text = cutAt(text, phraseEnds, limit)
	}
	return "", 0
}

// firstPronoun returns the offset of the first word that leans on something
// outside the title, or -1. The "it" of "Retry the job when it fails" does not.
func firstPronoun(folded string) int {
	for from := 0; ; {
		start, end := pronouns.find(folded[from:])
		if start < 0 {
			return -1
		}
		if before := folded[:from+start]; !subordinators.in(before) || len(termsOf(before)) < 3 || persons.in(folded[from+start:from+end]) {
			return from + start
		}
		from += end
	}
}

// findTitle returns the best title in what the agent said of its work. It takes
// only what describes the code as it is after the change.
func findTitle(messages []message, topic terms, routine bool) title {
	var best title
	for _, m := range messages {
		for p := range everyParagraph(m.paragraphs) {
			for i := range p.sentences {
				s := &p.sentences[i]
				if !s.usable() || !routine && (s.minor() || isTest(plainText(p.heading))) || hedges.in(s.folded) {
					continue
				}
				if remedy := s.remedy(); remedy != "" {
					best.consider(remedy, fromChange-1, topic)
				} else if m.phase == closing && !s.reportsCheck() {
					text, worth := s.headline(p.listed)
					best.consider(text, worth, topic)
				}
			}
		}
	}
	return best
}

// headline rewrites a report of a change as a title, and says what it is worth.
func (s *sentence) headline(listed bool) (string, int) {
	text := cutItemLabel(s.text)
	if _, kept, ok := strings.Cut(text, " and "); ok && undoings.in(s.folded) {
		text = kept
	}
	if order, ok := asOrder(text); ok && imperativeOf(firstWord(text)) != "" && !rejections.in(s.folded) {
		if rest, ok := strings.CutPrefix(order, "Fix by "); ok {
			order, _ = asOrder(rest)
			return order, fromChange
		}
		if strings.HasPrefix(order, "Fix ") && !strings.HasPrefix(order, "Fix in ") && !strings.HasPrefix(order, "Fix and ") {
			return cutAt(order, cues{" by "}, 0), fromFix
		}
		return withoutContainer(order), fromChange
	}
	switch {
	case s.finished && hasCJK(text):
		return plainForm(text), fromChange
	case s.reportsChange() && outcomes.in(s.folded):
		return text, fromChange
	case listed && strings.HasPrefix(text, "`") && describesBehaviour(text):
		return text, fromChange - 1
	}
	return "", 0
}

// cutItemLabel takes the file or name off "refs.go — the probe now retries".
func cutItemLabel(text string) string {
	if start, end := (cues{" — ", " – ", " - ", ": "}).find(fold(text)); start >= 0 && !strings.Contains(fold(text)[:start], " ") {
		return text[end:]
	}
	return text
}

// describesBehaviour reports whether text reads like "`Save` skips empty files".
func describesBehaviour(text string) bool {
	words := strings.Fields(fold(text))
	return len(words) > 3 && (verbBefore(words[1], "s") != "" || verbBefore(words[1], "es") != "")
}

// withoutContainer turns "Create a.go that provides X" into "Add X": a file's
// name makes a poor subject.
func withoutContainer(order string) string {
	words := strings.Fields(order)
	if _, end := contents.find(fold(order)); end >= 0 && (words[0] == "Create" || words[0] == "Add") && strings.Contains(words[1], ".") {
		return "Add" + order[end:]
	}
	return order
}

// plainForm takes the tense and the politeness off a Chinese or Japanese report.
func plainForm(text string) string {
	text = cues{"我", "已经", "已", "现已"}.strip(strings.TrimRight(text, "。"))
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

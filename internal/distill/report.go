package distill

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/distill/cue"
)

const (
	maxChanges = 900 // bytes in all
	maxPoints  = 3   // of each other kind
)

// A report is what the agent said of its work, sorted into a note's parts.
type report struct {
	Changes  []string `json:"changes,omitempty"`
	Reasons  []string `json:"reasons,omitempty"`
	Rejected []string `json:"rejected,omitempty"`
	Costs    []string `json:"costs,omitempty"`
	Caveats  []string `json:"caveats,omitempty"`
	Checks   []string `json:"checks,omitempty"`
	Open     []string `json:"open,omitempty"`
}

// readReport sorts what the agent said after its last edit. known is the cause,
// which is not said twice. Of routine work, the minor changes are all there is.
func readReport(messages []message, known string, routine bool) report {
	var r report
	for _, m := range messages[reportStart(messages):] {
		for i := range m.paragraphs {
			r.readParagraph(&m.paragraphs[i], known, routine)
		}
	}
	if len(r.Changes) == 0 {
		r.Changes = appendNovel(nil, cmp.Or(lastRemedy(messages), r.newBehaviour(messages, known)))
	}
	return r
}

// newBehaviour returns the start of a closing message that says what the code
// does, in the present tense and without calling that a change.
func (r *report) newBehaviour(messages []message, known string) string {
	if len(messages) == 0 || messages[len(messages)-1].phase != closing {
		return ""
	}
	for p := range everyParagraph(messages[len(messages)-1].paragraphs) {
		for i := range p.sentences {
			s := &p.sentences[i]
			if s.describesWork() && !s.leads() && !s.in(known) && specific(s.text) && !defects.In(cutAt(s.folded, clauseEnds, 0)) {
				text := p.passage(i, continuesChange)
				r.Reasons = slices.DeleteFunc(r.Reasons, func(reason string) bool { return strings.Contains(text, reason) })
				return text
			}
		}
	}
	return ""
}

// reportStart returns the index of the last message after the edits that tells
// of a change. Those before it only tell of progress.
func reportStart(messages []message) int {
	start := len(messages)
	for start > 0 && messages[start-1].phase == closing {
		start--
		for p := range everyParagraph(messages[start].paragraphs) {
			if slices.ContainsFunc(p.sentences, func(s sentence) bool { return s.usable() && s.reportsChange() }) {
				return start
			}
		}
	}
	return max(start, len(messages)-rank(start < len(messages)))
}

func (r *report) readParagraph(p *paragraph, known string, routine bool) {
	onTests := isTest(plainText(p.heading)) && p.sentences[0].section != checkSection
	alone := func(*sentence) bool { return false }
	for i := range p.sentences {
		s := &p.sentences[i]
		if !s.usable() || s.section.diagnoses() && known != "" || s.in(known) || r.holds(s) {
			continue
		}
		switch {
		case chores.Prefix(s.folded) > 0 && s.section != changeSection && !strings.Contains(s.folded, " now "):
		case expectations.In(s.folded) && !s.finished:
		case looseEnds.In(s.folded) && untried.In(s.folded):
			r.Checks = appendNovel(r.Checks, p.passage(i, alone))
		case s.section == openSection || looseEnds.In(s.folded) || doubts.In(s.folded):
			r.Open = appendNovel(r.Open, p.passage(i, alone))
		case s.section == caveatSection:
			r.Caveats = appendNovel(r.Caveats, p.passage(i, (*sentence).dependent))
		case rejections.In(s.folded):
			r.Rejected = appendNovel(r.Rejected, p.passage(i, (*sentence).dependent))
		case s.section == costSection || costs.In(s.folded):
			r.Costs = appendNovel(r.Costs, Capitalize(costLeads.Strip(p.passage(i, (*sentence).dependent))))
		case s.reportsCheck():
			if text := s.closed(); !s.dependent() || strings.HasPrefix(s.folded, "both ") {
				r.Checks = appendNovel(r.Checks, text)
			}
		case !routine && (onTests || s.aboutTests()):
			return
		case !routine && s.minor(), s.signsOff():
		case s.reportsChange() || s.leads() && p.listsChanges():
			r.addChange(p.change(i, known))
		// Whatever else a closing message lists is an account of the work.
		case i == 0 && p.listed && !p.aside && !routine && s.describesWork() && !usages.In(cue.Fold(p.heading)):
			r.addChange(p.passage(i, continuesChange))
		case i == 0 && !p.listed && len(r.Changes) == 1 && strings.HasPrefix(s.folded, "it ") && continuesChange(s) && !strings.Contains(r.Changes[0], "\n"):
			r.Changes[0] = join(r.Changes[0], s.closed())
		case s.explains || s.section == reasonSection || reasons.In(s.folded) && !hedges.In(s.folded):
			r.Reasons = appendNovel(r.Reasons, p.passage(i, alone))
		case i == 0 && len(r.Changes) > 0 && !routine && s.describesCode():
			r.addChange(p.passage(i, continuesChange))
		}
	}
	// "Two things changed:" says nothing itself, but its items may.
	for i := range p.items {
		lead := p.last()
		p.items[i].aside = p.aside || !p.listed && headingSection(lead.folded) != changeSection && !completions.In(lead.folded) && !lead.reportsChange()
		r.readParagraph(&p.items[i], known, routine)
	}
}

// change returns the report of a change that starts at sentence i. What it
// refers back to is left out if the note has just given that as the cause.
func (p *paragraph) change(i int, cause string) string {
	text := p.passage(i, continuesChange)
	if i > 0 && (p.sentences[i-1].in(cause) || p.sentences[i-1].explains) {
		text = strings.TrimSpace(strings.TrimPrefix(text, p.sentences[i-1].text))
	}
	for _, ending := range [...]string{", and committed.", " and committed.", " and pushed."} {
		if rest, ok := strings.CutSuffix(text, ending); ok {
			return rest + "."
		}
	}
	return text
}

// in reports whether the sentence went into a passage, with or without its lead.
func (s *sentence) in(passage string) bool {
	return strings.Contains(strings.Replace(cue.Fold(passage), " currently ", " ", 1), strings.Replace(strings.TrimRight(causeLeads.Strip(s.folded), ".:"), " currently ", " ", 1))
}

// listsChanges reports whether the paragraph names a part of the code and lists
// what that part now does.
func (p *paragraph) listsChanges() bool {
	lead := p.last()
	if len(p.items) == 0 || forwardReferences.In(lead.folded) {
		return false
	}
	return strings.Contains(lead.text, "`") || slices.ContainsFunc(p.items, func(item paragraph) bool { return item.sentences[0].reportsChange() })
}

// holds reports whether a sentence has already gone into a passage.
func (r *report) holds(s *sentence) bool {
	return slices.ContainsFunc(slices.Concat(r.Changes, r.Rejected, r.Costs, r.Caveats), s.in)
}

func (r *report) addChange(text string) {
	if (specific(text) || version().MatchString(text)) && novel(text, r.Changes...) && (len(r.Changes) == 0 || len(strings.Join(r.Changes, ""))+len(text) <= maxChanges) {
		r.Changes = append(r.Changes, text)
	}
}

func appendNovel(points []string, text string) []string {
	if len(points) < maxPoints && novel(text, points...) {
		return append(points, text)
	}
	return points
}

// lastRemedy returns the last change that the agent announced before making it.
func lastRemedy(messages []message) string {
	var remedy string
	for _, m := range messages {
		for p := range everyParagraph(m.paragraphs) {
			for i := range p.sentences {
				if text := p.sentences[i].remedy(); text != "" {
					remedy = text
				}
			}
		}
	}
	return remedy
}

// remedy returns the order in "The fix is to…".
func (s *sentence) remedy() string {
	if _, end := remedyLeads.Find(s.folded); end >= 0 && !s.personal && s.closed() != "" {
		return Capitalize(strings.TrimSpace(s.closed()[end:]))
	}
	return ""
}

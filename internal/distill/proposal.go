package distill

import (
	"slices"
	"strings"

	"memvault/internal/distill/cue"
)

// A proposal is a course that the agent put to the user.
type proposal struct {
	// Choice is what the agent recommends, as an order where it can be one.
	Choice     string   `json:"choice,omitempty"`
	Background string   `json:"background,omitempty"`
	Reasons    []string `json:"reasons,omitempty"`
	Costs      []string `json:"costs,omitempty"`
	Options    []option `json:"options,omitempty"`
	// Rejected are the courses that it names only to advise against them.
	Rejected []string `json:"rejected,omitempty"`
}

func readProposal(answer []paragraph) proposal {
	p := proposal{Options: readOptions(answer)}
	for paragraph := range everyParagraph(answer) {
		for _, s := range paragraph.sentences {
			if other := alternativeLeads.Strip(s.closed()); other != s.closed() && other != "" && firstPronoun(cue.Fold(cutAt(other, cue.List{", "}, 0))) < 0 {
				order, _ := asOrder(other)
				p.Rejected = appendNovel(p.Rejected, order)
			}
		}
	}
	for i := range answer {
		for j := range answer[i].sentences {
			if p.Choice = answer[i].sentences[j].advice(); p.Choice != "" {
				p.readGrounds(answer[i:], j)
				if i > 0 && len(p.Options) == 0 && !answer[0].sentences[0].dependent() {
					p.Background = answer[0].whole()
				}
				if len(p.Background) > maxPassage {
					p.Background = ""
				}
				return p
			}
		}
	}
	return p
}

// advice returns what the sentence recommends, or "".
func (s *sentence) advice() string {
	text := s.closed()
	if s.chatter || text == "" {
		return ""
	}
	rest := adviceLeads.Strip(text)
	if picked := picks.Strip(rest); picked != rest && (rest != text || s.section == adviceSection) {
		return "Use " + picked
	}
	order, isOrder := asOrder(rest)
	switch {
	case rest != text && (isOrder || hasCJK(rest)):
		return order
	case rest != text && !strings.HasPrefix(s.folded, "i'd") && !strings.HasPrefix(s.folded, "i would") || rest != text && strings.Contains(s.folded, "recommend"):
		return "Use " + rest
	case !s.personal && (s.section == adviceSection || adviceMarks.In(s.folded)):
		return text
	}
	return ""
}

// readGrounds takes the reasons and costs that follow sentence at of the first paragraph.
func (p *proposal) readGrounds(rest []paragraph, at int) {
	first := &rest[0]
	for paragraph := range everyParagraph(rest) {
		for i := range paragraph.sentences {
			s := &paragraph.sentences[i]
			beside := paragraph == first && i > at || paragraph != first && paragraph.listed && slices.ContainsFunc(first.items, paragraph.same)
			switch text := s.closed(); {
			case !s.usable() || paragraph == first && i <= at || s.dependent() && !beside:
			case s.section == costSection || costs.In(s.folded):
				p.Costs = appendNovel(p.Costs, Capitalize(costLeads.Strip(text)))
			case beside || s.section == reasonSection:
				p.Reasons = appendNovel(p.Reasons, text)
			}
		}
	}
}

func (p *paragraph) same(other paragraph) bool {
	return &p.sentences[0] == &other.sentences[0]
}

package distill

import (
	"slices"
	"strings"

	"memvault/internal/distill/cue"
)

const maxOptions = 5

// An option is one of several courses that the agent set side by side.
type option struct {
	Label string `json:"label"` // "a" or "2"
	Name  string `json:"name"`
	Text  string `json:"text,omitempty"`
	// Against is what was listed as its drawbacks.
	Against string `json:"against,omitempty"`
}

// readOptions finds courses that are called "Option A", or listed as options.
func readOptions(answer []paragraph) []option {
	var options []option
	for i := range answer {
		p := &answer[i]
		if label, name := cutOptionLabel(p.heading); label != "" {
			if last := len(options) - 1; last < 0 || options[last].Label != label {
				options = append(options, option{Label: label, Name: name})
			}
			side := &options[len(options)-1].Text
			if p.against {
				side = &options[len(options)-1].Against
			}
			if len(*side) < maxPassage/2 && p.sentences[0].advice() == "" {
				*side = join(*side, withStop(flatten(p.whole())))
			}
		} else if label, text := cutOptionLabel(flatten(p.whole())); label != "" {
			options = append(options, newOption(label, text))
		} else if items := listAfter(answer[i:]); len(options) == 0 && optionLists.In(p.last().folded) {
			for n := range items[:min(len(items), maxOptions)] {
				label, text := cutOptionLabel(flatten(items[n].whole()))
				if label == "" {
					label = string(rune('1' + n))
				}
				options = append(options, newOption(label, text))
			}
		}
	}
	if len(options) < 2 {
		return nil
	}
	return options[:min(len(options), maxOptions)]
}

// listAfter returns the items of the list that follows the first paragraph.
func listAfter(paragraphs []paragraph) []paragraph {
	if len(paragraphs[0].items) > 0 || paragraphs[0].listed {
		return paragraphs[0].items
	}
	end := 1
	for end < len(paragraphs) && paragraphs[end].listed {
		end++
	}
	return paragraphs[1:end]
}

func newOption(label, text string) option {
	name := firstSentence(text)
	if at, _ := clauseEnds.Find(cue.Fold(name)); at > 0 {
		name = name[:at]
	}
	rest := strings.TrimLeft(strings.TrimPrefix(text, name), " .,:;—–-。，：")
	rest, _ = fit(rest, maxPassage/2)
	return option{Label: label, Name: name, Text: withStop(rest)}
}

func flatten(passage string) string {
	return strings.NewReplacer(":\n- ", ": ", ".\n- ", ". ", "\n- ", "; ", "\n  - ", "; ").Replace(passage)
}

// cutOptionLabel splits "Option B: poll" into "b" and "poll".
func cutOptionLabel(text string) (label, rest string) {
	n := optionWords.Prefix(cue.Fold(text))
	rest = strings.TrimLeft(text[n:], " #")
	if n == 0 || rest == "" {
		return "", text
	}
	for i, numeral := range [...]string{"一", "二", "三"} {
		if after, ok := strings.CutPrefix(rest, numeral); ok {
			rest = string(rune('1'+i)) + " " + after
		}
	}
	if label = cue.Fold(rest[:1]); !strings.ContainsAny(label, "12345abcde") || cue.SplitsWord(rest, 1) {
		return "", text
	}
	return label, strings.TrimLeft(rest[1:], " .:)—–-：、")
}

// named returns the option that text names, by its label or else by its name.
func (p *proposal) named(text string) int {
	if at, _ := optionWords.Find(cue.Fold(text)); at >= 0 {
		label, _ := cutOptionLabel(text[at:])
		if i := slices.IndexFunc(p.Options, func(o option) bool { return o.Label == label }); i >= 0 {
			return i
		}
	}
	said := termsOf(cutAt(text, clauseEnds, 0))
	if at, _ := contrasts.Find(cue.Fold(text)); at > 0 {
		said = termsOf(text[:at])
	}
	best, most := -1, 0
	for i, o := range p.Options {
		if shared := termsOf(o.Name).shared(said); shared > most {
			best, most = i, shared
		} else if shared == most {
			best = -1
		}
	}
	return best
}

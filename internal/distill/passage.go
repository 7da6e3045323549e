package distill

import (
	"strings"

	"memvault/internal/textutil"
)

const maxPassage = 600

// passage returns sentence i of a paragraph as Markdown that stands alone: with
// the sentence that it refers back to, those after it for as long as they
// belong, and the list that it leads to. It is "" if that cannot be done.
func (p *paragraph) passage(i int, belongs func(*sentence) bool) string {
	start := i
	for p.sentences[start].dependent() {
		if start--; start < 0 || start < i-1 || !p.sentences[start].usable() {
			return ""
		}
	}
	var text string
	for j := start; j < len(p.sentences); j++ {
		s := &p.sentences[j]
		if j > i && (!s.usable() || !belongs(s) || j > i+4 || len(text)+len(s.text) > maxPassage) {
			break
		}
		next := s.text
		if s.leads() {
			if list := p.list(); list != "" && len(text)+len(list) < maxPassage {
				next += "\n" + list
			} else if next = s.closed(); next == "" && j <= i {
				return ""
			}
		}
		text = join(text, next)
	}
	if len(text) > 2*maxPassage {
		return ""
	}
	return text
}

// whole returns all that is usable of a paragraph, from its start.
func (p *paragraph) whole() string {
	var text string
	broken := false
	for i := range p.sentences {
		s := &p.sentences[i]
		if broken = !s.usable() || broken && s.dependent(); broken {
			continue
		}
		if !s.leads() {
			text = join(text, s.text)
		} else if list := p.list(); list != "" {
			return join(text, s.text) + "\n" + list
		} else {
			return join(text, s.closed())
		}
	}
	if list := p.list(); list != "" && text != "" {
		return text + "\n" + list
	}
	return text
}

// list returns the paragraph's items as a Markdown list.
func (p *paragraph) list() string {
	var items []string
	for i := range p.items {
		if text := p.items[i].whole(); text != "" {
			items = append(items, text)
		}
	}
	return textutil.Bullets(items)
}

// join puts one sentence after another.
func join(text, next string) string {
	if text == "" || next == "" || strings.HasSuffix(text, "。") {
		return text + next
	}
	return text + " " + next
}

// firstSentence returns the sentence with which a passage starts, without its stop.
func firstSentence(passage string) string {
	line, _, _ := strings.Cut(passage, "\n")
	return strings.TrimRight(splitSentences(line)[0], ".:。： ")
}

// gist returns the start of a passage as one line.
func gist(passage string) string {
	line, _, _ := strings.Cut(passage, "\n")
	var lead sentence
	if lead.set(line); lead.closed() == "" {
		line, _, _ = strings.Cut(flatten(passage), "\n")
	}
	sentences := splitSentences(line)
	text, _ := fit(sentences[0], 170)
	if len(sentences) > 1 && width(text) < 70 && width(text+sentences[1]) <= 160 {
		text = join(text, sentences[1])
	}
	return withStop(text)
}

// novel reports whether text says something that none of the others does.
func novel(text string, others ...string) bool {
	return text != "" && !termsOf(text).within(termsOf(others...), 80)
}

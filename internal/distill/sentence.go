package distill

import (
	"strings"
	"unicode/utf8"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
)

// A mood is what the chatter before a sentence says of it.
type mood int

const (
	plain    mood = iota
	conceded      // "You're right."
	revealed      // "Found it!"
)

// A sentence is one thing that was said, rewritten to stand in a note.
type sentence struct {
	text, folded string
	section      section
	mood         mood
	// chatter marks what has no place in a note: narration, questions, offers.
	chatter bool
	// personal marks what is about the speaker or the listener.
	personal bool
	// finished marks what the agent said that it did: "I replaced…".
	finished bool
	// explains marks the first half of "The list was empty, so I guarded it".
	explains bool
}

func (s *sentence) set(text string) {
	s.text, s.folded = text, cue.Fold(text)
}

func (s *sentence) usable() bool {
	return !s.chatter && !s.personal
}

// dependent reports whether the sentence needs the one before it.
func (s *sentence) dependent() bool {
	if strings.HasPrefix(s.folded, "both `") {
		return false
	}
	if verb, rest, _ := strings.Cut(s.folded, " "); (s.finished || isVerb(verb)) && objectPronouns.Prefix(rest) > 0 {
		return true
	}
	return backReferences.Prefix(s.folded) > 0 && selfReferences.Prefix(s.folded) == 0
}

func (s *sentence) leads() bool {
	return strings.HasSuffix(s.text, ":") || strings.HasSuffix(s.text, "：")
}

// closed returns the sentence with a full stop for its colon, or "" if it
// means nothing without what the colon leads to.
func (s *sentence) closed() string {
	if !s.leads() {
		return s.text
	}
	words := strings.Fields(s.folded)
	byDoing := len(words) > 1 && words[len(words)-2] == "by"
	if byDoing || forwardReferences.In(s.folded) || forwardEndings.In(s.folded) || width(s.text) < 30 {
		return ""
	}
	return withStop(s.text)
}

// sentences splits a paragraph and rewrites each sentence.
func (r *reader) sentences(text string) []sentence {
	var sentences []sentence
	section := r.section
	pending := splitSentences(text)
	for len(pending) > 0 {
		raw, deed, explains := cutDeed(r.cutOpeners(pending[0]))
		if pending = pending[1:]; deed != "" {
			pending = append([]string{deed}, pending...)
		}
		if named, rest := cutLabel(raw); named != noSection {
			if section, raw = named, rest; rest == "" {
				r.section, r.level = named, 0
			}
		}
		if raw == "" {
			continue
		}
		s := sentence{section: section, mood: r.mood, explains: explains}
		r.mood = plain
		s.rewrite(raw)
		if len(sentences) > 0 {
			s.resolve(&sentences[len(sentences)-1])
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func splitSentences(text string) []string {
	var sentences []string
	folded := cue.Fold(text)
	start, depth, lastClose := 0, 0, strings.LastIndexAny(folded, ")）")
	for i, r := range folded {
		end := i + utf8.RuneLen(r)
		switch r {
		case '(', '（':
			if i < lastClose {
				depth++
			}
			continue
		case ')', '）':
			depth = max(depth-1, 0)
			continue
		case '。', '！', '？':
		case '.', '!', '?':
			if end < len(text) && text[end] != ' ' && text[end] != '\n' || abbreviations.In(folded[start:i]) {
				continue
			}
		case '\n':
			if named, _ := cutLabel(text[end:]); named == noSection {
				continue
			}
		default:
			continue
		}
		if depth == 0 {
			sentences = append(sentences, textutil.OneLine(text[start:end]))
			start = end
		}
	}
	return append(sentences, textutil.OneLine(text[start:]))
}

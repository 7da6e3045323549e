package distill

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
}

func (s *sentence) set(text string) {
	s.text, s.folded = text, fold(text)
}

func (s *sentence) usable() bool {
	return !s.chatter && !s.personal
}

// dependent reports whether the sentence needs the one before it.
func (s *sentence) dependent() bool {
	if strings.HasPrefix(s.folded, "both `") {
		return false
	}
	if verb, rest, _ := strings.Cut(s.folded, " "); (s.finished || isVerb(verb)) && objectPronouns.prefix(rest) > 0 {
		return true
	}
	return backReferences.prefix(s.folded) > 0 && selfReferences.prefix(s.folded) == 0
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
	if byDoing || forwardReferences.in(s.folded) || forwardEndings.in(s.folded) || width(s.text) < 30 {
		return ""
	}
	return withStop(s.text)
}

// sentences splits a paragraph and rewrites each sentence.
func (r *reader) sentences(text string) []sentence {
	var sentences []sentence
	section := r.section
	for _, raw := range splitSentences(text) {
		raw = r.cutOpeners(raw)
		if named, rest := cutLabel(raw); named != noSection {
			if section, raw = named, rest; rest == "" {
				r.section, r.level = named, 0
			}
		}
		if raw == "" {
			continue
		}
		s := sentence{section: section, mood: r.mood}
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
	folded := fold(text)
	start, depth := 0, 0
	for i, r := range folded {
		end := i + utf8.RuneLen(r)
		switch r {
		case '(', '（':
			if strings.ContainsAny(folded[i:], ")）") {
				depth++
			}
			continue
		case ')', '）':
			depth = max(depth-1, 0)
			continue
		case '。', '！', '？':
		case '.', '!', '?':
			if end < len(text) && text[end] != ' ' && text[end] != '\n' || abbreviations.in(folded[start:i]) {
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

// cutOpeners takes "Done." and "You're right —" off the start of a sentence.
func (r *reader) cutOpeners(text string) string {
	for {
		folded := fold(text)
		length, mood := interjections.prefix(folded), r.mood
		if n := concessions.prefix(folded); n > length {
			length, mood = n, max(mood, conceded)
		}
		if n := revelations.prefix(folded); n > length {
			length, mood = n, revealed
		}
		rest := strings.TrimLeft(text[length:], " ")
		after := strings.TrimLeft(rest, ".,!:;—–-。，！：、 ")
		hyphenated := strings.HasPrefix(text[length:], "-") || strings.HasPrefix(text[length:], ".") && after == text[length+1:] && after != ""
		if length == 0 || after == rest && rest != "" || hyphenated {
			return text
		}
		text, r.mood = after, mood
	}
}

// cutLabel splits "Root cause: …" into its section and the rest.
func cutLabel(text string) (section, string) {
	head := fold(text[:min(len(text), 60)])
	at := strings.IndexAny(head, ":：")
	if at < 0 {
		return noSection, text
	}
	rest := strings.TrimLeft(text[at:], ":： ")
	return sectionOf(head[:at]), rest
}

// sectionOf returns the section that a whole heading or label names.
func sectionOf(folded string) section {
	folded = strings.TrimLeft(labelFillers.strip(strings.TrimLeft(folded, "0123456789. ")), " ")
	for _, names := range sectionNames {
		if n := names.cues.prefix(folded); n > 0 && strings.TrimRight(folded[n:], "s?") == "" {
			return names.section
		}
	}
	return noSection
}

// rewrite turns the agent's speech into a statement, or marks it as none.
func (s *sentence) rewrite(text string) {
	text = connectives.strip(text)
	if n := reports.prefix(fold(text)); n > 0 {
		text, s.mood = strings.TrimLeft(text[n:], " ,，"), revealed
	}
	if n := guesses.prefix(fold(text)); n > 0 {
		text = "Probably " + strings.TrimLeft(text[n:], " ")
	}
	if rest := firstPerson.strip(text); rest != text && (imperativeOf(firstWord(rest)) != "" || disclaimers.prefix(fold(rest)) > 0) {
		text = rest
	}
	folded := fold(text)
	if at, _ := narration.find(folded); at >= 0 {
		// "The list is empty, so I'll guard it" has a fact in its first clause.
		cut, _ := clauseEnds.find(folded[:at] + " ")
		if s.chatter = cut < 25; !s.chatter {
			text = withStop(text[:cut])
		}
	}
	s.set(capitalize(text))
	s.finished = imperativeOf(firstWord(text)) != "" || finishedWork.in(s.folded)
	s.chatter = s.chatter || text == "" || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || pleasantries.in(s.folded)
	s.personal = persons.in(strings.ReplaceAll(strings.ReplaceAll(s.folded, "i/o", ""), "i.e", ""))
}

// resolve names the "it" of "It now…" and "Changed it to…", where the sentence
// before starts with a piece of code or holds only one.
func (s *sentence) resolve(previous *sentence) {
	parts := strings.Split(previous.text, "`")
	if len(parts) < 3 || len(parts) > 3 && parts[0] != "" {
		return
	}
	for _, form := range [...][2]string{{"It now ", "It"}, {"Changed it to ", "it"}, {"Updated it to ", "it"}, {"现在它", "它"}, {"它现在", "它"}} {
		if strings.HasPrefix(s.text, form[0]) {
			s.set(strings.Replace(s.text, form[1], "`"+parts[1]+"`", 1))
		}
	}
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return strings.ToLower(word)
}

// capitalize raises the first letter, unless the word looks like a name in code.
func capitalize(text string) string {
	word, _, _ := strings.Cut(text, " ")
	word = strings.TrimRight(word, ",:;.")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }) {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// withStop ends text as a sentence.
func withStop(text string) string {
	text = strings.TrimRight(text, " ,;:.—–-，、；：。")
	switch {
	case text == "" || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || strings.HasSuffix(text, "!") || strings.HasSuffix(text, "！"):
		return text
	case hasCJK(fold(text)):
		return text + "。"
	}
	return text + "."
}

// width is the length of text as it looks: a CJK character counts twice.
func width(text string) int {
	total := 0
	for _, r := range text {
		if total++; textutil.IsCJK(r) {
			total++
		}
	}
	return total
}

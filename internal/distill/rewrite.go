package distill

import (
	"strings"

	"memvault/internal/distill/cue"
)

// cutDeed splits "The list was empty, so I guarded it" into a fact and a deed,
// and reports whether the one explains the other.
func cutDeed(text string) (fact, deed string, explains bool) {
	folded := cue.Fold(text)
	// "…, and the tests pass" is a sentence of its own too.
	if at := strings.LastIndex(folded, ", and "); at > 24 && checks.In(folded[at:]) && tests.In(folded[at:]) && !checks.In(folded[:at]) && !tests.In(folded[:at]) {
		return withStop(text[:at]), text[at+len(", and "):], false
	}
	start, end := deedJoints.Find(folded)
	if start < 12 || imperativeOf(firstWord(firstPerson.Strip(text[end-1:]))) == "" {
		return text, "", false
	}
	return withStop(text[:start]), text[end-1:], strings.Contains(folded[start:end], "so")
}

// cutOpeners takes "Done." and "You're right —" off the start of a sentence.
func (r *reader) cutOpeners(text string) string {
	for {
		folded := cue.FoldStart(text)
		length, mood := interjections.Prefix(folded), r.mood
		if n := concessions.Prefix(folded); n > length {
			length, mood = n, max(mood, conceded)
		}
		if n := revelations.Prefix(folded); n > length {
			length, mood = n, revealed
		}
		if n := announcement(folded); n > length {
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

// announcement returns the length of an opening such as "Now I see the real
// problem", which says only that a cause follows, or 0.
func announcement(folded string) int {
	at := strings.IndexAny(folded+".", ".!:,—–")
	head := strings.TrimSpace(folded[:at])
	if named, _ := cutLabel(folded); named != noSection || len(head) > 50 || strings.Count(head, " ") < 2 || !troubles.In(head) || strings.Contains(head, "`") {
		return 0
	}
	if said := termsOf(head); len(said) > said.shared(termsOf(announcingWords)) || fixWords.In(head) && !strings.Contains(head, "bug") || completions.In(head) || intentions.In(head) || forwardEndings.In(head) {
		return 0
	}
	return len(head)
}

// cutLabel splits "Root cause: …" into its section and the rest.
func cutLabel(text string) (section, string) {
	head := cue.FoldStart(text)
	at := strings.IndexAny(head, ":：")
	if at < 0 {
		return noSection, text
	}
	rest := strings.TrimLeft(text[at:], ":： ")
	return sectionOf(head[:at]), rest
}

// sectionOf returns the section that a whole heading or label names.
func sectionOf(folded string) section {
	folded = strings.TrimLeft(labelFillers.Strip(strings.TrimLeft(folded, "0123456789. ")), " ")
	for _, names := range sectionNames {
		if n := names.cues.Prefix(folded); n > 0 && strings.TrimRight(folded[n:], "s?") == "" {
			return names.section
		}
	}
	return noSection
}

// headingSection is sectionOf for what is known to be a heading, where one
// telling word is enough: "Breaking changes I had to handle".
func headingSection(folded string) section {
	named := sectionOf(folded)
	for _, words := range headingWords {
		if named == noSection && strings.Count(folded, " ") < 8 && words.cues.In(folded) {
			named = words.section
		}
	}
	return named
}

// rewrite turns the agent's speech into a statement, or marks it as none.
func (s *sentence) rewrite(text string) {
	text = connectives.Strip(text)
	if n := reports.Prefix(cue.Fold(text)); n > 0 {
		text, s.mood = strings.TrimLeft(text[n:], " ,，"), revealed
	}
	// "I found the weak spot: …" announces what follows its colon.
	if lead, rest, ok := strings.Cut(text, ": "); ok && len(lead) < 70 && announcements.Prefix(cue.Fold(lead)) > 0 && troubles.In(cue.Fold(lead)) {
		text, s.mood = rest, revealed
	}
	if n := guesses.Prefix(cue.Fold(text)); n > 0 {
		text = "Probably " + strings.TrimLeft(text[n:], " ")
	}
	if rest := firstPerson.Strip(text); rest != text && (isDeed(rest) || disclaimers.Prefix(cue.Fold(rest)) > 0) {
		text = rest
	}
	folded := cue.Fold(text)
	if at, _ := narration.Find(folded); at >= 0 {
		// "The list is empty, so I'll guard it" has a fact in its first clause.
		cut, _ := clauseEnds.Find(folded[:at] + " ")
		if s.chatter = cut < 25; !s.chatter {
			text = withStop(text[:cut])
		}
	}
	text = impersonal(text)
	if order, ok := strings.CutPrefix(folded, "now "); ok && isVerb(firstWord(order)) {
		s.chatter = true // "Now update the caller"
	}
	s.set(Capitalize(text))
	_, labelled := (&paragraph{listed: true}).cutLabel(text)
	s.finished = isDeed(text) || imperativeOf(firstWord(labelled)) != "" || finishedWork.In(s.folded)
	s.chatter = s.chatter || text == "" || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || pleasantries.In(s.folded)
	s.personal = persons.In(strings.ReplaceAll(strings.ReplaceAll(s.folded, "i/o", ""), "i.e", ""))
}

// impersonal takes the listener out of a statement, where little is lost:
// "your handler" is the handler, and ", so you can retry" is only an afterthought.
func impersonal(text string) string {
	for {
		at, end := persons.Find(cue.Fold(text))
		switch {
		case at < 0:
			return text
		case text[at:end] == "your" && at > 0:
			text = text[:at] + "the" + text[end:]
		case text[at:end] == "you":
			if head := cutAt(text[:at], clauseEnds, at); len(head) < at && at-len(head) < 12 {
				return withStop(head)
			}
			return text
		default:
			return text
		}
	}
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

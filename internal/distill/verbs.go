package distill

import "strings"

// verbs are those in which work is ordered and reported, in the imperative.
const verbs = " add adjust align allow apply avoid batch block build bump bundle cache call cap catch change check clamp clean clear close " +
	"collapse commit compare compute configure consolidate convert copy correct create debounce decode deduplicate default defer define delete " +
	"deploy deprecate derive detect disable document downgrade drop edit emit enable encode enforce ensure escape exclude expand export expose " +
	"extend extract fall fetch filter fix flush follow force format forward generate guard handle harden hardcode hide ignore implement import " +
	"improve include increase index initialize inline insert install introduce invalidate keep leave limit load lock log lower make map mark merge migrate " +
	"mock modify move name normalize open optimize parse pass patch pin port prefer prefix preserve prevent propagate push put raise read rebase " +
	"rebuild record reduce refactor refresh register reject release rely remove rename render reorder replace report require reset resolve respect " +
	"restore restrict restructure retry return reuse revert rework rewrite round route run sanitize save scope send serialize set show simplify skip " +
	"sort split squash stop store stream strip support swap switch throw tighten touch track treat trim truncate turn unify update upgrade use " +
	"validate wait wire wrap write "

func isVerb(word string) bool {
	return word != "" && strings.Contains(verbs, " "+word+" ")
}

// imperativeOf returns the verb of which word is the past tense, or "".
func imperativeOf(word string) string {
	switch word {
	case "made":
		return "make"
	case "built", "rebuilt":
		return strings.TrimSuffix(word, "t") + "d"
	case "wrote", "rewrote":
		return strings.TrimSuffix(word, "ote") + "ite"
	case "split", "set", "put":
		return word
	}
	if base, ok := strings.CutSuffix(word, "ied"); ok && isVerb(base+"y") {
		return base + "y"
	}
	return verbBefore(word, "ed")
}

// verbBefore returns the verb that gives word when it takes ending, or "".
func verbBefore(word, ending string) string {
	base, ok := strings.CutSuffix(word, ending)
	if !ok || base == "" {
		return ""
	}
	for _, verb := range [...]string{base, base + "e", base[:len(base)-1]} {
		if isVerb(verb) {
			return verb
		}
	}
	return ""
}

// asOrder puts a statement that starts with a verb, in any form, in the
// imperative. It reports whether there was such a verb.
func asOrder(text string) (string, bool) {
	word := firstWord(text)
	_, rest, _ := strings.Cut(text, " ")
	for _, verb := range [...]string{imperativeOf(word), verbBefore(word, "ing")} {
		if verb == "" {
			continue
		}
		// "Moved the lock and removed the sleep" has two.
		if before, after, ok := strings.Cut(rest, " and "); ok && imperativeOf(firstWord(after)) != "" {
			second, tail, _ := strings.Cut(after, " ")
			rest = before + " and " + imperativeOf(strings.ToLower(second)) + " " + tail
		}
		return capitalize(verb + " " + rest), true
	}
	return capitalize(text), isVerb(word)
}

package distill

import (
	"cmp"
	"strings"

	"memvault/internal/distill/cue"
)

// verbs are those in which work is ordered and reported, in the imperative.
const verbs = " abort accept add adjust align allow append apply attach avoid await backfill batch bind block bound build bump bundle bypass cache call " +
	"cancel cap capture catch centralize change check clamp clean clear close collapse combine commit compare compute configure consolidate " +
	"convert copy correct create debounce decode decouple dedupe deduplicate default defer define delay delegate delete deploy deprecate " +
	"derive detect disable document downgrade drain drop edit embed emit enable encode enforce ensure escape exclude expand export expose " +
	"extend extract fall fetch filter fix flush follow force format forward gate generate guard handle hardcode harden hide hoist honor " +
	"ignore implement import improve include increase index initialize inject inline insert install introduce invalidate isolate join keep " +
	"leave lift limit load lock log lower make map mark merge migrate mock modify move name narrow normalize omit open optimize paginate " +
	"parse pass patch persist pick pin plumb populate port prefer prefix preload prepare preserve prevent print propagate prune publish push put " +
	"quote raise read rebase rebuild recompute record redact reduce refactor refresh register reject relax release relocate rely remove " +
	"rename render reorder replace report require reset resolve respect restore restrict restructure retry return reuse revert rewire rework " +
	"rewrite round route run sanitize save scope send separate serialize set share shorten show silence simplify skip sort split squash stop " +
	"store stream strip support suppress surface swap switch sync take teach thread throttle throw tighten tolerate touch track treat trim " +
	"truncate turn unify unwrap update upgrade use validate wait warn widen wire wrap write "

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

// isDeed reports whether text starts with something that was done to the code.
// A verb that is not listed shows itself by its ending and its object.
func isDeed(text string) bool {
	word, rest, _ := strings.Cut(cue.Fold(text), " ")
	object := strings.HasPrefix(rest, "`") || cue.List{"the", "a", "an", "all"}.Prefix(rest) > 0
	return imperativeOf(word) != "" || len(word) > 4 && strings.HasSuffix(word, "ed") && object && inquiries.Prefix(word) == 0
}

// presentOf returns the verb of which word is the third person, or "".
func presentOf(word string) string {
	return cmp.Or(verbBefore(word, "s"), verbBefore(word, "es"))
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
		return Capitalize(verb + " " + rest), true
	}
	return Capitalize(text), isVerb(word)
}

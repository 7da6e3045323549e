package index

import (
	"slices"
	"strings"
	"unicode"

	"github.com/RoaringBitmap/roaring"
	"golang.org/x/text/unicode/norm"

	"memvault/internal/textutil"
)

const (
	// maxTypos and maxInflected are how many words of a query are expanded.
	maxTypos, maxInflected = 3, 8
	// guessWeight is what a term counts that the query only may have meant.
	guessWeight = 0.7
)

// notEnglish is the one term of fieldLanguage.
const notEnglish = "other"

// expand adds to a typed search what else its words may stand for: other forms
// of a word that is not English, and the correction of one that no note has.
func (s Set) expand(terms []queryTerm, text string) []queryTerm {
	guess := func(term string) {
		counted := slices.ContainsFunc(terms, func(t queryTerm) bool { return t.value == term && t.weight >= guessWeight })
		if term != "" && !counted {
			terms = append(terms, queryTerm{value: term, weight: guessWeight, bonus: true})
		}
	}
	lexicon := s.lexicon()
	typos, inflected := 0, 0
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), func(r rune) bool { return !isWordRune(r) })
	for _, word := range textutil.Unique(words) {
		folded := fold(word)
		stem := stemOf(folded)
		if isStopWord(folded) || isEveryday(stem) {
			continue
		}
		known := lexicon.notesWith(stem) > 0
		var forms []string
		mayInflect := inflected < maxInflected && isLatinWord(word)
		if mayInflect && (!known || s.mostlyNotEnglish(stem)) {
			inflected++
			forms = lexicon.inflections(word)
		}
		if known {
			forms = slices.DeleteFunc(forms, func(form string) bool { return !s.mostlyNotEnglish(form) })
		}
		for _, form := range forms {
			guess(form)
		}
		if !known && typos < maxTypos && mayBeTypo(folded) {
			typos++
			if correction := lexicon.correction(folded); !slices.Contains(forms, correction) {
				guess(correction)
			}
		}
	}
	return terms
}

func isLatinWord(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
}

// mostlyNotEnglish reports whether most of the notes that have the term are in another language.
func (s Set) mostlyNotEnglish(term string) bool {
	var all, other uint64
	for _, seg := range s.segments() {
		notes := roaring.New()
		seg.dictionary(fieldText).Postings([]byte(term)).AddTo(notes)
		all += notes.GetCardinality()
		other += notes.AndCardinality(seg.having(fieldLanguage.terms([]string{notEnglish})))
	}
	return 2*other > all
}

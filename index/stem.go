package index

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

// A stemmer is one of Snowball's.
type stemmer func(*snowballstem.Env) bool

func (s stemmer) stem(word string) string {
	env := snowballstem.NewEnv(word)
	s(env)
	return env.Current()
}

// stemOf returns the term that a folded, lower-case word is indexed by. Its
// script chooses the stemmer, so a query's words get the same one as a note's.
func stemOf(word string) string {
	// Short words have no endings, nor have numbers, ids and hashes.
	if len(word) <= 2 || strings.ContainsAny(word, "0123456789") {
		return word
	}
	var s stemmer
	switch last, _ := utf8.DecodeLastRuneInString(word); {
	case last < utf8.RuneSelf:
		s = english.Stem
	case unicode.Is(unicode.Cyrillic, last):
		s = russian.Stem
	case unicode.Is(unicode.Arabic, last):
		s = arabic.Stem
	case unicode.Is(unicode.Tamil, last):
		s = tamil.Stem
	default:
		return word
	}
	if stem := s.stem(word); stem != "" {
		return stem
	}
	return word
}

// inflections returns the terms that have the same stem as word, a lower-case one
// with its accents, in any other language of the Latin script. A query is too
// short to tell those languages apart, so all are indexed as English.
func (l lexicon) inflections(word string) []string {
	const minStem = 4
	var found []string
	withPrefix := map[string][]string{}
	for _, s := range []stemmer{
		danish.Stem, dutch.Stem, finnish.Stem, french.Stem, german.Stem, hungarian.Stem, italian.Stem,
		norwegian.Stem, portuguese.Stem, romanian.Stem, spanish.Stem, swedish.Stem, turkish.Stem,
	} {
		stem := fold(s.stem(word))
		if len(stem) < minStem {
			continue
		}
		if _, listed := withPrefix[stem]; !listed {
			withPrefix[stem] = l.withPrefix(stem)
		}
		for _, term := range withPrefix[stem] {
			if root := s.stem(term); term == stem || root == stem || root == word {
				found = append(found, term)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

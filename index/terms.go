package index

import (
	"slices"
	"strings"
)

// How much a term of a query counts, beside 1 for an ordinary word.
const (
	compoundWeight = 0.5 // its parts count too
	// Two words that follow each other, as they do in a title.
	pairWeightInSearch, pairWeightInTalk = 0.3, 0.5
	// Whoever types a search means each word more than whoever talks.
	everydayInSearch, everydayInTalk = 0.5, 0.25
)

// A queryTerm is a term of a query and how much it counts.
type queryTerm struct {
	value  string
	weight float64
	// bonus says that a note loses nothing by lacking the term.
	bonus bool
}

// queryTerms returns the distinct terms of any text. Stop words count only
// where there is nothing else.
func (a *analyzer) queryTerms(text string, everydayWeight float64) []queryTerm {
	var terms, stopWords []queryTerm
	seen := map[string]bool{}
	a.split(text, func(value string, kind termKind) {
		if seen[value] || kind == letterTerm {
			return
		}
		seen[value] = true
		switch {
		case kind == stopTerm:
			stopWords = append(stopWords, queryTerm{value: value, weight: everydayWeight})
		case kind == compoundTerm:
			terms = append(terms, queryTerm{value: value, weight: compoundWeight})
		case isEveryday(value):
			terms = append(terms, queryTerm{value: value, weight: everydayWeight})
		default:
			terms = append(terms, queryTerm{value: value, weight: 1})
		}
	})
	if len(terms) == 0 {
		return stopWords
	}
	return terms
}

// searchTerms is queryTerms for a typed search, with its pairs of words.
func (a *analyzer) searchTerms(text string) []queryTerm {
	return withPairs(a.queryTerms(text, everydayInSearch), text, pairWeightInSearch)
}

func withPairs(terms []queryTerm, text string, pairWeight float64) []queryTerm {
	seen := map[string]bool{}
	for _, t := range terms {
		seen[t.value] = true
	}
	for _, pair := range pairsOf(text) {
		if !seen[pair] {
			terms = append(terms, queryTerm{value: pair, weight: pairWeight, bonus: true})
			seen[pair] = true
		}
	}
	return terms
}

// HasSubject reports whether text has a word that is not an everyday one, as
// "yes, go ahead and fix it" has not.
func HasSubject(text string) bool {
	return slices.ContainsFunc(newAnalyzer().queryTerms(text, 0), func(t queryTerm) bool { return t.weight > 0 })
}

func isEveryday(stem string) bool {
	if stem == "" {
		return false
	}
	// Stemming keeps a word's start, so only a few words need stemming here.
	start := stem[:min(len(stem), 2)]
	for rest := everydayWords; ; {
		at := strings.Index(rest, start)
		if at < 0 {
			return false
		}
		end := at + strings.IndexAny(rest[at:], " \n")
		if word := rest[at:end]; at > 0 && rest[at-1] <= ' ' && (word == stem || stemOf(word) == stem) {
			return true
		}
		rest = rest[end:]
	}
}

// everydayWords turn up in talk about any program. A small vault is too little
// to learn that from: there, "add" can be as rare as "deadlock".
const everydayWords = `
able actually add after again ago ahead already always another answer anything app around ask
available away back bad before best better between big bit break broken bug build call case cause
change check clean code come command commit complete continue correct create current day delete
different done down else end enough error even ever every everything example exist expect explain
fail feature feel few file find fine finish first fix follow found full function get give go going
good got great guess handle happen hello help hey hi idea implement improve instead issue keep kind
know last later leave left let like line list little long look lot made main make many may maybe
mean method might more most move much must name need never new next no not nothing now off ok okay
old once one only open other out over own part pass people pick place point possible pr pretty
probably problem project push put quick read really reason remove repo result return review right
run said same say second see seem set show simple since small something start step still stop stuff
support sure take tell test thank thing think three through time today try turn two type under until
up update use user value want way well whether whole without won work worked write wrong yeah yes
yet
一下 一个 为什 什么 怎么 如何 这个 那个 我们 帮我 可以 不能 是否 没有 问题 代码 继续 好的 谢谢
する して した しま ます です くだ ださ さい この その これ それ なぜ ない ある いる てい
`

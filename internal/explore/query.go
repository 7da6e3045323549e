package explore

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// How well a name answers a query. One that holds only some of the query's
// words scores the share of them, below scoreContains.
const (
	scoreExact    = 4.0
	scoreSpelling = 3.0 // but for letter case and underscores
	scorePrefix   = 2.0
	scoreContains = 1.0
)

// A query is a name, perhaps with its parent, or a few words.
type query struct {
	parent string   // in lower case
	name   string   // as typed
	words  []string // of the name, in lower case
	joined string   // the words without anything between or around them
}

func parseQuery(text string) query {
	text = strings.TrimSuffix(strings.TrimSpace(text), "()")
	q := query{name: text}
	if i := strings.LastIndexAny(text, ".:#"); i > 0 && i < len(text)-1 && !strings.Contains(text, " ") {
		q.parent, q.name = strings.Join(words(text[:i]), "."), text[i+1:]
	}
	q.words = words(q.name)
	q.joined = strings.ReplaceAll(strings.Join(q.words, ""), "_", "")
	return q
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

func (q *query) score(s *Symbol) float64 {
	if q.parent != "" {
		// A package or module is a parent too, though only the path names it.
		place := "." + strings.Join(words(s.Path[:max(strings.LastIndexByte(s.Path, '.'), 0)]), ".") + "."
		if !strings.HasSuffix("."+strings.ToLower(s.Parent), "."+q.parent) &&
			(s.Parent != "" || !strings.Contains(place, "."+q.parent+".")) {
			return 0
		}
	}
	return q.scoreName(s.Name)
}

func (q *query) scoreName(name string) float64 {
	// Ruby's "empty?" and "save!" are found with or without their marks.
	if strings.TrimRight(name, "?!") == strings.TrimRight(q.name, "?!") {
		return scoreExact
	}
	name = strings.ToLower(name)
	held := 0
	for _, word := range q.words {
		if strings.Contains(name, word) {
			held++
		}
	}
	switch {
	case held == 0:
		return 0
	case held < len(q.words):
		return scoreContains * float64(held) / float64(len(q.words))
	case strings.ReplaceAll(name, "_", "") == q.joined:
		return scoreSpelling
	case strings.HasPrefix(name, q.words[0]):
		return scorePrefix
	}
	return scoreContains
}

// maxScore returns the best score that a file could give, going by the
// identifiers in it that stand where a declaration's name could. It is what
// lets a search parse a handful of files and not every one that has the word.
func (q *query) maxScore(lang *language, name string, data []byte) float64 {
	if q.parent != "" {
		parent := q.parent[strings.LastIndexByte(q.parent, '.')+1:]
		mentioned := strings.Contains(strings.ToLower(name), parent)
		eachFold(data, parent, func(int) int {
			mentioned = true
			return len(data)
		})
		if !mentioned {
			return 0
		}
	}
	best := 0.0
	for _, word := range q.words {
		eachFold(data, word, func(at int) (next int) {
			from, to := at, at+len(word)
			for from > 0 && inIdentifier(data[from-1], lang) {
				from--
			}
			for to < len(data) && inIdentifier(data[to], lang) {
				to++
			}
			before := data[max(from-maxSignature, 0):from]
			before = before[bytes.LastIndexByte(before, '\n')+1:]
			if mayDeclare(lang, before, data[to:min(to+8, len(data))]) {
				best = max(best, q.scoreName(string(data[from:to])))
			}
			if best == scoreExact {
				return len(data)
			}
			return to
		})
	}
	return best
}

const maxSignature = 200

func inIdentifier(c byte, lang *language) bool {
	switch {
	case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9':
		return true
	case c == '-':
		return lang.grammar == "bash"
	}
	return c == '_' || c == '$' || c >= 0x80
}

// eachFold calls found at each place where data has a lower-case word, in any
// letter case, and goes on from the offset that found returns.
func eachFold(data []byte, word string, found func(at int) (next int)) {
	// IndexByte is far quicker than any comparison, so it looks for the rarest letter.
	const commonFirst = "etrsnaioc_lpdufm0g1xvb2yhkw"
	rarest, rarity := 0, -1
	for i := range len(word) {
		r := strings.IndexByte(commonFirst, word[i])
		if r < 0 {
			r = len(commonFirst)
		}
		if r > rarity {
			rarest, rarity = i, r
		}
	}
	want := []byte(word)
	spellings := []byte{word[rarest]}
	if upper := strings.ToUpper(word); len(upper) == len(word) && upper[rarest] != word[rarest] {
		spellings = append(spellings, upper[rarest])
	}
	for _, letter := range spellings {
		for from := 0; from+len(word) <= len(data); {
			i := bytes.IndexByte(data[from+rarest:], letter)
			from += i
			if i < 0 || from+len(word) > len(data) {
				break
			}
			if bytes.EqualFold(data[from:from+len(word)], want) {
				from = found(from)
			} else {
				from++
			}
		}
	}
}

// mayDeclare reports whether an identifier could be the name in a declaration,
// given the start of its line and what follows it.
func mayDeclare(lang *language, before, after []byte) bool {
	indent := len(before) - len(bytes.TrimLeft(before, " \t\ufeff"))
	line := string(bytes.TrimRight(before[indent:], " \t"))
	next := string(bytes.TrimLeft(after, " \t"))
	lastWord := line[strings.LastIndexAny(line, " \t({;")+1:]
	if lang.grammar == "go" {
		return mayDeclareInGo(indent, line, lastWord, next)
	}
	if line == "" {
		return true
	}
	if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "* ") && !strings.Contains(line, "*/") {
		return false
	}
	switch line[len(line)-1] {
	case '.':
		hasKeyword := strings.Contains(line, "def ") || strings.Contains(line, "fun ") || strings.Contains(line, "val ")
		return hasKeyword || strings.HasPrefix(next, "=")
	case '=', '+', '|', '/', '%':
		return strings.HasPrefix(next, "=") || strings.HasSuffix(line, "*/")
	}
	return !slices.Contains([]string{"return", "new", "await", "throw", "if", "import"}, lastWord)
}

func mayDeclareInGo(indent int, line, lastWord, next string) bool {
	receiver, isFunc := strings.CutPrefix(line, "func")
	switch {
	case line == "":
		return indent <= 1 && !strings.HasPrefix(next, ":") && !strings.HasPrefix(next, ".")
	case isFunc && receiver == "", lastWord == "type":
		return true
	case isFunc && strings.HasPrefix(receiver, " (") && strings.IndexByte(receiver, ')') == len(receiver)-1:
		return true
	case lastWord == "var" || lastWord == "const":
		return indent == 0
	case strings.HasSuffix(line, ","):
		return indent <= 1 && !strings.ContainsAny(line, `(/="{`)
	}
	return strings.HasSuffix(line, "interface{") || strings.HasSuffix(line, "interface {")
}

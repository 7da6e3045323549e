package embed

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// rules is how a tokenizer treats text, and its special tokens.
type rules struct {
	// Unigram chooses SentencePiece's method over WordPiece.
	Unigram              bool
	Lower, StripAccents  bool
	First, Last, Unknown int32
}

// A tokenizer splits text into the pieces of a vocabulary. The vocabulary is
// a hash table in flat slices, so that it can be mapped from a file.
type tokenizer struct {
	rules
	pieces []byte
	ends   []uint32  // piece i is pieces[ends[i]:ends[i+1]]
	scores []float32 // each piece's log probability, for Unigram
	slots  []int32   // a piece's number plus one, at or after its hash
}

func (t *tokenizer) setVocabulary(pieces []string) {
	t.ends, t.slots = []uint32{0}, make([]int32, 2*len(pieces))
	for i, piece := range pieces {
		t.pieces = append(t.pieces, piece...)
		t.ends = append(t.ends, uint32(len(t.pieces)))
		*t.slot([]byte(piece)) = int32(i + 1)
	}
}

// slot returns where piece is in the table, or would be.
func (t *tokenizer) slot(piece []byte) *int32 {
	size := uint32(len(t.slots))
	for at := crc32.ChecksumIEEE(piece) % size; ; at = (at + 1) % size {
		if n := t.slots[at]; n == 0 || slices.Equal(t.pieces[t.ends[n-1]:t.ends[n]], piece) {
			return &t.slots[at]
		}
	}
}

// tokenize returns at most limit tokens, the opening and closing ones included.
func (t *tokenizer) tokenize(text string, limit int) []int32 {
	const bytesPerToken = 32 // generous: it only bounds the work on a huge text
	text = text[:min(len(text), limit*bytesPerToken)]
	split, clean := t.wordPieces, t.cleanForWordPiece
	if t.Unigram {
		split, clean = t.unigramPieces, cleanForUnigram
	}
	tokens := []int32{t.First}
	for word := range strings.FieldsSeq(clean(text)) {
		tokens = split(tokens, word)
		if len(tokens) >= limit-1 {
			tokens = tokens[:limit-1]
			break
		}
	}
	return append(tokens, t.Last)
}

// cleanForWordPiece normalizes text, and makes a word of each punctuation
// mark and Chinese character.
func (t *tokenizer) cleanForWordPiece(text string) string {
	if t.StripAccents {
		text = norm.NFD.String(text)
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			b.WriteByte(' ')
		case r == utf8.RuneError, unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case t.StripAccents && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r), r < utf8.RuneSelf && unicode.IsSymbol(r), r >= 0x3400 && unicode.Is(unicode.Han, r):
			b.WriteString(" " + string(r) + " ")
		case t.Lower:
			b.WriteRune(unicode.ToLower(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// wordPieces appends the longest piece that starts word, and so on to its end.
func (t *tokenizer) wordPieces(tokens []int32, word string) []int32 {
	const longestWord = 100
	before := len(tokens)
	if utf8.RuneCountInString(word) > longestWord {
		return append(tokens, t.Unknown)
	}
	for prefix := ""; word != ""; prefix = "##" {
		piece := []byte(prefix + word)
		for len(piece) > len(prefix) && *t.slot(piece) == 0 {
			piece = piece[:len(piece)-1]
		}
		if len(piece) == len(prefix) {
			return append(tokens[:before], t.Unknown)
		}
		tokens = append(tokens, *t.slot(piece)-1)
		word = word[len(piece)-len(prefix):]
	}
	return tokens
}

// cleanForUnigram is SentencePiece's usual normalization, nmt_nfkc.
func cleanForUnigram(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '\u200b' && r <= '\u200f', r == '\ufeff', r == '▁', r == utf8.RuneError:
			return ' '
		case unicode.IsControl(r) && !unicode.IsSpace(r):
			return -1
		}
		return r
	}, norm.NFKC.String(text))
}

// unigramPieces appends the most probable split of word.
func (t *tokenizer) unigramPieces(tokens []int32, word string) []int32 {
	const longestPiece, unknownScore = 48, -30
	type step struct {
		score float64
		start int
		token int32
	}
	word = "▁" + word
	text := []byte(word)
	best := slices.Repeat([]step{{score: math.Inf(-1)}}, len(text)+1)
	best[0].score = 0
	offer := func(start, end int, token int32, score float32) {
		if total := best[start].score + float64(score); total > best[end].score {
			best[end] = step{total, start, token}
		}
	}
	for start, r := range word {
		offer(start, start+utf8.RuneLen(r), t.Unknown, unknownScore)
		for end := start + 1; end <= min(len(text), start+longestPiece); end++ {
			if n := *t.slot(text[start:end]); n != 0 {
				offer(start, end, n-1, t.scores[n-1])
			}
		}
	}
	before := len(tokens)
	for end := len(text); end > 0; end = best[end].start {
		if token := best[end].token; token != t.Unknown || len(tokens) == before || tokens[len(tokens)-1] != token {
			tokens = append(tokens, token)
		}
	}
	slices.Reverse(tokens[before:])
	return tokens
}

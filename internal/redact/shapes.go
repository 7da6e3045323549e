package redact

import (
	"regexp"
	"strings"
	"sync"
)

//go:generate go run generate.go

// A shape is the form of one vendor's keys.
type shape struct {
	kind string
	// A key has one of the keywords, in any case, and at least length bytes.
	keywords []string
	length   int
	entropy  float64
	pattern  string
}

// ownShapes are those that gitleaks lacks and unknownKeys would not notice.
var ownShapes = [...]shape{
	{"atlassian-api-token", []string{"atatt3"}, 60, 4, `ATATT3[\w=-]{54,}`},
	{"docker-access-token", []string{"dckr_"}, 29, 3, `dckr_[po]at_[\w-]{20,}`},
	{"google-access-token", []string{"ya29."}, 35, 3, `ya29\.[\w.-]{30,}[\w-]`},
	{"google-client-secret", []string{"gocspx-"}, 27, 3, `GOCSPX-[\w-]{20,}`},
	{"mailgun-api-key", []string{"key-"}, 36, 3, `\bkey-[0-9a-f]{32}\b`},
	{"supabase-access-token", []string{"sbp_"}, 44, 3, `sbp_[0-9a-f]{40}`},
	// Keys that were cut short, or made up for an example, are keys all the same.
	{"github-token", []string{"ghp_", "gho_", "ghs_", "ghu_", "github_pat_"}, 20, 3, `(?:gh[posu]|github_pat)_[A-Za-z0-9]{16,}`},
	{"aws-access-token", []string{"akia", "asia"}, 20, 2, `\bA[KS]IA[A-Z0-9]{16}\b`},
	{"slack-token", []string{"xox"}, 16, 2, `xox[abeprs]-\d[\w-]{10,}`},
	{"anthropic-api-key", []string{"sk-ant-"}, 24, 3, `sk-ant-[a-z]+\d\d-[\w-]{12,}`},
}

const shortestKey = 16

var patterns sync.Map

// compiled returns pattern as a regular expression, compiling it at most once.
func compiled(pattern string) *regexp.Regexp {
	re, ok := patterns.Load(pattern)
	if !ok {
		re, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return re.(*regexp.Regexp)
}

// shapedKeys finds the words that are keys by their form. Only long words are
// tried, since keywords such as "sk" and "ey" are in every text.
func shapedKeys(s, lower string) []span {
	var spans []span
	for start, end := range runs(s, isKeyByte) {
		if end-start < shortestKey || isPlainName(s[start:end]) {
			continue
		}
		// The n of an escaped line end is no part of the key after it.
		if start > 0 && s[start-1] == '\\' && oneOf("nrt")(s[start]) {
			start++
		}
		spans = vendorKeys(spans, gitleaksShapes[:], s[start:end], lower[start:end], start)
		spans = vendorKeys(spans, ownShapes[:], s[start:end], lower[start:end], start)
		spans = unknownKeys(spans, s, lower, start, end)
	}
	return spans
}

// isPlainName reports whether word is made of short words, as most paths are.
func isPlainName(word string) bool {
	const longestWord = 14
	for start, end := range runs(word, isAlnum) {
		part := word[start:end]
		if len(part) > longestWord || len(part) > 4 && !all(part[1:], isLower) {
			return false
		}
	}
	return true
}

func vendorKeys(spans []span, shapes []shape, word, lower string, offset int) []span {
	for i := range shapes {
		shape := &shapes[i]
		if len(word) < shape.length || !containsAny(lower, shape.keywords...) {
			continue
		}
		done := 0
		for _, match := range compiled(shape.pattern).FindAllStringIndex(word, -1) {
			if key := word[match[0]:match[1]]; match[1] > done && entropy(key) > shape.entropy {
				// Vendors lengthen their keys, so take the rest of the word.
				done = skip(word, match[1], func(c byte) bool { return isWord(c) || c == '-' })
				spans = append(spans, span{offset + match[0], offset + done, shape.kind})
			}
		}
	}
	return spans
}

// unknownKeys finds long random words that no shape describes. They count as
// keys behind a prefix such as gsk_, or where the line speaks of a secret.
func unknownKeys(spans []span, s, lower string, start, end int) []span {
	const shortest, longest, reach = 30, 512, 60
	for from, to := range runs(s[start:end], isBase64) {
		from, to = start+from, start+to
		word := s[from:to]
		if len(word) < shortest || len(word) > longest {
			continue
		}
		before := lineBefore(lower, from, reach)
		mixed := some(word, isUpper) && some(word, isLower) && some(word, isDigit) && looksRandom(word) && !isPath(word)
		switch {
		case strings.HasPrefix(word, "sk-") && some(word, isDigit) && !isPlainName(word):
		case !mixed || containsAny(before+lower[from:from+8], "h1:", "sha1-", "sha256", "sha384", "sha512", "ssh-", "public"):
			continue
		case hasVendorPrefix(word):
		case !containsAny(before, "key", "token", "secret", "passw", "credential", "密钥", "令牌", "キー", "トークン"):
			continue
		}
		spans = append(spans, span{from, skip(s, to, oneOf("=")), "key"})
	}
	return spans
}

func hasVendorPrefix(word string) bool {
	// Model APIs name their messages and calls in the same way.
	const ids = " msg req resp call toolu srvtoolu chatcmpl "
	const longestPrefix, shortestRest = 10, 32
	i := skip(word, 0, func(c byte) bool { return isLower(c) || isDigit(c) })
	return i >= 2 && i <= longestPrefix && isLower(word[0]) && oneOf("-_")(word[i]) &&
		len(word)-i > shortestRest && strings.Count(word, "_") <= len(word)/8 && !listed(ids, word[:i])
}

// isPath reports whether two of the parts between word's slashes are words.
func isPath(word string) bool {
	words := 0
	for part := range strings.SplitSeq(word, "/") {
		if len(part) >= 3 && isPlainName(part) && !some(part, isDigit) && !some(part[1:], isUpper) {
			words++
		}
	}
	return words >= 2
}

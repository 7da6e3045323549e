package shell

import (
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode"
)

const (
	// varying stands for a number, a duration or a hash.
	varying = "#"
	// anything stands for a placeholder in a quotation, such as <hash> or %s.
	anything = "*"
	// tellingLetters is the least that tells one error from another.
	tellingLetters = 14
	// quotedWords is the least of a line that a quotation must be, if it has no severity.
	quotedWords = 4
)

// A Message is a text reduced to what stays the same when an error comes back:
// no folders, places in files, counts or severities.
type Message struct {
	words []string
	// labelled says that it had a severity, or the class of an exception.
	labelled bool
}

// MessageOf reduces a line of output, or any text that may hold one.
func MessageOf(text string) Message {
	var m Message
	previous := ""
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		if isPlaceholder(field) {
			m.words = append(m.words, anything)
			continue
		}
		field = strings.TrimRight(field, `/\`)
		field = field[strings.LastIndexAny(field, `/\`)+1:]
		if isPlace(field) {
			continue
		}
		for _, word := range wordsOf(field) {
			m.labelled = m.labelled || isSeverity(word) || isErrorClass(word)
			switch {
			case isSeverity(word):
			case !varies(word) || namesCode(previous) || isPort(field, word):
				m.words = append(m.words, word)
			case len(m.words) == 0 || m.words[len(m.words)-1] != varying:
				m.words = append(m.words, varying)
			}
			previous = word
		}
	}
	return m
}

// In reports whether a text holds the whole message, and that says enough.
func (m Message) In(text Message) bool {
	words := trimmed(m.words)
	if !m.isTelling() {
		return false
	}
	for start := range text.words {
		if end := start + len(words); end <= len(text.words) && slices.Equal(text.words[start:end], words) {
			return true
		}
	}
	return false
}

// QuotedBy reports whether a quotation is the message, or enough of it.
func (m Message) QuotedBy(quote Message) bool {
	if !quote.isQuotable() {
		return false
	}
	if rest, found := cutPattern(m.words, quote.words); found && len(rest) == 0 {
		return true
	}
	if !quote.isTelling() || !quote.labelled && len(quote.words) < quotedWords {
		return false
	}
	pattern := trimmed(quote.words)
	for start := range m.words {
		if _, found := cutPattern(m.words[start:], pattern); found {
			return true
		}
	}
	return false
}

// cutPattern returns the words after a pattern that they start with. A
// placeholder takes the words up to the pattern's next, or at its end all.
func cutPattern(words, pattern []string) (rest []string, found bool) {
	for i, wanted := range pattern {
		taken := 1
		switch {
		case len(words) == 0, wanted != anything && wanted != words[0]:
			return nil, false
		case wanted == anything && i == len(pattern)-1:
			taken = len(words)
		case wanted == anything:
			taken += max(0, slices.Index(words[1:], pattern[i+1]))
		}
		words = words[taken:]
	}
	return words, true
}

// trimmed drops what varies at both ends, such as a time stamp or a duration.
func trimmed(words []string) []string {
	for len(words) > 0 && !isFixed(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && !isFixed(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}

func isFixed(word string) bool { return word != varying && word != anything }

// isTelling reports whether the message is too particular to match by chance.
func (m Message) isTelling() bool {
	letters := 0
	own, hasSystemMessage := m.ownWords()
	if hasSystemMessage {
		letters = 4 // as one short word
	}
	for _, word := range own {
		if !isErrorClass(word) {
			letters += len(word)
		}
	}
	return letters >= tellingLetters
}

// isQuotable also takes a short message, if it calls itself an error.
func (m Message) isQuotable() bool {
	own, _ := m.ownWords()
	return m.isTelling() || m.labelled && len(own) >= 2
}

// ownWords leaves out what any failure may end in: the operating system's
// message, or an exit status.
func (m Message) ownWords() (own []string, hasSystemMessage bool) {
	words := slices.DeleteFunc(slices.Clone(m.words), func(word string) bool { return !isFixed(word) })
	if n := len(words); n >= 3 && varies(words[n-1]) && slices.ContainsFunc(words[:n-1], isExit) {
		return nil, false
	}
	text := " " + strings.Join(words, " ") + " "
	for _, message := range systemMessages() {
		if strings.Contains(text, message) {
			text = strings.ReplaceAll(text, message, " ")
			hasSystemMessage = true
		}
	}
	return strings.Fields(text), hasSystemMessage
}

func isExit(word string) bool { return word == "exit" || word == "exited" }

var systemMessages = sync.OnceValue(func() []string {
	const lastErrno = 133
	var messages []string
	for number := range syscall.Errno(lastErrno) {
		if message := (number + 1).Error(); strings.Contains(message, " ") {
			messages = append(messages, " "+strings.ToLower(message)+" ")
		}
	}
	return messages
})

func isPlaceholder(field string) bool {
	field = strings.Trim(field, "`'\"():,;")
	if field == "..." || field == "…" {
		return true
	}
	field = strings.TrimRight(field, ".`'\"")
	isVerb := len(field) == 2 && field[0] == '%'
	return isVerb || len(field) > 2 && field[0] == '<' && field[len(field)-1] == '>'
}

// isPlace recognises main.go:12:3: and main.ts(12,3):.
func isPlace(field string) bool {
	file := strings.TrimRight(field, "0123456789:,()")
	return strings.Contains(file, ".") && len(file) < len(field)-1 && !isHost(file) &&
		strings.ContainsRune(":(", rune(field[len(file)])) && strings.ContainsAny(field[len(file):], "0123456789")
}

func isHost(name string) bool { return !strings.ContainsFunc(name, unicode.IsLetter) }

func isPort(field, word string) bool {
	host, _, found := strings.Cut(field, ":"+word)
	return found && (host == "localhost" || isHost(host) && strings.Count(host, ".") == 3)
}

// varies recognises numbers, durations and hashes.
func varies(word string) bool {
	const hashLength = 7
	isHash := len(word) >= hashLength && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789")
	return isHash || unicode.IsDigit(rune(word[0]))
}

// namesCode reports whether a number after the word identifies the error.
func namesCode(word string) bool {
	return slices.Contains([]string{"http", "status", "code", "error", "errno", "sqlstate", "port", "returned"}, word)
}

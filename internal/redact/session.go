package redact

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
)

// A Session redacts like Text, and remembers salted hashes of what it masked,
// so that a value stays masked when it is repeated with nothing around it to
// give it away. The zero Session is ready, and is for one goroutine.
type Session struct {
	marks   map[uint16][]mark
	learned []byte
}

// A mark stands for a value: a tag that lets most places in a text be skipped
// without hashing, the value's length, a salt, and the hash.
type mark [2 + 2 + 8 + 12]byte

const (
	shortestValue = 4
	longestValue  = 1024
	// A shorter value is only masked as a whole word.
	shortestInfix = 8
	// commonValues are the defaults of development setups. They are masked where
	// they are assigned, but masking each later use would leave notes unreadable.
	commonValues = " postgres postgresql mysql mariadb redis mongo root admin user guest test testing example demo" +
		" default changeme docker local localhost development dummy fake sample "
)

// Load adds what Learned returned, in this process or others, joined in any order.
func (s *Session) Load(learned []byte) {
	for record := range slices.Chunk(learned, len(mark{})) {
		if len(record) == len(mark{}) {
			s.add(mark(record))
		}
	}
}

// Learned returns the hashes of the values met since it was last called.
func (s *Session) Learned() []byte {
	learned := s.learned
	s.learned = nil
	return learned
}

// Text returns text with its secrets, and those of earlier texts, masked.
func (s *Session) Text(text string) string {
	// A mask changes the context of what is next to it, so look again.
	for {
		found := scan(text)
		s.learn(text, found)
		found = merge(text, append(found, s.echoes(text)...))
		if len(found) == 0 {
			return text
		}
		text = mask(text, found)
	}
}

func (s *Session) add(m mark) {
	if s.marks == nil {
		s.marks = map[uint16][]mark{}
	}
	tag := binary.LittleEndian.Uint16(m[:])
	s.marks[tag] = append(s.marks[tag], m)
}

// tagOf hashes the first bytes of a value to 12 bits.
func tagOf(value string) uint16 {
	first := uint32(value[0]) | uint32(value[1])<<8 | uint32(value[2])<<16 | uint32(value[3])<<24
	return uint16(first * 2654435761 >> 20)
}

func (m *mark) length() int { return int(binary.LittleEndian.Uint16(m[2:])) }

func (m *mark) hash(value string) [12]byte {
	sum := sha256.Sum256(append(m[4:12:12], value...))
	return [12]byte(sum[:])
}

// known returns the length of the longest remembered value that lower starts with.
func (s *Session) known(lower string) int {
	longest := 0
	for _, m := range s.marks[tagOf(lower)] {
		if n := m.length(); n > longest && n <= len(lower) && m.hash(lower[:n]) == [12]byte(m[12:]) {
			longest = n
		}
	}
	return longest
}

func (s *Session) remember(value string) {
	value = lowerASCII(strings.TrimSpace(value))
	if len(value) < shortestValue || len(value) > longestValue || strings.Contains(value, "redacted") ||
		listed(commonValues, value) || listed(plainWords, value) || s.known(value) == len(value) {
		return
	}
	var m mark
	binary.LittleEndian.PutUint16(m[:], tagOf(value))
	binary.LittleEndian.PutUint16(m[2:], uint16(len(value)))
	_, _ = rand.Read(m[4:12]) // never fails
	sum := m.hash(value)
	copy(m[12:], sum[:])
	s.add(m)
	s.learned = append(s.learned, m[:]...)
}

func (s *Session) learn(text string, secrets []span) {
	for _, secret := range secrets {
		value := text[secret.start:secret.end]
		switch secret.kind {
		case kindPrivateSpan:
			s.learnPrivate(value)
		case kindPrivateKey:
			for start, end := range runs(value, isBase64) {
				if end-start >= keyLine {
					s.remember(value[start:end])
				}
			}
		default:
			s.remember(value)
		}
	}
}

// learnPrivate remembers each line of a private span, and each word in it that
// could be a value: one that is no plain word, a name, or what something "is".
func (s *Session) learnPrivate(text string) {
	// A span that was opened by accident can hold a whole file.
	const longest = 4096
	text = compiled(`(?i)</?\s*private[^>]*>`).ReplaceAllString(text[:min(len(text), longest)], "\n")
	for line := range strings.Lines(text) {
		s.remember(line)
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r >= 0x2e80 })
		for i, word := range words {
			told := i > 0 && (listed(" is are was called named ", words[i-1]) || strings.ContainsAny(words[i-1][len(words[i-1])-1:], ":="))
			word = strings.Trim(word, "\"'`.,;:()[]{}<>?")
			if word == "" {
				continue
			}
			if told || !all(word[1:], isLower) || !isLetter(word[0]) || i > 0 && isUpper(word[0]) {
				s.learnWord(word)
			}
		}
	}
}

// learnWord remembers a word of a private span, and the values inside it if it
// is something like NAME=value or user:value@host.
func (s *Session) learnWord(word string) {
	s.remember(word)
	s.remember(strings.TrimRight(word, "!"))
	for i, part := range strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(`=:@/"'`, r) }) {
		if some(part, isDigit) || i > 0 && strings.HasSuffix(word, "="+part) {
			s.remember(part)
		}
	}
}

// echoes finds remembered values in text, in any letter case.
func (s *Session) echoes(text string) []span {
	if len(s.marks) == 0 {
		return nil
	}
	var tagged [1 << 12]bool
	for tag := range s.marks {
		tagged[tag%(1<<12)] = true
	}
	var spans []span
	lower := lowerASCII(text)
	for i := 0; i+shortestValue <= len(lower); i++ {
		if !tagged[tagOf(lower[i:])] {
			continue
		}
		end := i + s.known(lower[i:])
		inWord := i > 0 && isAlnum(lower[i-1]) && isAlnum(lower[i]) || end > i && end < len(lower) && isAlnum(lower[end]) && isAlnum(lower[end-1])
		if end > i && (!inWord || end-i >= shortestInfix || some(lower[i:end], isDigit) && some(lower[i:end], isLetter)) {
			spans = append(spans, span{i, end, "repeated secret"})
		}
	}
	return spans
}

package redact

import (
	"strings"
	"unicode"

	"memvault/internal/textutil"
)

// A Session redacts like Text, and remembers salted hashes of what it masked,
// so that a value stays masked when it is repeated with nothing around it to
// give it away. The zero Session is ready, and is for one goroutine.
type Session struct {
	// Personal masks personal data too. It is for text that a machine recorded or
	// wrote, where nobody chose to publish an address.
	Personal bool
	// Report, if set, is told what is taken out.
	Report *Report

	hashes  map[valueHash]bool
	probes  map[uint16][]probe // by tag
	salt    [8]byte
	learned []byte
}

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

// Text returns text with its secrets, and those of earlier texts, masked.
func (s *Session) Text(text string) string {
	if text == "" {
		return ""
	}
	// A mask changes the context of what is next to it, so look again.
	for {
		// Colours and invisible characters can stand between a name and its value.
		uncoloured := textutil.WithoutColour(text)
		plain := Visible(uncoloured)
		if plain != uncoloured {
			s.Report.add(kindInvisible)
		}
		found := scan(plain)
		s.learn(plain, found)
		if s.Personal {
			found = append(found, personalData(plain)...)
		}
		found = merge(plain, append(found, s.echoes(plain)...))
		if len(found) == 0 && plain == text {
			return text
		}
		for _, secret := range found {
			s.Report.add(secret.kind)
		}
		text = mask(plain, found)
	}
}

func (s *Session) learn(text string, secrets []span) {
	for _, secret := range secrets {
		value := text[secret.start:secret.end]
		switch secret.kind {
		case kindPrivateSpan, kindUnclosedSpan:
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

// LearnKeyFile remembers the generated values in a file such as .env, where
// they are secret under any name.
func (s *Session) LearnKeyFile(text string) {
	const longest = 16 << 10
	for line := range strings.Lines(text[:min(len(text), longest)]) {
		_, value, _ := strings.Cut(line, "=")
		for start, end := range runs(value, isBase64) {
			if word := value[start:end]; len(word) >= shortestInfix && looksRandom(word) {
				s.remember(word)
			}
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
			isValue := i > 0 && (listed(" is are was called named ", words[i-1]) || oneOf(":=")(words[i-1][len(words[i-1])-1]))
			word = strings.Trim(word, "\"'`.,;:()[]{}<>?")
			if word == "" {
				continue
			}
			if isValue || !all(word[1:], isLower) || !isLetter(word[0]) || i > 0 && isUpper(word[0]) {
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
	if len(s.hashes) == 0 {
		return nil
	}
	var tagged [1 << 12]bool
	for tag := range s.probes {
		tagged[tag%(1<<12)] = true
	}
	var spans []span
	lower := lowerASCII(text)
	for i := 0; i+shortestValue <= len(lower); i++ {
		if !tagged[tagOf(lower[i:])] {
			continue
		}
		end := i + s.known(lower[i:])
		if end == i {
			continue
		}
		inWord := isAlnum(byteAt(lower, i-1)) && isAlnum(lower[i]) || isAlnum(byteAt(lower, end)) && isAlnum(lower[end-1])
		distinctive := end-i >= shortestInfix || some(lower[i:end], isDigit) && some(lower[i:end], isLetter)
		if !inWord || distinctive {
			spans = append(spans, span{i, end, "repeated secret"})
		}
	}
	return spans
}

package redact

import "strings"

// A value is the text after a name, with what is needed to judge it.
type value struct {
	text   string
	start  int
	quoted bool
	name   string // in lower case
	link   link
	// What comes before the name, between it and the text, and after that.
	before, between, rest string
}

func inBareValue(c byte) bool {
	return c > ' ' && c < 0x80 && c != '"' && c != '\'' && c != '`' && c != '\\'
}

func readValue(s string, at int, link link) value {
	open := skip(s, at, oneOf(`\`))
	if open < len(s) && s[open] == 'b' && strings.ContainsAny(s[open+1:min(len(s), open+2)], `"'`) {
		open++
	}
	if open < len(s) && oneOf("\"'`")(s[open]) {
		quote, escaped := s[open], s[at] == '\\'
		for i := open + 1; i < len(s) && s[i] != '\n'; i++ {
			if s[i] == quote && (escaped || s[i-1] != '\\') {
				return value{text: strings.TrimRight(s[open+1:i], `\`), start: open + 1, quoted: true}
			}
		}
		at = open + 1
	}
	end := skip(s, at, func(c byte) bool { return inBareValue(c) || link == tight && 0x80 <= c && c < 0xe0 })
	text := s[at:end]
	text, _, _ = strings.Cut(text, "</")
	// In a query or a connection string, the next name ends the value.
	for i := range len(text) {
		if c := text[i]; c != '&' && c != ';' && c != ',' {
			continue
		}
		if next := skip(text, i+1, isWord); next > i+1 && strings.HasPrefix(text[next:], "=") {
			text = text[:i]
			break
		}
	}
	return value{text: strings.TrimRight(text, ".,;:)]}"), start: at}
}

func (v value) isSecret(class class) bool {
	isPrefix := oneOf("-_")(byteAt(v.text, len(v.text)-1)) && strings.HasPrefix(v.rest, "...") // sk-...
	if isPlaceholder(v.text) || isPrefix || listed(plainWords, lowerASCII(v.text)) || v.isCode() || v.isReference() {
		return false
	}
	oneWord := !strings.Contains(v.text, " ")
	mixed := oneWord && some(v.text, isLetter) && some(v.text, isDigit)
	random := oneWord && len(v.text) >= shortestKey && looksRandom(v.text) && !isPath(v.text)
	switch {
	case class == hint:
		return random && all(v.text, isKeyByte) && !isIdentity(v.text) && (v.link < spoken || len(v.text) != 64)
	case v.link == adjacent && isIdentity(v.text):
		return v.name == "bearer" || v.name == "key" // or else a commit about a token
	case class == credential:
		return random || mixed && (len(v.text) >= 12 || len(v.text) >= 8 && (v.link == tight || v.quoted && v.link < spoken))
	case v.link >= spoken:
		return random || len(v.text) >= 6 && (mixed || all(v.text, isDigit) || oneWord && v.isToldWord())
	}
	return mixed || v.isLiteral() && (v.quoted || v.standsAlone())
}

// isToldWord tells "the password is swordfish" from what else a password can be.
func (v value) isToldWord() bool {
	if v.quoted && v.rest[0] != '`' {
		return v.isLiteral()
	}
	if hasProseEnding(v.text) {
		return false
	}
	rest := strings.TrimPrefix(v.rest, "`")
	ends := rest == "" || oneOf(".,;)\r\n")(rest[0]) || rest[0] >= 0x80
	told := v.link == spoken && !strings.HasSuffix(strings.TrimRight(v.between, " `"), "to") && !containsAny(v.name, "key", "secret")
	return told && ends && len(v.text) >= 8 && !strings.Contains(v.text, "_") && v.isLiteral()
}

// hasProseEnding reports whether a word without digits ends as those do that
// describe a password, such as "expired".
func hasProseEnding(word string) bool {
	for _, ending := range [...]string{"ed", "en", "ing", "ble", "ive", "ly", "al", "nt", "ry", "ss", "ere", "tion"} {
		if strings.HasSuffix(word, ending) {
			return !some(word, isDigit)
		}
	}
	return false
}

// isCode reports whether the value is an expression or a path.
func (v value) isCode() bool {
	text := v.text
	if strings.HasPrefix(text, "~/") || strings.HasPrefix(text, "./") || strings.Contains(text, "://") ||
		text[0] == '/' && (isPath(text) || isPlainName(text)) {
		return true
	}
	if v.quoted {
		// The quote closed a string that held the name: "password=" + value + "&".
		return oneOf(" ,)\\")(text[0]) || text[0] == '+' && text[len(text)-1] == '+'
	}
	if name, isAttribute := strings.CutSuffix(text, "="); isAttribute && all(name, isLower) && oneOf(`"'`)(byteAt(v.rest, 0)) {
		return true
	}
	if v.link == spaced && text[0] == '&' && all(text[1:], isLetter) && !looksRandom(text) {
		return true // the address of a variable
	}
	text = strings.TrimLeft(text, "&*!@:")
	name := skip(text, 0, func(c byte) bool { return isWord(c) || oneOf(".?")(c) })
	if name < len(text) && (oneOf("([{<")(text[name]) || strings.HasPrefix(text[name:], "::") || strings.HasPrefix(text[name:], "->")) {
		return !looksRandom(text[:name]) && (name == 0 || isLetter(text[0]) || text[0] == '_') && !isWordlike(text)
	}
	if listed(" uint int float u i f ", strings.TrimRight(text, "0123456789")) || strings.HasPrefix(text, "0x") && len(text) <= 10 {
		return true
	}
	switch {
	case text == "", text[0] == '-' && v.link >= flag:
		return true
	case name < len(text):
		return false
	case v.link == spaced && isIdentifier(text):
		return true
	}
	isSelector := strings.Contains(text, ".") && !looksRandom(text) && !isDigit(text[0])
	return isSelector && (v.link != tight || !some(text, isDigit))
}

// isIdentifier reports whether text is a name such as testRSA2048PrivateKey:
// several words, with a number inside.
func isIdentifier(text string) bool {
	inWords, words := 0, 0
	for start, end := range runs(text, isLower) {
		if end-start >= 3 {
			inWords, words = inWords+end-start, words+1
		}
	}
	return words >= 2 && inWords*5 >= len(text)*2 && some(text, isUpper) && !isDigit(text[len(text)-1]) && len(text) > 14
}

// isWordlike reports whether text has symbols that an expression would not.
func isWordlike(text string) bool {
	return strings.ContainsAny(text, "#@^~") && some(text, isDigit)
}

// isLiteral tells a password without digits from a label, a message or the name
// of a variable, which tend to repeat the name.
func (v value) isLiteral() bool {
	words := strings.Fields(v.text)
	if len(words) > 1 {
		for _, word := range words {
			if listed(plainWords, lowerASCII(strings.Trim(word, ".,:!?"))) {
				return false
			}
		}
		return all(v.text, func(c byte) bool { return c < 0x80 }) && !isUpper(v.text[0])
	}
	if all(v.text, isDigit) {
		return len(v.text) >= 4
	}
	last := splitName(v.text)
	named := len(last) > 1 && classify(v.text) != harmless && (!v.quoted || !some(v.text, isLower) || strings.EqualFold(v.text, v.name))
	return len(v.text) >= 4 && some(v.text, isLetter) && !named
}

// standsAlone reports whether a bare word is a setting's whole value, and no
// variable in a call or first word of a sentence.
func (v value) standsAlone() bool {
	if !all(v.text, isWord) {
		return true
	}
	switch v.link {
	case tight:
		return !strings.HasPrefix(v.rest, ",") && !strings.HasPrefix(v.rest, ")")
	case flag:
		before := strings.TrimRight(v.before, " `")
		return !listed(plainWords, before[skipBack(before, len(before), isWord):])
	}
	line := v.before[strings.LastIndexByte(v.before, '\n')+1:]
	if strings.Contains(v.between, "=") && strings.Contains(strings.TrimLeft(line, " \t+-0123456789"), " ") {
		return false
	}
	rest := v.rest[skip(v.rest, 0, isBlank):]
	return rest == "" || oneOf("\r\n#\\")(rest[0])
}

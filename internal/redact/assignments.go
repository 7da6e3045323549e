package redact

import "strings"

// assignments finds the values given to names such as password and api_key, in
// code, settings, command lines, headers and sentences.
func assignments(s, lower string) []span {
	var spans []span
	isNameByte := func(c byte) bool { return isWord(c) || c == '-' }
	done := 0
	for start, end := range runs(s, isNameByte) {
		const longestName = 80
		if start < done || end-start > longestName || !mayNameSecret(lower[start:end]) {
			continue
		}
		if value, ok := assigned(s, lower, start, end, classify(s[start:end])); ok {
			spans, done = append(spans, value), value.end
		}
	}
	for _, name := range [...]string{"密码", "密碼", "口令", "密钥", "令牌", "パスワード", "비밀번호"} {
		for at := range occurrences(s, name) {
			if value, ok := assigned(s, lower, at, at+len(name), password); ok {
				spans = append(spans, value)
			}
		}
	}
	return spans
}

func mayNameSecret(name string) bool {
	return len(name) >= 2 && containsAny(name, "pass", "pw", "psk", "secret", "token", "key", "auth", "cred", "cookie", "bearer", "sig", "sessionid")
}

// A link is what stands between a name and its value.
type link int

const (
	tight  link = iota // name=value, --name value, <name>value
	spaced             // name = value, name: value
	spoken             // the name is value
)

// assigned returns the secret given to the name at s[start:end], if any.
func assigned(s, lower string, start, end int, class class) (span, bool) {
	if class == harmless {
		return span{}, false
	}
	// Looking no further keeps the work linear on one endless line.
	const reach = 4096
	limit := min(len(s), end+reach)
	s, lower = s[:limit], lower[:limit]
	at, link := findValue(s, lower, start, end)
	for _, scheme := range [...]string{"bearer ", "basic ", "token "} {
		if quote := skip(s, at, oneOf(`"'`)); strings.HasPrefix(lower[quote:], scheme) {
			at, link, class = quote+len(scheme), spoken, credential
		}
	}
	v := readValue(s, at, link)
	if strings.HasSuffix(lower[start:end], "cookie") && !v.quoted && link == spaced && strings.Contains(v.text, "=") {
		v.text = s[v.start:skip(s, v.start, func(c byte) bool { return !oneOf("\r\n\"'")(c) })]
		return span{v.start, v.start + len(v.text), "cookie"}, some(v.text, isDigit) && !isPlaceholder(v.text)
	}
	kind := "token"
	if class == password && !containsAny(lower[start:end], "key", "secret") {
		kind = "password"
	}
	v.name, v.link, v.rest = lower[start:end], link, s[v.start+len(v.text):]
	return span{v.start, v.start + len(v.text), kind}, v.isSecret(class)
}

// findValue returns where the value of the name at s[start:end] would begin.
func findValue(s, lower string, start, end int) (int, link) {
	closed := skip(s, end, oneOf("\\\"'`]*"))
	at := skip(s, closed, isBlank)
	rest := lower[at:]
	switch {
	case strings.HasPrefix(rest, ">") && start > 0 && s[start-1] == '<':
		return at + 1, tight
	case closed > end && strings.HasPrefix(rest, "value="):
		return at + len("value="), tight
	case strings.HasPrefix(rest, "\n") && strings.HasPrefix(lower[skip(s, at+1, isBlank):], "value:"):
		return skip(s, skip(s, at+1, isBlank)+len("value:"), isBlank), spaced
	case closed > end && strings.HasPrefix(rest, ",") && !some(s[start:end], isLower):
		return skip(s, at+1, isBlank), spaced // Setenv("PASSWORD", "value")
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "://"):
		return len(s), spoken
	}
	for _, sign := range [...]string{"===", "==", ":=", "=>", "?=", "=", ":**", ":", "："} {
		if !strings.HasPrefix(rest, sign) {
			continue
		}
		value := skip(s, at+len(sign), isBlank)
		if sign == "=" && at == closed {
			if value > at+1 && !strings.ContainsAny(s[value:min(len(s), value+1)], `"'`) {
				return value, spoken // NAME= is empty, and the next word is another matter
			}
			return value, tight
		}
		return pastType(s, value), spaced
	}
	if strings.HasPrefix(s[start:end], "-") && at > closed {
		return at, spoken
	}
	if value := pastType(s, at); value > at {
		return value, spaced
	}
	return pastVerb(s, lower, at, at > closed || s[start] >= 0x80), spoken
}

// pastType skips the type in a declaration such as password: str = "value".
func pastType(s string, at int) int {
	end := skip(s, at, func(c byte) bool { return isLetter(c) || c == '&' })
	if listed(" string str &str text ", lowerASCII(s[at:end])) && strings.HasPrefix(s[end:], " = ") {
		return end + len(" = ")
	}
	return at
}

// pastVerb skips the words between name and value in a sentence such as "the
// password for staging is value".
func pastVerb(s, lower string, at int, apart bool) int {
	if !apart {
		return len(s)
	}
	for _, verb := range [...]string{"是", "为", "為", "改成", "は", "는"} {
		if strings.HasPrefix(s[at:], verb) {
			return skip(s, at+len(verb), oneOf(" :"))
		}
	}
	const mostWords = 6
	for i, next := 0, at; i < mostWords; i++ {
		end := skip(s, next, isLetter)
		word := lower[next:end]
		if word == "" || i == 0 && !listed(" is was to for of on in ", word) {
			break
		}
		next = skip(s, end, oneOf(" :"))
		if listed(" is was to ", word) || strings.Contains(s[end:next], ":") {
			return next + len(s[next:]) - len(strings.TrimPrefix(s[next:], "now "))
		}
	}
	return at
}

// A value is the text after a name, with what is needed to judge it.
type value struct {
	text   string
	start  int
	quoted bool
	name   string // in lower case
	link   link
	rest   string // what follows the text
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
	end := skip(s, at, func(c byte) bool {
		return c > ' ' && !oneOf("\"'`\\")(c) && (c < 0x80 || link == tight && c < 0xe0)
	})
	text := s[at:end]
	text, _, _ = strings.Cut(text, "</")
	// In a query or a connection string, the next name ends the value.
	for i := range len(text) {
		if next := skip(text, i+1, isWord); oneOf("&;,")(text[i]) && next > i+1 && strings.HasPrefix(text[next:], "=") {
			text = text[:i]
			break
		}
	}
	return value{text: strings.TrimRight(text, ".,;:)]}"), start: at}
}

func (v value) isSecret(class class) bool {
	if isPlaceholder(v.text) || listed(plainWords, lowerASCII(v.text)) || v.isCode() {
		return false
	}
	// Words, versions and sizes have a few digits at most, and only at the end.
	mixed := some(v.text, isLetter) && some(v.text, isDigit)
	oneWord := !strings.Contains(v.text, " ")
	random := oneWord && len(v.text) >= shortestKey && looksRandom(v.text) && !isPath(v.text)
	switch {
	case class == hint:
		return random && all(v.text, isKeyByte) && !isIdentity(v.text) && (v.link != spoken || len(v.text) != 64)
	case v.link == spoken && isIdentity(v.text) && v.name != "bearer" && v.name != "authorization":
		return strings.HasPrefix(v.name, "-") || class == password && strings.Contains(v.name, "key")
	case class == credential:
		return random || oneWord && mixed && len(v.text) >= 8 && (v.quoted && v.link != spoken || v.link == tight || len(v.text) >= 12)
	case v.link == spoken && !strings.HasPrefix(v.name, "-"):
		return random || oneWord && len(v.text) >= 6 && (mixed || all(v.text, isDigit) || v.quoted && v.rest[0] != '`' && v.isLiteral())
	case v.quoted:
		return mixed && oneWord || v.isLiteral()
	}
	return mixed || v.isLiteral() && v.standsAlone()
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
		return oneOf(" ,)")(text[0]) || text[0] == '+' && text[len(text)-1] == '+'
	}
	text = strings.TrimLeft(text, "&*!@:(")
	name := skip(text, 0, func(c byte) bool { return isWord(c) || oneOf(".?")(c) })
	if name < len(text) && (oneOf("([{<")(text[name]) || strings.HasPrefix(text[name:], "::") || strings.HasPrefix(text[name:], "->")) {
		return !looksRandom(text[:name]) && (name == 0 || isLetter(text[0]) || text[0] == '_') && !isWordlike(text)
	}
	return text == "" || text[0] == '-' && v.link == spoken ||
		name == len(text) && strings.Contains(text, ".") && !looksRandom(text) && !isDigit(text[0])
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
	if v.link != spaced {
		return !strings.HasPrefix(v.rest, ",") && !strings.HasPrefix(v.rest, ")")
	}
	rest := v.rest[skip(v.rest, 0, isBlank):]
	return rest == "" || oneOf("\r\n#\\")(rest[0])
}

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
		name := s[start:end]
		if strings.HasSuffix(lower[:end], "api key") {
			name = "api key"
		}
		if value, ok := assigned(s, lower, start, end, classify(name)); ok {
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

// mayNameSecret sees every word of every text, so it reads each only once.
func mayNameSecret(name string) bool {
	for i := range len(name) - 1 {
		var stems []string
		switch name[i] {
		case 'a':
			stems = []string{"auth"}
		case 'b':
			stems = []string{"bearer"}
		case 'c':
			stems = []string{"cred", "cookie"}
		case 'k':
			stems = []string{"key"}
		case 'p':
			stems = []string{"pass", "pw", "psk"}
		case 's':
			stems = []string{"secret", "sig", "sessionid"}
		case 't':
			stems = []string{"token"}
		}
		for _, stem := range stems {
			if name[i+1] == stem[1] && strings.HasPrefix(name[i:], stem) {
				return true
			}
		}
	}
	return false
}

// A link is what stands between a name and its value.
type link int

const (
	tight    link = iota // name=value, <name>value
	spaced               // name = value, name: value
	flag                 // --name value
	spoken               // the name is value
	adjacent             // name value
)

// assigned returns the secret given to the name at s[start:end], if any.
func assigned(s, lower string, start, end int, class class) (span, bool) {
	if class == harmless {
		return span{}, false
	}
	// Judging a value by its start keeps the work small on one endless line.
	const reach = 200
	whole, limit := s, min(len(s), end+reach)
	s, lower = s[:limit], lower[:limit]
	at, link := findValue(s, lower, start, end)
	for _, scheme := range [...]string{"bearer ", "basic ", "token "} {
		if quote := skip(s, at, oneOf(`"'`)); strings.HasPrefix(lower[quote:], scheme) {
			at, link, class = quote+len(scheme), spoken, credential
		}
	}
	v := readValue(s, at, link)
	if strings.HasSuffix(lower[start:end], "cookie") && !v.quoted && link == spaced && strings.Contains(v.text, "=") {
		inHeader := func(c byte) bool { return c == ' ' || inBareValue(c) }
		if header := s[v.start:skip(s, v.start, inHeader)]; !some(header, isDigit) || isPlaceholder(header) {
			return span{}, false
		}
		return span{v.start, skip(whole, v.start, inHeader), "cookie"}, true
	}
	kind := "token"
	if class == password && !containsAny(lower[start:end], "key", "secret") {
		kind = "password"
	}
	v.name, v.link = lower[start:end], link
	v.before, v.between, v.rest = lower[max(0, start-reach):start], s[end:max(end, v.start)], s[v.start+len(v.text):]
	if !v.isSecret(class) {
		return span{}, false
	}
	if v.rest == "" || all(v.rest, oneOf(".,;:)]}")) && limit < len(whole) {
		return span{v.start, skip(whole, limit, inBareValue), kind}, true
	}
	return span{v.start, v.start + len(v.text), kind}, true
}

// findValue returns where the value of the name at s[start:end] would begin.
func findValue(s, lower string, start, end int) (int, link) {
	closed := skip(s, end, oneOf("\\\"'`]*"))
	at := skip(s, closed, isBlank)
	rest := lower[at:]
	switch {
	case strings.HasPrefix(rest, ">") && start > 0 && s[start-1] == '<' && strings.Contains(rest, "</"+lower[start:end]):
		return at + 1, tight
	case closed > end && strings.HasPrefix(rest, "value="):
		return at + len("value="), tight
	case strings.HasPrefix(rest, "--value "):
		return at + len("--value "), flag
	case strings.HasPrefix(rest, "\n") && strings.HasPrefix(lower[skip(s, at+1, isBlank):], "value:"):
		return skip(s, skip(s, at+1, isBlank)+len("value:"), isBlank), spaced
	case closed > end && strings.HasPrefix(rest, ",") && !some(s[start:end], isLower):
		if strings.ContainsAny(s[end:closed], "`]") {
			return len(s), spoken // a list of names
		}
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
				return value, adjacent // NAME= is empty, and the next word is another matter
			}
			return value, tight
		}
		return pastType(s, value), spaced
	}
	// A flag in backticks is spoken of, and not used.
	isFlag := s[start] == '-' && at > closed && s[end] != '`'
	if isFlag || strings.HasSuffix(s[:start], "ENV ") {
		return at, flag
	}
	if value := pastType(s, at); value > at {
		return value, spaced
	}
	if at == closed && s[start] < 0x80 || strings.HasSuffix(s[:start], "/") {
		return len(s), adjacent
	}
	if value := pastVerb(s, lower, at); value > at {
		return value, spoken
	}
	return at, adjacent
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
func pastVerb(s, lower string, at int) int {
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
			return len(s) - len(strings.TrimPrefix(s[next:], "now "))
		}
	}
	return at
}

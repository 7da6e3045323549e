package redact

import "strings"

// logins finds the password of any program that is also given a user: "-U sa -P value".
// The same letters stand for ports, profiles and folders, so the value must look like one.
func logins(s, lower string) []span {
	const reach = 200
	var spans []span
	for _, option := range [...]string{" -p ", " -w "} {
		for at := range occurrences(lower, option) {
			end := min(len(s), at+reach)
			after, _, _ := strings.Cut(lower[at:end], "\n")
			if !containsAny(lineBefore(lower, at, reach)+after, " -u ", " --user ", " --username ") {
				continue
			}
			v := readValue(s[:end], at+len(option), flag)
			if looksChosen(v.text) {
				spans = append(spans, span{v.start, v.start + len(v.text), "password"})
			}
		}
	}
	return spans
}

// looksChosen reports whether a word mixes characters as rules for passwords demand, and is no path or setting.
func looksChosen(word string) bool {
	const shortest = 6
	isMixed := some(word, isUpper) || strings.ContainsAny(word, "!@#$%^&*")
	return len(word) >= shortest && isMixed && some(word, isLower) && some(word, isDigit) &&
		!strings.ContainsAny(word, ` /\:=.`) && !isPlaceholder(word)
}

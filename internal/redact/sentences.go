package redact

import (
	"slices"
	"strings"
)

const (
	// passwordCues say that a password is near, and loginCues that one may be.
	passwordCues = " password passwords passwd passphrase passcode passwort pw pwd creds credentials "
	loginCues    = " login logins logon signin username unlock authenticate "
	userNames    = " admin administrator root sa postgres user test guest demo dev deploy ubuntu pi "
	// sentenceReach is how many words may stand between a cue and its password.
	sentenceReach = 12
	reach         = 10 * sentenceReach // in bytes
)

// A word is one of a sentence, without the quotes and stops around it.
type word struct {
	start       int
	text, lower string
	// last says that a stop or the line's end follows.
	last bool
}

// sentences finds the passwords that prose gives in no fixed form: words that
// look like one, near a word such as "password" or "login".
func sentences(s, lower string) []span {
	var spans []span
	for _, stem := range [...]string{"pass", "pw", "cred", "log", "sign", "admin", "username", "unlock", "authenticate"} {
		for at := range occurrences(lower, stem) {
			end := skip(lower, at, isLetter)
			if at > 0 && !oneOf(" \n(\"'*/")(s[at-1]) || end < len(s) && !oneOf(" \r\n:,.?*)'")(s[end]) {
				continue // part of a name in code
			}
			cue := lower[at:end]
			strong := listed(passwordCues, cue)
			if !strong && !isLoginCue(lower[max(0, at-reach):at], cue, lower[end:]) {
				continue
			}
			words := wordsAround(s, lower, at)
			for i := range words {
				if value, ok := passwordAt(words, i, strong); ok {
					spans = append(spans, span{value.start, value.start + len(value.text), "password"})
				}
			}
		}
	}
	return spans
}

// isLoginCue tells the words that mostly mean something else by what is around them.
func isLoginCue(before, cue, after string) bool {
	switch cue {
	case "log", "logged", "logging", "sign", "signed", "signing":
		return strings.HasPrefix(after, " in ") || strings.HasPrefix(after, " into ")
	case "pass":
		followsUser := strings.Contains(before, "user ") && (strings.HasSuffix(before, ", ") || strings.HasSuffix(before, " and "))
		return strings.HasPrefix(after, ":") || followsUser
	case "admin":
		return strings.HasPrefix(after, " / ")
	}
	return listed(loginCues, cue)
}

// wordsAround returns the words near a place on its line, as far as they are prose.
func wordsAround(s, lower string, at int) []word {
	from, to := max(0, at-reach), min(len(s), at+reach)
	from += strings.LastIndexByte(s[from:at], '\n') + 1
	if end := strings.IndexByte(s[at:to], '\n'); end >= 0 {
		to = at + end
	}
	var words []word
	cue := 0
	for start, end := range runs(s[from:to], func(c byte) bool { return c > ' ' && c < 0x80 }) {
		start, end = from+start, from+end
		if start > 0 && inBareValue(s[start-1]) || end < len(s) && inBareValue(s[end]) {
			continue // cut by the reach
		}
		w := trimmed(s, lower, start, end)
		switch isCode := strings.ContainsAny(w.text, "(){}[]<=;|\\"); {
		case isCode && start > at:
			return words[max(0, cue-sentenceReach):min(len(words), cue+sentenceReach+1)]
		case isCode:
			words, cue = nil, 0
		case start <= at:
			words, cue = append(words, w), len(words)
		default:
			words = append(words, w)
		}
	}
	return words[max(0, cue-sentenceReach):min(len(words), cue+sentenceReach+1)]
}

func trimmed(s, lower string, start, end int) word {
	first := skip(s[:end], start, oneOf("\"'`(*"))
	text := strings.TrimRight(s[first:end], "\"'`).,;:?")
	if strings.HasSuffix(s[:first], "*") { // bold, though a password may end with a star
		text = strings.TrimRight(strings.TrimSuffix(text, "**"), "`:")
	}
	last := end == len(s) || s[end] != ' ' || oneOf(".,;)")(s[end-1])
	return word{first, text, lower[first : first+len(text)], last}
}

// passwordAt returns the password in words[i], if it has one. A strong cue names
// a password, and another only a login.
func passwordAt(words []word, i int, strong bool) (word, bool) {
	w := words[i]
	before := func(n int) string {
		if i < n {
			return ""
		}
		return words[i-n].lower
	}
	// admin/VALUE and admin:VALUE
	if at := strings.IndexAny(w.text, "/:"); at > 0 {
		value := word{start: w.start + at + 1, text: w.text[at+1:], lower: w.lower[at+1:]}
		return value, (isUserName(w.lower[:at]) || strong && all(w.text[:at], isWord)) && (value.isGenerated() || value.isChosen())
	}
	switch {
	case w.isGenerated():
		return w, true
	case w.isChosen(): // as the names of users and machines also are
		isName := listed(" user username account as for on in at of by from ", before(1)) || i+1 < len(words) && words[i+1].text == "/"
		return w, !isName && (strong || listed(" / with using and pass ", before(1)))
	}
	// A plain word needs a user's name: admin / VALUE, as admin with password VALUE.
	return w, w.last && w.mayBePassword() && (before(1) == "/" && isUserName(before(2)) ||
		listed(passwordCues, before(1)) && listed(" with and ", before(2)) && listed(" as user username ", before(4)))
}

func isUserName(lower string) bool {
	name, host, _ := strings.Cut(lower, "@")
	return listed(userNames, lower) || name != "" && strings.Contains(host, ".")
}

// mayBePassword reports whether nothing speaks against a word being one.
func (w word) mayBePassword() bool {
	return len(w.text) >= 6 && all(w.text, inBareValue) && some(w.text, isLetter) && !strings.ContainsAny(w.text, "/.:>") &&
		!oneOf("-@#$")(w.text[0]) && !all(w.text, isHex) && !isPlaceholder(w.text) &&
		!listed(plainWords, w.lower) && !listed(userNames, w.lower) && !hasProseEnding(w.lower)
}

// isChosen reports whether it is a word and a number, as people make passwords.
func (w word) isChosen() bool {
	const technical = " base uint float complex argon sqlite python java http https office windows ubuntu debian postgres mysql" +
		" chacha poly curve blake salsa ripemd keccak secp issue step line port error code version phase server host node user test "
	stem := strings.TrimRight(w.lower, "0123456789")
	return len(stem) >= 4 && len(w.text)-len(stem) >= 2 && isLetter(stem[0]) && all(w.text[1:len(stem)], isLower) &&
		w.mayBePassword() && !listed(technical, stem)
}

// isGenerated reports whether it mixes digits with symbols, or has no words in it.
func (w word) isGenerated() bool {
	const longest, noteID = 32, 10
	switch text := w.text; {
	case len(text) < 8 || len(text) > longest || !w.mayBePassword():
		return false
	case strings.ContainsAny(text, "!%^*"), strings.ContainsAny(text, "@#$&") && some(text, isUpper):
		return some(text, isDigit)
	case !all(text, isAlnum) || !some(text, isLower):
		return false
	case !some(text, isUpper):
		return looksRandom(text) && len(text) != noteID
	}
	// Most of a name such as parsePKCS8Key can be spoken.
	parts := splitName(w.text)
	spoken := slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
		return len(part) < 3 || !strings.ContainsAny(part, "aeiouy")
	})
	return len(parts) >= 4 && len(strings.Join(spoken, ""))*5 < len(w.text)*3
}

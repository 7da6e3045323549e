package redact

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// HasPersonalData reports whether s holds an e-mail address, a phone number in
// international form, an IBAN or a national identity number.
func HasPersonalData(s string) bool {
	return len(personalData(Visible(s))) > 0
}

func personalData(s string) []span {
	return slices.Concat(emailAddresses(s), phoneNumbers(s), ibans(s), nationalIDs(s))
}

const (
	// machineUsers log in to hosts or send mail, and are nobody.
	machineUsers = " git hg root ubuntu ec2-user noreply no-reply "
	// impersonalDomains are those kept for examples, and those whose addresses name algorithms or services.
	impersonalDomains = " example.com example.org example.net example.edu openssh.com libssh.org gserviceaccount.com "
)

func emailAddresses(s string) []span {
	const longestUser, longestDomain = 64, 255
	inDomain := func(c byte) bool { return isAlnum(c) || c == '.' || c == '-' || isAlphabetic(c) }
	inUser := func(c byte) bool { return inDomain(c) || c == '_' || c == '+' }
	var spans []span
	for _, sign := range [...]string{"@", "%40"} {
		for at := range occurrences(s, sign) {
			from, to := max(0, at-longestUser), min(len(s), at+longestDomain)
			user := strings.TrimLeft(trailingWord(s[from:at], inUser), ".-+_")
			if byteAt(s, at-len(user)-1) == '\\' && oneOf("nrt")(byteAt(user, 0)) {
				user = user[1:] // an escaped line end
			}
			domain := strings.TrimRight(s[at+len(sign):skip(s[:to], at+len(sign), inDomain)], ".-")
			start, end := at-len(user), at+len(sign)+len(domain)
			if isMailbox(lowerASCII(user), lowerASCII(domain)) && !isLogin(s, start, end) && byteAt(s, end) != '(' {
				spans = append(spans, span{start, end, "e-mail address"})
			}
		}
	}
	return spans
}

// isAlphabetic reports whether c starts or continues an accented, Greek or Cyrillic letter.
func isAlphabetic(c byte) bool { return 0x80 <= c && c < 0xc0 || 0xc3 <= c && c < 0xd4 }

// trailingWord returns the run of bytes in class that s ends with, from a whole character on.
func trailingWord(s string, class func(byte) bool) string {
	start := skipBack(s, len(s), class)
	return s[skip(s, start, func(c byte) bool { return c&0xc0 == 0x80 }):]
}

// isMailbox tells a person's address from pkg@1.2.3, icon@2x.png and user@example.com.
func isMailbox(user, domain string) bool {
	labels := strings.Split(domain, ".")
	if user == "" || len(labels) < 2 || slices.Contains(labels, "") || listed(machineUsers, user) {
		return false
	}
	_, isPublic := publicsuffix.PublicSuffix(domain)
	if !isPublic {
		_, isPublic = publicsuffix.PublicSuffix(labels[len(labels)-1])
	}
	isVersioned := len(labels) > 2 && all(strings.TrimPrefix(labels[0], "v"), isDigit)
	return isPublic && !isVersioned && !listed(impersonalDomains, strings.Join(labels[len(labels)-2:], "."))
}

// isLogin reports whether the user@host at s[start:end] is part of a URL or of an ssh command.
func isLogin(s string, start, end int) bool {
	const reach = 80
	before := lineBefore(s, start, reach)
	if scheme := strings.LastIndex(before, "://"); scheme >= 0 && !strings.ContainsAny(before[scheme+3:], " /?") {
		return true
	}
	if byteAt(s, end) == ':' {
		path := s[end+1 : skip(s[:min(len(s), end+reach)], end+1, inBareValue)]
		if strings.Contains(path, "/") || strings.HasPrefix(path, "~") {
			return true
		}
	}
	words := strings.Fields(strings.ReplaceAll(before, "`", " "))
	for i, word := range slices.Backward(words) {
		isOption := word[0] == '-' || i > 0 && words[i-1][0] == '-'
		if !isOption || listed(sshPrograms, word) {
			return listed(sshPrograms, word)
		}
	}
	return false
}

const sshPrograms = " ssh sftp mosh ssh-copy-id "

// phoneNumbers finds numbers such as +44 20 7946 0958 and +14155552671.
func phoneNumbers(s string) []span {
	var spans []span
	for at := range occurrences(s, "+") {
		if before := byteAt(s, at-1); isWord(before) || oneOf("+)]/")(before) {
			continue // a sum, a version's build, or base64
		}
		if end := phoneEnd(s, at+1); end > 0 {
			spans = append(spans, span{at, end, "phone number"})
		}
	}
	return spans
}

// phoneEnd returns the end of the longest phone number whose digits start at s[start], or 0.
func phoneEnd(s string, start int) (end int) {
	const longest = 30
	limit := min(len(s), start+longest)
	for at := start; at < limit && isDigit(s[at]); {
		groupEnd := skip(s[:limit], at, isDigit)
		goesOn := isWord(byteAt(s, groupEnd)) || oneOf(".:")(byteAt(s, groupEnd)) && isDigit(byteAt(s, groupEnd+1))
		if !goesOn && isPhoneNumber(s[start:groupEnd]) {
			end = groupEnd
		}
		at = skip(s[:min(limit, groupEnd+2)], groupEnd, oneOf(" -.()"))
	}
	return end
}

// isPhoneNumber checks a number, without its plus sign, against the lengths of E.164.
func isPhoneNumber(number string) bool {
	digits := only(strings.Replace(number, "(0)", "", 1), isDigit)
	code := number[:skip(number, 0, isDigit)]
	grouped := code != number
	switch dots := strings.Count(number, "."); {
	case digits == "" || digits[0] == '0':
		return false
	case dots > 0 && (dots < 3 || strings.Contains(number, " ")) && !strings.HasPrefix(number, code+" "):
		return false // decimal fractions
	case digits[0] == '1' || digits[0] == '7':
		return len(digits) == 11 && digits[1] >= '2' && (!grouped || len(code) == 1)
	case grouped:
		return len(code) >= 2 && len(code) <= 3 && len(digits) >= 10 && len(digits) <= 14
	}
	// Ten digits in a row are more often a time or the limit of an integer, but Denmark, Norway and Singapore have no more.
	return len(digits) >= 11 && len(digits) <= 13 || len(digits) == 10 && listed(" 45 47 65 ", digits[:2])
}

package redact

import (
	"slices"
	"strings"
)

// A phrase is a command or an address with a secret in a fixed place, which is
// the group of the pattern that matches.
type phrase struct {
	kind string
	// The pattern starts at the keyword, and is tried only if sign follows soon.
	keyword, sign, pattern string
}

const (
	argument  = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'` + "`" + `]+))`
	otherArgs = `(?:[^\n|;&]|\\\n)*?`
	// readsPassword is a command that takes a password on its standard input.
	readsPassword = `(?:sudo (?:-\w+ )*-\w*S\b|` + otherArgs + `(?:--password-stdin|passwd --stdin|secret set ))`
	// userAndPassword is a pair of arguments, of which the second is a literal.
	userAndPassword = `\s*[=:]?\s*\(\s*["']?[\w.@-]+["']?,\s*["']([^\s"']*\d[^\s"']*)["']\s*\)`
)

var knownPhrases = [...]phrase{
	{"password", "curl ", "-u", `^curl ` + otherArgs + `(?:-u|--user)[ =]?["']?[^\s:"']*:([^\s"'` + "`" + `]+)`},
	{"password", "mysql", " -p", `^mysql\w*` + otherArgs + ` -p` + argument},
	{"password", "mariadb", " -p", `^mariadb` + otherArgs + ` -p` + argument},
	{"password", "sshpass ", "-p", `^sshpass +-p ?` + argument},
	{"password", "redis-cli ", " -a", `^redis-cli` + otherArgs + ` -a ` + argument},
	{"password", "sqlcmd ", " -p", `^sqlcmd` + otherArgs + ` -P ?` + argument},
	{"password", "ldap", " -w ", `^ldap[a-z]+` + otherArgs + ` -w ` + argument},
	{"password", "sqlplus ", "/", `^sqlplus (?:-\w+ )*["']?\w+/([^\s@"'` + "`" + `]+)`},
	{"password", "jdbc:oracle:", "@", `^jdbc:oracle:\w+:\w+/([^\s@]+)@`},
	{"password", " -pass", " pass:", `^ -pass\w* pass:` + argument},
	{"password", "echo ", "|", `^echo (?:-n )?` + argument + ` *\| *` + readsPassword},
	{"password", "secret set ", " -", `^secret set` + otherArgs + ` (?:-b|--body|--value)[ =]` + argument},
	{"password", "auth", "(", `(?i)^auth` + userAndPassword},
	{"password", "credential", "(", `(?i)^credentials?` + userAndPassword},
	{"password", "login(", "", `(?i)^login` + userAndPassword},
	{"password", " login ", " -p", `^ login(?: [^\n|;&]*?)? -p ` + argument},
	{"password", "identified ", "by ", `(?i)^identified (?:with \w+ )?by (?:"([^"\n]+)"|'([^'\n]+)')`},
	{"password", "requirepass ", "", `^requirepass ` + argument},
	{"password", "machine ", "password", `^machine \S+\s+login \S+\s+password (\S+)`},
	{"webhook", "hooks.slack.com/", "", `^hooks\.slack\.com/\w+/([\w/+]{24,})`},
	{"webhook", "/api/webhooks/", "", `^/api/webhooks/\d+/([\w-]{24,})`},
	{"webhook", ".webhook.office.com/", "", `^\.webhook\.office\.com/\w+/([\w@/-]{24,})`},
	{"token", ":aa", "", `^:(AA[\w-]{32,})`}, // Telegram
}

// phrases finds the secrets of knownPhrases.
func phrases(s, lower string) []span {
	const reach, repeats = 600, 4
	var spans []span
	for _, phrase := range knownPhrases {
		starts := slices.Collect(occurrences(lower, phrase.keyword))
		for n, at := range starts {
			end := min(len(s), at+reach)
			// In a text that says nothing else, each would be read a hundred times.
			// What lies beyond the next few is found from one of those.
			near := end
			if n+repeats < len(starts) {
				near = min(end, starts[n+repeats])
			}
			if !strings.Contains(lower[at:near], phrase.sign) || near < end && !compiled(phrase.pattern).MatchString(s[at:near]) {
				continue
			}
			match := compiled(phrase.pattern).FindStringSubmatchIndex(s[at:end])
			for i := 2; i < len(match); i += 2 {
				if match[i] < 0 {
					continue
				}
				value := s[at+match[i] : at+match[i+1]]
				if !isPlaceholder(value) && !listed(plainWords, lowerASCII(value)) {
					spans = append(spans, span{at + match[i], at + match[i+1], phrase.kind})
				}
			}
		}
	}
	return spans
}

// urlPasswords finds the password of scheme://user:password@host, and of the
// user:password@tcp(host) that MySQL drivers take. People leave @, / and # in
// passwords unescaped, so the last @ counts.
func urlPasswords(s string) []span {
	const longest = 400
	inURL := func(c byte) bool { return c >= 0x80 || inBareValue(c) && c != '<' && c != '>' }
	var spans []span
	add := func(start, end int) {
		user, password, _ := strings.Cut(s[start:end], ":")
		port := skip(password, 0, isDigit)
		hasPort := port > 0 && port < len(password) && oneOf("/?#,")(password[port])
		if password != "" && !hasPort && !strings.ContainsAny(user, "/[?#)") && !isPlaceholder(password) {
			spans = append(spans, span{end - len(password), end, "URL password"})
		}
	}
	for at := range occurrences(s, "://") {
		rest := s[at+3 : min(len(s), at+longest)]
		rest, _, _ = strings.Cut(rest[:skip(rest, 0, inURL)], "://")
		rest, _, _ = strings.Cut(rest, "](") // the end of a link's label
		if first := strings.IndexByte(rest, '@'); first >= 0 {
			// A query, or a path such as /@scope/name, has an @ of its own.
			host, _, _ := strings.Cut(rest[first:], "?")
			host, _, _ = strings.Cut(host, "/@")
			add(at+3, at+3+first+strings.LastIndexByte(host, '@'))
		}
	}
	for at := range occurrences(s, "@tcp(") {
		from := max(0, at-longest)
		add(from+skipBack(s[from:], at-from, func(c byte) bool { return inURL(c) && c != '/' }), at)
	}
	return spans
}

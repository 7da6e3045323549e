package vault

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/internal/textutil"
)

// How one record names another: by a link, a file's name or a number.

const linkPattern = `\[\[([^\]|#]+)[^\]]*\]\]|\[([^\]]*)\]\(([^)]*)\)`

var (
	anyLink     = textutil.LazyRegexp(linkPattern)
	namesRecord = textutil.LazyRegexp(`(?i)` + linkPattern + `|\b(adr|decision)[-_ #]*\d`)
	// leadingReference has the groups of linkPattern, then a file's name, then a number.
	leadingReference = textutil.LazyRegexp(`(?i)^(?:` + linkPattern + `|([\w./-]+\.md)\b|(?:(?:adrs?|decisions?)[-_ ]*)?#?(\d{1,5})\b)`)
	listSeparator    = textutil.LazyRegexp(`(?i)^(?:\s*\([^)]*\))?(?:\s*(?:[,&/+、]|(?:and|et|und|y|e)\s))+\s*`)
	// numberGoesOn matches the rest of a date or a version.
	numberGoesOn = textutil.LazyRegexp(`^[-./]\d`)
)

// noValue are the words that fill a template's field that has no value.
const noValue = " none no n na nil null false nothing tbd todo not aucun aucune keine ninguno nenhum 无 なし "

// references returns the records in the list that text starts with. A number
// becomes its RecordName. It is strict, since a wrong guess retires a decision:
// "2 cron scripts" and "ADR-3's cache" name nothing.
func references(text string) []string {
	var found []string
	text = strings.TrimLeft(text, " :*_`")
	for {
		m := leadingReference().FindStringSubmatch(text)
		if m == nil {
			return found
		}
		rest := strings.TrimLeft(text[len(m[0]):], "*_`")
		separator := listSeparator().FindString(rest)
		isBareNumber := m[0] == m[5] && m[5][0] != '0'
		if separator == "" && !endsReference(rest, isBareNumber) {
			return found
		}
		reference := cmp.Or(m[1], unescapePath(m[3]), m[4])
		if number, err := strconv.Atoi(m[5]); err == nil {
			reference = RecordName(number)
		}
		isWebPage := strings.Contains(reference, "://") && !strings.HasSuffix(reference, ".md")
		if reference != "" && !strings.HasPrefix(reference, "#") && !isWebPage {
			found = append(found, reference)
		}
		if separator == "" {
			return found
		}
		text = rest[len(separator):]
	}
}

// endsReference reports whether rest leaves what stands before it a whole record: it may be a title or a date.
func endsReference(rest string, isBareNumber bool) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, " "))
	word, _ := firstWord(rest)
	switch {
	case numberGoesOn().MatchString(rest), next == '\'', next == '’', next == '%':
		return false
	case !unicode.IsLetter(next):
		return true
	}
	return hasWord(" on since because le am ", word) || !isBareNumber && (!unicode.IsLower(next) || word == "and")
}

// withoutLinks replaces each link with the name of the record that it leads to, or else its label.
func withoutLinks(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	return anyLink().ReplaceAllStringFunc(text, func(link string) string {
		m := anyLink().FindStringSubmatch(link)
		if number, ok := RecordNumber(LinkKey(link)); ok {
			return RecordName(number)
		}
		return cmp.Or(m[1], m[2])
	})
}

// RecordName returns the name by which a numbered decision record is known, such as ADR-0007.
func RecordName(number int) string {
	return fmt.Sprintf("ADR-%04d", number)
}

// RecordNumber returns the number in a decision record's name, such as
// 0007-use-postgres.md, ADR7 or decision-7. A date is no number.
func RecordNumber(name string) (int, bool) {
	name = strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	name = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(name, "adr"), "decision"), "-_ ")
	rest := strings.TrimLeft(name, "0123456789")
	digits, title := name[:len(name)-len(rest)], strings.TrimLeft(rest, "-_. ")
	if digits == "" || len(digits) > 5 || rest != "" && title == rest {
		return 0, false
	}
	if digits[0] != '0' && title != "" && unicode.IsDigit(rune(title[0])) {
		return 0, false
	}
	number, err := strconv.Atoi(digits)
	return number, err == nil
}

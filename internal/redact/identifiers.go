package redact

import (
	"strconv"
	"strings"
	"time"
)

// ibanLengths has the length of an IBAN after the code of each country in the registry.
const ibanLengths = " AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 EG29" +
	" ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21" +
	" LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24" +
	" SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30 "

// ibans finds international bank account numbers, in one piece or in groups.
func ibans(s string) []span {
	var spans []span
	for start, end := range runs(s, isWord) {
		if end-start < 4 || !all(s[start:start+2], isLetter) || !all(s[start+2:start+4], isDigit) {
			continue
		}
		entry := strings.Index(ibanLengths, " "+strings.ToUpper(s[start:start+2]))
		if entry < 0 {
			continue
		}
		length, _ := strconv.Atoi(ibanLengths[entry+3 : entry+5])
		number := s[start:end]
		for len(number) < length && oneOf(" -")(byteAt(s, end)) && isAlnum(byteAt(s, end+1)) {
			next := skip(s, end+1, isAlnum)
			number += s[end+1 : next]
			end = next
		}
		if len(number) == length && all(number, isAlnum) && mod97(number[4:]+number[:4]) == 1 {
			spans = append(spans, span{start, end, "IBAN"})
		}
	}
	return spans
}

// mod97 is ISO 7064's remainder, in which A stands for 10 and Z for 35.
func mod97(number string) int {
	rest := 0
	for _, c := range []byte(lowerASCII(number)) {
		if isDigit(c) {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c-'a') + 10) % 97
		}
	}
	return rest
}

// An idFormat is a way to write a national identity number. In its layout, 9 is
// a digit, A a capital and X either. valid gets the number without separators.
type idFormat struct {
	layout string
	valid  func(id string) bool
}

// idFormats are those that ordinary numbers hardly ever have by chance.
var idFormats = [...]idFormat{
	{"999-99-9999", isSSN},
	{"99999999999999999X", isChineseID},
	{"999.999.999-99", isCPF},
	{"99999999A", isSpanishID}, {"99999999-A", isSpanishID}, {"A9999999A", isSpanishID}, {"A-9999999-A", isSpanishID},
	{"AA999999A", isNINO}, {"AA 99 99 99 A", isNINO},
	{"AAAAAA99A99A999A", func(id string) bool { return oneOf("ABCDEHLMPRST")(id[8]) }}, // Italy: the month
	{"9 99 99 99 999 999 99", isNIR}, {"999999999999999", isNIR},
	{"999999-9999", func(id string) bool { return isDate("060102", id[:6]) && passesLuhn(id) }},          // Sweden
	{"999999-9999999", func(id string) bool { return isDate("060102", id[:6]) && oneOf("1234")(id[6]) }}, // South Korea
}

// idNames name the number after them, which then needs no layout.
const idNames = " ssn nino nir cpf dni bsn pesel aadhaar aadhar personnummer nationalid passport passportnumber "

func nationalIDs(s string) []span {
	var spans []span
	for start, end := range runs(s, isWord) {
		if isLower(s[start]) && !isDigit(s[end-1]) {
			continue
		}
		if length := max(formattedID(s, start), namedID(s, start)); length > 0 {
			spans = append(spans, span{start, start + length, "national id number"})
		}
	}
	return spans
}

// formattedID returns the length of the number in one of idFormats that starts at s[start], or 0.
func formattedID(s string, start int) int {
	for _, format := range idFormats {
		end := start + len(format.layout)
		if end > len(s) || !fitsLayout(s[start:end], format.layout) {
			continue
		}
		if isWholeNumber(s, start, end) && format.valid(only(s[start:end], isAlnum)) {
			return len(format.layout)
		}
	}
	return 0
}

// namedID returns the length of a number at s[start] that follows one of idNames, as in "ssn": "…", or 0.
func namedID(s string, start int) int {
	const fewestDigits, longest, reach = 8, 20, 30
	if !isDigit(s[start]) {
		return 0
	}
	end := skip(s[:min(len(s), start+longest)], start, func(c byte) bool { return isDigit(c) || oneOf(" -.")(c) })
	number := strings.TrimRight(s[start:end], " -.")
	if len(number) < fewestDigits || len(only(number, isDigit)) < fewestDigits || isWord(byteAt(s, start+len(number))) {
		return 0
	}
	before := lineBefore(s, start, reach)
	if isDate(time.DateOnly, number) || isDigit(byteAt(before, len(strings.TrimRight(before, " -."))-1)) {
		return 0
	}
	words := splitName(before)
	for len(words) > 0 && listed(" is no number ", words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for _, count := range [...]int{1, 2} {
		if len(words) >= count && listed(idNames, strings.Join(words[len(words)-count:], "")) {
			return len(number)
		}
	}
	return 0
}

func fitsLayout(text, layout string) bool {
	for i := range len(layout) {
		fits := text[i] == layout[i]
		switch layout[i] {
		case '9':
			fits = isDigit(text[i])
		case 'A':
			fits = isUpper(text[i])
		case 'X':
			fits = isDigit(text[i]) || text[i]|0x20 == 'x'
		}
		if !fits {
			return false
		}
	}
	return true
}

// isWholeNumber reports whether s[start:end] is no part of a longer number, version or UUID.
func isWholeNumber(s string, start, end int) bool {
	joins := func(separator, beyond int) bool {
		return oneOf("-.")(byteAt(s, separator)) && isDigit(byteAt(s, beyond))
	}
	return isWholeWord(s, start, end) && !joins(start-1, start-2) && !joins(end, end+1)
}

func isDate(layout, text string) bool {
	_, err := time.Parse(layout, text)
	return err == nil
}

// isSSN rules out the numbers that the United States never issues.
func isSSN(id string) bool {
	return id[:3] != "000" && id[:3] != "666" && id[3:5] != "00" && id[5:] != "0000"
}

// isChineseID checks the date of birth and the check character of ISO 7064 MOD 11-2.
func isChineseID(id string) bool {
	sum := 0
	for _, digit := range []byte(id[:17]) {
		sum = (sum + int(digit-'0')) * 2 % 11
	}
	bornLately := id[6:8] == "19" || id[6:8] == "20"
	return bornLately && isDate("20060102", id[6:14]) && "10x98765432"[sum] == id[17]|0x20
}

// isCPF checks the two last digits of Brazil's number.
func isCPF(id string) bool {
	for _, length := range [...]int{9, 10} {
		sum := 0
		for i := range length {
			sum += int(id[i]-'0') * (length + 1 - i)
		}
		if sum*10%11%10 != int(id[length]-'0') {
			return false
		}
	}
	return strings.Trim(id, id[:1]) != ""
}

// isSpanishID checks the letter of a DNI, or of an NIE, whose X, Y or Z stands for a digit.
func isSpanishID(id string) bool {
	number, err := strconv.Atoi(strings.NewReplacer("X", "0", "Y", "1", "Z", "2").Replace(id[:8]))
	return err == nil && number > 0 && "TRWAGMYFPDXBNJZSQVHLCKE"[number%23] == id[8]
}

// isNINO checks the letters of a British National Insurance number.
func isNINO(id string) bool {
	return id[8] <= 'D' && !strings.ContainsAny(id[:2], "DFIUV")
}

// isNIR checks the sex, the month of birth and the key of France's number.
func isNIR(id string) bool {
	key, _ := strconv.Atoi(id[13:])
	return oneOf("12")(id[0]) && isDate("01", id[3:5]) && 97-mod97(id[:13]) == key
}

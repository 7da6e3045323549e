package redact

// cards finds the numbers of payment cards. Plenty of numbers pass the check
// digit by chance, so one must be written in a card's groups, or near the word.
func cards(s, lower string) (found []span) {
	const near = 60
	for start, end := range runs(s, isDigit) {
		grouped := end-start == 4
		if grouped {
			end = endOfGroups(s, end)
		}
		if length := end - start; length < 15 || length > 19 || !isWholeWord(s, start, end) {
			continue
		}
		named := containsAny(lower[max(start-near, 0):min(end+near, len(s))], "card", "visa", "amex")
		if (grouped || named) && isCardNumber(only(s[start:end], isDigit)) {
			found = append(found, span{start, end, "card number"})
		}
	}
	return found
}

// endOfGroups returns where the groups after a card's first end, or at if none do.
func endOfGroups(s string, at int) int {
	for _, lengths := range [][]int{{4, 4, 4}, {6, 5}} {
		end := at
		for len(lengths) > 0 && end < len(s) && (s[end] == ' ' || s[end] == '-') && skip(s, end+1, isDigit) == end+1+lengths[0] {
			end, lengths = end+1+lengths[0], lengths[1:]
		}
		if len(lengths) == 0 {
			return end
		}
	}
	return at
}

// isCardNumber leaves alone the repetitive numbers that gateways give out for tests.
func isCardNumber(digits string) bool {
	distinct := map[rune]bool{}
	for _, digit := range digits {
		distinct[digit] = true
	}
	hasIssuer := digits[0] >= '2' && digits[0] <= '6'
	return len(digits) <= 16 && hasIssuer && passesLuhn(digits) && len(distinct) > 4
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = 2*digit/10 + 2*digit%10
		}
		sum += digit
	}
	return sum%10 == 0
}

package redact

import "strings"

// tables finds the cells of a Markdown table that stand beside or below a name such as password.
func tables(s, lower string) []span {
	var spans []span
	var header []span
	offset := 0
	for line := range strings.Lines(s) {
		row := cellsOf(line, offset)
		offset += len(line)
		if len(row) == 0 {
			header = nil
			continue
		}
		isHeader := strings.HasPrefix(strings.TrimLeft(s[offset:], "|: \t"), "--")
		if isHeader {
			header = row
		}
		for i, cell := range row {
			isBeside := i > 0 && namesSecret(s, lower, row[i-1], cell)
			isBelow := !isHeader && i < len(header) && namesSecret(s, lower, header[i], cell)
			if isBeside || isBelow {
				spans = append(spans, cell)
			}
		}
	}
	return spans
}

// cellsOf returns the cells of a row that starts at offset, without their padding and emphasis.
func cellsOf(line string, offset int) []span {
	if byteAt(line, skip(line, 0, isBlank)) != '|' {
		return nil
	}
	isPadding := oneOf(" \t\r\n`*")
	var cells []span
	for start, end := range runs(line, func(c byte) bool { return c != '|' }) {
		start = skip(line[:end], start, isPadding)
		end = max(start, skipBack(line, end, isPadding))
		cells = append(cells, span{offset + start, offset + end, "password"})
	}
	return cells
}

// namesSecret reports whether one cell is a name that makes the other's only word a secret.
func namesSecret(s, lower string, name, cell span) bool {
	const longestName = 40
	label, text := lower[name.start:name.end], s[cell.start:cell.end]
	if len(label) > longestName || !mayNameSecret(label) || !all(text, inBareValue) {
		return false
	}
	class := classify(s[name.start:name.end])
	v := value{text: text, name: label, link: adjacent, rest: "|"}
	return class >= credential && v.isSecret(class)
}

package shell

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"memvault/internal/textutil"
)

const (
	// Errors stand at the start of an output or at its end.
	outputEndBytes = 16 << 10
	linesAtEachEnd = 3
	errorLineBytes = 300
)

// A shape says how much a line looks like an error, whatever its words mean.
type shape int

const (
	// severe has a severity in it, as compilers and loggers write one.
	severe shape = iota
	// diagnostic is "where: what", as Unix programs report.
	diagnostic
	plain
	// echo is a command that a shell or make has printed.
	echo
)

// ErrorLines returns the lines of a command's output that may say what went
// wrong, the likeliest first. A pipe hides a failure, so a line that opens with a
// severity counts as one.
func ErrorLines(output string, failed bool) []string {
	if len(output) > 2*outputEndBytes {
		output = output[:outputEndBytes] + "\n" + output[len(output)-outputEndBytes:]
	}
	if !failed && !announcesFailure(output) {
		return nil
	}
	var byShape [echo + 1][]string
	for line := range strings.Lines(output) {
		line = textutil.Clip(textutil.OneLine(textutil.WithoutColour(line)), errorLineBytes)
		s := shapeOf(line)
		byShape[s] = append(byShape[s], line)
	}
	return slices.Concat(ends(byShape[severe], linesAtEachEnd), ends(byShape[diagnostic], linesAtEachEnd), ends(byShape[plain], 2))
}

// ends returns the first n and the last n lines that say enough, each message once.
func ends(lines []string, n int) []string {
	var found []string
	seen := map[string]bool{}
	for _, order := range []iter.Seq2[int, string]{slices.All(lines), slices.Backward(lines)} {
		limit := len(found) + n
		for _, line := range order {
			if len(found) == limit {
				break
			}
			m := MessageOf(line)
			if key := strings.Join(m.words, " "); !seen[key] && m.isQuotable() {
				seen[key] = true
				found = append(found, line)
			}
		}
	}
	return found
}

func shapeOf(line string) shape {
	switch {
	case strings.HasPrefix(line, "$ "), strings.HasPrefix(line, "+ "), strings.HasPrefix(line, "> "):
		return echo
	case slices.ContainsFunc(wordsOf(strings.ToLower(line)), func(word string) bool { return isSeverity(word) || isErrorClass(word) }):
		return severe
	case strings.Contains(line, ": "), strings.Contains(line, "："):
		return diagnostic
	case strings.Contains(line, " -"):
		return echo
	}
	return plain
}

// announcesFailure looks for an unindented line whose first word is a severity
// and stands out: in capitals, or before a colon or a code in brackets.
func announcesFailure(output string) bool {
	for line := range strings.Lines(output) {
		line = strings.TrimPrefix(strings.TrimPrefix(line, "--- "), "npm ")
		end := strings.IndexFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
		if end <= 0 {
			continue
		}
		word, lower := line[:end], strings.ToLower(line[:end])
		isLabel := line[end] == ':' || line[end] == '['
		if isSeverity(lower) && (isLabel || word == strings.ToUpper(word)) || isErrorClass(lower) && isLabel {
			return true
		}
	}
	return false
}

// isSeverity knows the levels of loggers and test runners, in lower case.
func isSeverity(word string) bool {
	switch word {
	case "error", "err", "fatal", "panic", "fail", "failed", "failure", "failures", "critical":
		return true
	}
	return false
}

func isErrorClass(word string) bool {
	return strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception")
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

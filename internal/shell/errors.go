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
	outputEndBytes  = 16 << 10
	errorLinesAtEnd = 3
	errorLineBytes  = 300
	// tellingLetters is the least that tells one error from another.
	tellingLetters = 14
)

// ErrorLines returns the lines of a command's output that say what went wrong.
// A pipe hides a failure, so some lines count even if the command succeeded.
func ErrorLines(output string, failed bool) []string {
	if len(output) > 2*outputEndBytes {
		output = output[:outputEndBytes] + "\n" + output[len(output)-outputEndBytes:]
	}
	if !failed {
		for line := range strings.Lines(output) {
			failed = failed || announcesFailure(line)
		}
		if !failed {
			return nil
		}
	}
	var errors, others []string
	for line := range strings.Lines(output) {
		if line = textutil.Clip(textutil.OneLine(textutil.WithoutColour(line)), errorLineBytes); HasErrorWord(line) {
			errors = append(errors, line)
		} else {
			others = append(others, line)
		}
	}
	if len(errors) == 0 {
		// An error need not say that it is one, as in "go.sum needs updating".
		return tellingEnds(others, 1)
	}
	return tellingEnds(errors, errorLinesAtEnd)
}

// tellingEnds returns the first n and the last n lines that say enough.
func tellingEnds(lines []string, n int) []string {
	var ends []string
	for _, order := range []iter.Seq2[int, string]{slices.All(lines), slices.Backward(lines)} {
		limit := len(ends) + n
		for _, line := range order {
			if IsTelling(ErrorSignature(line)) {
				if ends = append(ends, line); len(ends) == limit {
					break
				}
			}
		}
	}
	return textutil.Unique(ends)
}

func announcesFailure(line string) bool {
	for _, start := range [...]string{"--- FAIL", "FAILED ", "panic: ", "fatal: ", "error: ", "error[", "Error: ", "ERROR: ", "Traceback (", "npm ERR!"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

// HasErrorWord reports whether a line of output looks like an error.
func HasErrorWord(line string) bool {
	line = strings.ToLower(line)
	for _, word := range [...]string{
		"error", "err!", "fail", "fatal", "panic", "exception", "cannot", "can't", "could not", "couldn't", "unable", "undefined",
		"not found", "no such", "denied", "refused", "invalid", "unexpected", "expected", "unknown", "missing", "timed out", "timeout",
		"exceeded", "deadlock", "mismatch", "already", "violat", "too many", "too long", "too short", "out of",
		"错误", "失败", "无法", "エラー", "失敗",
	} {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}

// ErrorSignature reduces text to the words that stay the same when an error comes
// back: no folders, places in files, counts, addresses or labels such as
// "error". Each word has a space on both sides.
func ErrorSignature(text string) string {
	var out strings.Builder
	previous := ""
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		field = strings.TrimRight(field, `/\`)
		field = field[strings.LastIndexAny(field, `/\`)+1:]
		if isPlace(field) {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if !isLabel(word) && (!varies(word) || namesCode(previous) || isPort(field, word)) {
				out.WriteString(" " + word)
			}
			previous = word
		}
	}
	return out.String() + " "
}

// IsTelling counts little for the phrases that end all kinds of errors.
func IsTelling(signature string) bool {
	for _, stock := range [...]string{"no such file or directory", "permission denied", "connection refused", "not found", "assertionerror", "failures"} {
		signature = strings.ReplaceAll(signature, stock, stock[:4])
	}
	return len(signature)-strings.Count(signature, " ") >= tellingLetters
}

// isPlace recognises main.go:12:3: and main.ts(12,3):.
func isPlace(field string) bool {
	file := strings.TrimRight(field, "0123456789:,()")
	return strings.Contains(file, ".") && len(file) < len(field)-1 && !isHost(file) &&
		strings.ContainsRune(":(", rune(field[len(file)])) && strings.ContainsAny(field[len(file):], "0123456789")
}

func isHost(name string) bool { return !strings.ContainsFunc(name, unicode.IsLetter) }

func isPort(field, word string) bool {
	host, _, found := strings.Cut(field, ":"+word)
	return found && (host == "localhost" || isHost(host) && strings.Count(host, ".") == 3)
}

// varies recognises numbers, durations and hashes.
func varies(word string) bool {
	const hashLength = 7
	isHash := len(word) >= hashLength && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789")
	return isHash || unicode.IsDigit(rune(word[0]))
}

func namesCode(word string) bool {
	return slices.Contains([]string{"http", "status", "code", "error", "errno", "sqlstate", "port", "returned"}, word)
}

func isLabel(word string) bool {
	return slices.Contains([]string{
		"error", "err", "e", "fatal", "panic", "fail", "failed", "exit", "status", "code", "uncaught", "npm", "bash", "sh", "zsh", "line",
		"traceback", "most", "recent", "call", "last", "command", "process", "exited", "with",
	}, word)
}

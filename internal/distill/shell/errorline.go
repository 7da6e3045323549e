package shell

import (
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
)

var errorShape = textutil.LazyRegexp(`(?:Error|Exception)(?: \[\w+\])?: \S|(?i:^(?:panic|fatal|error)(?:\[\w+\]| \w+\d)?: \S)|: (?:fatal )?error(?: \w+\d)?: \S|panicked at`)

// ErrorLine returns the line of output that best says what went wrong. Unless
// the command is known to have failed, only an unmistakable line counts.
func ErrorLine(output string, failed bool) string {
	best, failing := "", failed
	panicked := false
	for line := range strings.Lines(output) {
		line = strings.TrimPrefix(textutil.OneLine(line), "E ")
		if len(line) < 12 || len(line) > 240 || strings.ContainsAny(line, "`\x1b") {
			continue
		}
		// Rust gives the place of a panic on one line, and its message on the next.
		if panicked {
			return line
		}
		if panicked = strings.Contains(line, "panicked at") && strings.HasSuffix(line, ":"); panicked {
			continue
		}
		if strings.Contains(line, "rror") || strings.Contains(line, "xception") || strings.Contains(line, "anic") || strings.HasPrefix(line, "fatal") {
			if errorShape().MatchString(line) && !errorNoise.In(cue.Fold(line)) {
				return line
			}
		}
		failing = failing || strings.HasPrefix(line, "--- FAIL") || strings.HasPrefix(line, "FAIL")
		if best == "" && errorWords.In(cue.Fold(line)) && !errorNoise.In(cue.Fold(line)) {
			best = line
		}
	}
	if !failing {
		return ""
	}
	// A test's own position in its file is no part of the error.
	if place, message, ok := strings.Cut(best, ": "); ok && !strings.Contains(place, " ") && strings.Contains(place, ":") {
		return message
	}
	return best
}

var failureCount = textutil.LazyRegexp(`(?:^|[=:,] +)[1-9]\d* (?:failed|failing|failures?)\b`)

// failedOutput reports whether a test runner's output says that a test failed.
func failedOutput(output string) bool {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "FAIL") || strings.HasPrefix(line, "--- FAIL") || strings.HasPrefix(line, "test result: FAILED") {
			return true
		}
		if strings.Contains(line, " fail") && failureCount().MatchString(line) {
			return true
		}
	}
	return false
}

package scrub

import (
	"strings"

	"memvault/internal/redact"
	"memvault/internal/textutil"
)

var (
	// fileHeader matches the line above a file's text, where head, diff or an agent's tool prints several.
	fileHeader = textutil.LazyRegexp(`^(?:---|\+\+\+|==>|File:) (.+?)(?: ---| <==|\t.*)?\s*$`)
	// numberedMatch matches a line that ripgrep prints below a file's bare name.
	numberedMatch = textutil.LazyRegexp(`^(?:\d+[:-]|--\s*$)`)
)

// withoutIgnoredText masks the lines that a tool's output attributes to an ignored
// file, and learns their values. A search reaches files that its command does not name.
func (s *Scrubber) withoutIgnoredText(output, dir string) string {
	// Far less than this is kept, and a hook's time must not grow with the output.
	const longest = 64 << 10
	if len(output) > longest {
		output = s.Redactor.Excerpt(output, longest/2)
	}
	isIgnored := s.ignoredIn(dir)
	var kept strings.Builder
	var belowHeader, belowName bool
	for line := range strings.Lines(output) {
		belowName = belowName && numberedMatch().MatchString(line)
		start := 0
		switch file := headerOf(line); {
		case file != "":
			belowHeader = isIgnored(file)
			start = len(line)
		case !belowHeader && !belowName:
			start = pastIgnoredPrefix(line, isIgnored)
			belowName = len(line) <= longestPath && isIgnored(strings.TrimSpace(line))
		}
		kept.WriteString(line[:start])
		text := strings.TrimRight(line[start:], "\r\n")
		if text != "" {
			s.learn(text)
			kept.WriteString(redact.Mask)
		}
		kept.WriteString(line[start+len(text):])
	}
	return kept.String()
}

// learn remembers the secrets in a line of an ignored file.
func (s *Scrubber) learn(line string) {
	s.Redactor.LearnKeyFile(line)
	s.Redactor.Excerpt(line, maxInput)
}

const longestPath = 256

func headerOf(line string) string {
	if len(line) > longestPath || !strings.ContainsAny(line[:1], "-+=F") {
		return ""
	}
	if match := fileHeader().FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}

// pastIgnoredPrefix returns where the text starts in grep's "file:text" or
// "file-context" if the file is ignored, or else the line's length.
func pastIgnoredPrefix(line string, isIgnored func(string) bool) int {
	start := 0
	for i := range min(len(line)-1, longestPath) {
		// A space follows in a message about a file, or after a setting such as tls.key.
		if line[i] != ':' && line[i] != '-' || line[i+1] <= ' ' {
			continue
		}
		if isIgnored(line[start:i]) {
			return i + 1
		}
		if line[i] == ':' {
			if start > 0 {
				break
			}
			start = i + 1 // past a revision or a drive
		}
	}
	return len(line)
}

package memory

import (
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/redact"
)

// Scrub returns text as it may be stored: without secrets or private spans,
// and without this machine's paths.
func (p Place) Scrub(text string) string {
	return p.shortenPaths(redact.Text(text))
}

// shortenPaths makes paths in the work tree relative, and the home folder ~.
func (p Place) shortenPaths(text string) string {
	text = replaceFolder(text, p.Root, ".")
	if home, err := os.UserHomeDir(); err == nil {
		text = replaceFolder(text, filepath.Clean(home), "~")
	}
	return text
}

// replaceFolder replaces folder where it starts a path, but not in /x/home/dev
// or /home/developer.
func replaceFolder(text, folder, short string) string {
	if filepath.Dir(folder) == folder || !strings.Contains(text, folder) {
		return text
	}
	var out strings.Builder
	pieces := strings.Split(text, folder)
	out.WriteString(pieces[0])
	for i, after := range pieces[1:] {
		before := pieces[i]
		continued := after != "" && isNameByte(after[0]) ||
			len(after) > 1 && after[0] == '.' && isNameByte(after[1])
		switch {
		case continued || before != "" && isNameByte(before[len(before)-1]):
			out.WriteString(folder + after)
		case short == "." && len(after) > 1 && os.IsPathSeparator(after[0]):
			out.WriteString(after[1:])
		default:
			out.WriteString(short + after)
		}
	}
	return out.String()
}

func isNameByte(b byte) bool {
	return b == '-' || b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

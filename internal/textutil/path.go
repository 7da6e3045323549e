package textutil

import "strings"

// IsAtOrBelow reports whether file is path, or is in the folder path. Both use slashes.
func IsAtOrBelow(file, path string) bool {
	rest, found := strings.CutPrefix(file, path)
	return found && (rest == "" || rest[0] == '/')
}

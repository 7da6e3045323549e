package vault

import "strings"

// In this file, dir is a vault's folder and path a file, both slash-separated
// from the top of a work tree. A dir of "." is the top, and "" is a vault that
// lies elsewhere.

// NameOf returns the name of the file at path, if it lies in the vault's folder.
func NameOf(dir, path string) (name string, inside bool) {
	if dir == "" {
		return "", false
	}
	name, inside = strings.CutPrefix(path, dir+"/")
	return name, inside || dir == "."
}

// NoteName returns the name of the note at path, or "" if no note can be there.
func NoteName(dir, path string) string {
	if name, inside := NameOf(dir, path); inside && IsNote(name) {
		return name
	}
	return ""
}

// Holds reports whether the file at path belongs to the vault. One at the top
// of the work tree shares its folder with the code, and holds only its notes.
func Holds(dir, path string) bool {
	name, inside := NameOf(dir, path)
	return inside && (dir != "." || IsNote(name))
}

package vault

import (
	"path"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	shortIDLength = 6
	maxSlugBytes  = 60
)

// FileName returns where a new note goes, in the inbox or in its type's folder.
// The name is legal on every system, whatever the title.
func FileName(n *Note, inbox bool) string {
	if n.Encrypted {
		return encryptedName(n.ID, inbox)
	}
	created := n.Created.UTC()
	base := created.Format(time.DateOnly) + "-" + slug(n.Title) + shortID(n.ID) + ".md"
	if inbox {
		return path.Join(Inbox, base)
	}
	return path.Join(Folder(n), base)
}

// Folder returns the tracked folder for a note. Those that keep growing are
// split by month, since GitHub lists only 1,000 files of a folder.
func Folder(n *Note) string {
	month := n.Created.UTC().Format("2006-01")
	switch n.Type {
	case Decision:
		return "decisions"
	case Plan:
		return "plans"
	case Summary:
		return "sessions/" + month
	}
	return "observations/" + month
}

// NameStem returns what FileName's result keeps through a change of title or
// folder, the date and the short id, or "" for any other name.
func NameStem(name string) string {
	if IsEncrypted(name) {
		return path.Base(name)
	}
	base := strings.TrimSuffix(path.Base(name), ".md")
	if len(base) < len(time.DateOnly)+1+shortIDLength || dateInName(base[:len(time.DateOnly)]).IsZero() {
		return ""
	}
	return base[:len(time.DateOnly)] + base[len(base)-shortIDLength-1:]
}

// shortID returns the end of a file's name. An id that a user wrote may hold
// anything, so it is hashed.
func shortID(id string) string {
	if !IsOwnID(id) {
		id = DeriveID(id)
	}
	return id[:shortIDLength]
}

// IsOwnID reports whether id has the form of those that memvault makes.
func IsOwnID(id string) bool {
	return len(id) == idLength && strings.Trim(id, idAlphabet) == ""
}

// slug returns the title's first words in lower case, each followed by a hyphen.
func slug(title string) string {
	// Accents are dropped, since systems disagree on how to store them.
	plain := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(title))
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(norm.NFC.String(plain), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mc, unicode.Mn) || unicode.Is(unicode.Variation_Selector, r)
	}) {
		if out.Len()+len(word) > maxSlugBytes {
			if out.Len() == 0 {
				out.WriteString(strings.ToValidUTF8(word[:maxSlugBytes], "") + "-")
			}
			break
		}
		out.WriteString(word + "-")
	}
	return out.String()
}

// IsNoteFile reports whether a file with this base name is a note.
func IsNoteFile(base string) bool {
	switch strings.ToLower(base) {
	case "readme.md", "index.md", "log.md":
		return false
	}
	// Cursor's rules are Markdown under another extension.
	extension := strings.ToLower(path.Ext(base))
	return (extension == ".md" || extension == ".mdc") && !strings.HasPrefix(base, ".")
}

// IsNoteFolder reports whether notes are read from a folder with this base name.
func IsNoteFolder(base string) bool {
	return !strings.HasPrefix(base, ".")
}

// IsNote reports whether the slash-separated path inside a vault is a note.
func IsNote(name string) bool {
	dir, base := path.Split(name)
	for folder := range strings.SplitSeq(dir, "/") {
		if !IsNoteFolder(folder) {
			return false
		}
	}
	return IsNoteFile(base)
}

// IsOwnFolder reports whether memvault makes a folder of this name in a vault.
func IsOwnFolder(base string) bool {
	switch base {
	case "decisions", "plans", "sessions", "observations", Inbox:
		return true
	}
	return false
}

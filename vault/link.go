package vault

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memvault/internal/markdown"
	"memvault/internal/textutil"
)

// Link returns a relative Markdown link from one note to another, the form
// that GitHub and Obsidian both follow. Both notes must have their Name.
func Link(from, to *Note) string {
	title := to.Title
	if IsEncrypted(to.Name) && !IsEncrypted(from.Name) {
		title = "an encrypted note"
	}
	var label strings.Builder
	for _, r := range title {
		if strings.ContainsRune("\\[]<>*`", r) {
			label.WriteByte('\\')
		}
		label.WriteRune(r)
	}
	return "[" + label.String() + "](" + RelativeTarget(from.Name, to.Name) + ")"
}

// RelativeTarget returns the destination of a link from one file of a vault to
// another.
func RelativeTarget(from, to string) string {
	relative, _ := filepath.Rel(filepath.FromSlash(path.Dir("/"+from)), filepath.FromSlash("/"+to))
	return strings.NewReplacer(
		"%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", "<", "%3C", ">", "%3E", ":", "%3A",
	).Replace(filepath.ToSlash(relative))
}

// LinkKey reduces a reference to a note (an id, an alias, a path, a wikilink
// or a Markdown link) to the form that Keys returns. Folders are dropped, so a
// link outlives a move of either end.
func LinkKey(reference string) string {
	key := strings.TrimSpace(reference)
	if at := strings.LastIndex(key, "]("); at >= 0 && strings.HasSuffix(key, ")") {
		key = unescapePath(key[at+2 : len(key)-1])
	}
	key = strings.TrimSuffix(strings.TrimPrefix(key, "[["), "]]")
	key, _, _ = strings.Cut(key, "|")
	// A leading # is an imported id such as #39050; a later one starts a heading.
	if at := strings.IndexByte(key, '#'); at > 0 {
		key = key[:at]
	}
	key = strings.ToLower(strings.TrimRight(key, `\ `))
	key = key[strings.LastIndexByte(key, '/')+1:]
	return norm.NFC.String(strings.TrimSuffix(key, ".md"))
}

// Keys returns every name by which another note can refer to this one.
func (n *Note) Keys() []string {
	keys := []string{strings.ToLower(n.ID), LinkKey(n.Name)}
	// People copy the short id from the end of a file's name.
	if short := shortID(n.ID); strings.HasSuffix(n.Name, "-"+short+".md") {
		keys = append(keys, short)
	}
	if number, ok := RecordNumber(n.Name); ok {
		keys = append(keys, strings.ToLower(RecordName(number)))
	}
	// Claude Code's memory links by the name property.
	for _, alias := range slices.Concat(n.Aliases, Strings(n.Properties["name"])) {
		keys = append(keys, LinkKey(alias))
	}
	return textutil.Unique(keys)
}

// isNoteTarget reports whether a link's destination may be a note of the vault.
func isNoteTarget(target string) bool {
	target, _, _ = strings.Cut(target, "#")
	extension := strings.ToLower(path.Ext(target))
	isPath := target != "" && !strings.Contains(target, ":")
	return isPath && (extension == ".md" || extension == "")
}

func unescapePath(target string) string {
	if unescaped, err := url.PathUnescape(target); err == nil {
		return unescaped
	}
	return target
}

// Relink returns the body of a note that moves, with its relative links
// corrected. Locate says where the file that a link leads to is now, or ""
// to leave only the link's text.
func Relink(body, from, to string, locate func(name string) string) string {
	return markdown.Rewrite(body, func(link markdown.Link) (markdown.Span, string) {
		target, fragment, hasFragment := strings.Cut(link.Target, "#")
		if !link.ToMarkdownFile() || path.IsAbs(target) {
			return markdown.Span{}, ""
		}
		name := path.Join(path.Dir(from), unescapePath(target))
		now := locate(name)
		switch {
		case now == "":
			return link.Whole, link.Label
		case now == name && from == to || !filepath.IsLocal(name):
			return markdown.Span{}, ""
		case hasFragment:
			return link.Destination, RelativeTarget(to, now) + "#" + fragment
		}
		return link.Destination, RelativeTarget(to, now)
	})
}

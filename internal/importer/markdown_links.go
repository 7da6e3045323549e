package importer

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/markdown"
	"memvault/vault"
)

// A linker finds the documents that others refer to.
type linker struct {
	documents []*document
	into      *Destination
	byFile    map[string]*document
	byKey     map[string][]*document
	records   map[recordKey]*document
}

type recordKey struct {
	folder string
	number int
}

func newLinker(documents []*document, into *Destination) *linker {
	l := &linker{
		documents: documents, into: into,
		byFile: map[string]*document{}, byKey: map[string][]*document{}, records: map[recordKey]*document{},
	}
	for _, d := range documents {
		l.byFile[d.file] = d
		if number, ok := vault.RecordNumber(filepath.Base(d.file)); ok && d.isRecord {
			l.records[recordKey{filepath.Dir(d.file), number}] = d
		}
		key := vault.LinkKey(stem(d.file))
		l.byKey[key] = append(l.byKey[key], d)
	}
	// Basic Memory links by title and permalink. A file's name comes first.
	for _, d := range documents {
		names := []string{d.note.ID, d.note.Title, property(d.note, "permalink"), property(d.note, "name")}
		for _, name := range slices.Concat(d.note.Aliases, names) {
			if key := vault.LinkKey(name); key != "" && !slices.Contains(l.byKey[key], d) {
				l.byKey[key] = append(l.byKey[key], d)
			}
		}
	}
	return l
}

// byReference finds a document as Obsidian does: by name, and among namesakes
// by the folders in the reference, or else the nearest.
func (l *linker) byReference(from *document, reference string) *document {
	namesakes := l.byKey[vault.LinkKey(reference)]
	if len(namesakes) == 0 {
		return nil
	}
	folder := filepath.ToSlash(filepath.Dir(from.file))
	if given := path.Dir(strings.Trim(reference, "[]")); given != "." && !strings.Contains(given, "](") {
		folder = "/" + strings.TrimLeft(given, "./")
	}
	for _, d := range namesakes {
		if strings.HasSuffix(filepath.ToSlash(filepath.Dir(d.file)), folder) {
			return d
		}
	}
	return namesakes[0]
}

// rewrite points the note's links at where their targets are seen from the vault.
func (l *linker) rewrite(d *document) {
	relink := func(text string, inBody bool) string {
		return markdown.Rewrite(text, func(link markdown.Link) (span markdown.Span, replacement string) {
			if link.Wiki {
				span, replacement = link.Whole, l.wikilink(d, link, inBody)
			} else if inBody {
				span, replacement = link.Destination, l.destination(d, link.Target)
			}
			if replacement == "" {
				return markdown.Span{}, ""
			}
			return span, replacement
		})
	}
	body := d.note.Body
	d.note.Body = ""
	d.note.MapText(func(value string) string { return relink(value, false) })
	d.note.Body = relink(body, true)
}

// destination returns the new destination of a Markdown link, or "" to leave it.
func (l *linker) destination(d *document, old string) string {
	// Cursor's mdc: links start at the top of the repository.
	if rest, ok := strings.CutPrefix(old, "mdc:"); ok {
		old = "/" + rest
	}
	target, fragment, hasFragment := strings.Cut(old, "#")
	if target == "" || strings.Contains(target, ":") || strings.HasPrefix(target, "//") {
		return ""
	}
	if hasFragment {
		fragment = "#" + strings.ReplaceAll(fragment, " ", "%20")
	}
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	file := filepath.Join(filepath.Dir(d.file), target)
	if path.IsAbs(target) && l.into.repo != nil {
		file = l.into.repo.Abs(target)
	}
	to := cmp.Or(l.byFile[file], l.byFile[file+".md"])
	_, err := os.Lstat(file)
	if to == nil && err != nil && isMarkdown(path.Base(target)) {
		to = l.byReference(d, target)
	}
	if to != nil {
		return vault.RelativeTarget(d.note.Name, to.note.Name) + fragment
	}
	if inRepo, ok := l.into.repoPath(file); ok && err == nil && l.into.folder != "" {
		return vault.RelativeTarget(path.Join(l.into.folder, d.note.Name), inRepo) + fragment
	}
	return ""
}

// wikilink returns the link under its target's new name, or "" to leave it. In
// a body it becomes a Markdown link, which GitHub follows too.
func (l *linker) wikilink(d *document, link markdown.Link, inBody bool) string {
	target, _, _ := strings.Cut(link.Target, "#")
	fragment := link.Target[len(target):]
	label := cmp.Or(link.Label, target)
	to := l.byReference(d, target)
	switch {
	case to == nil:
		return ""
	case link.Embed:
		return "![[" + stem(to.note.Name) + fragment + "]]"
	case !inBody:
		return "[[" + stem(to.note.Name) + fragment + "|" + label + "]]"
	}
	escaped := strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(fragment)
	return "[" + label + "](" + vault.RelativeTarget(d.note.Name, to.note.Name) + escaped + ")"
}

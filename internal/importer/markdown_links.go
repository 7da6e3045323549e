package importer

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"memvault/internal/textutil"
	"memvault/vault"
)

// wikilink matches [[target#heading|label]], with ! in front to embed it.
var wikilink = textutil.LazyRegexp(`(!?)\[\[([^\[\]|#\n]+?)(#[^\[\]|\n]*?)?(?:\\?\|([^\[\]\n]*))?\]\]`)

// A linker finds the documents that others refer to.
type linker struct {
	documents []*document
	into      *Destination
	parser    parser.Parser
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
		documents: documents, into: into, parser: parser.New(),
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

// A splice replaces bytes of a body. One without text only keeps others out.
type splice struct {
	start, stop int
	text        string
}

// rewrite points the note's links at where their targets are seen from the vault.
func (l *linker) rewrite(d *document) {
	body := d.note.Body
	splices := l.markdownLinks(d)
	for _, at := range wikilink().FindAllStringIndex(body, -1) {
		splices = append(splices, splice{at[0], at[1], l.wikilink(d, body[at[0]:at[1]], true)})
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		if s.start >= done {
			out.WriteString(body[done:s.start] + cmp.Or(s.text, body[s.start:s.stop]))
			done = s.stop
		}
	}
	d.note.Body = ""
	d.note.MapText(func(value string) string {
		return wikilink().ReplaceAllStringFunc(value, func(link string) string { return l.wikilink(d, link, false) })
	})
	d.note.Body = out.String() + body[done:]
}

// markdownLinks returns a splice for each destination, and one for each piece of code.
func (l *linker) markdownLinks(d *document) []splice {
	source := []byte(d.note.Body)
	var splices []splice
	retarget := func(destination text.SingleLineValue) {
		if at := destination.Index(); !destination.IsOwned() {
			splices = append(splices, splice{at.Start, at.Stop, l.destination(d, destination.Value(source))})
		}
	}
	_ = ast.Walk(l.parser.Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			retarget(node.Destination)
		case *ast.Image:
			retarget(node.Destination)
		case *ast.LinkReferenceDefinition:
			retarget(node.Destination)
		case *ast.CodeSpan:
			for _, at := range node.Value.Indices() {
				splices = append(splices, splice{start: at.Start, stop: at.Stop})
			}
		case *ast.CodeBlock:
			for _, line := range node.Value.Segments() {
				splices = append(splices, splice{start: line.Start, stop: line.Stop})
			}
		}
		return ast.WalkContinue, nil
	})
	return splices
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

// wikilink returns the link under its target's new name. In a body it becomes
// a Markdown link, which GitHub follows too.
func (l *linker) wikilink(d *document, link string, inBody bool) string {
	m := wikilink().FindStringSubmatch(link)
	embed, target, fragment, label := m[1], m[2], m[3], cmp.Or(m[4], m[2])
	to := l.byReference(d, target)
	switch {
	case to == nil:
		return link
	case embed != "":
		return "![[" + stem(to.note.Name) + fragment + "]]"
	case !inBody:
		return "[[" + stem(to.note.Name) + fragment + "|" + label + "]]"
	}
	escaped := strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(fragment)
	return "[" + label + "](" + vault.RelativeTarget(d.note.Name, to.note.Name) + escaped + ")"
}

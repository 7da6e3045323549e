package importer

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"

	"memvault/internal/textutil"
	"memvault/vault"
)

// What is particular to each tool whose Markdown is imported.

var (
	plainProperty = textutil.LazyRegexp(`^(\s*[\w-]+:\s+)(\S.*?)\s*$`)
	templateFile  = textutil.LazyRegexp(`(?i)(^|/)[._]?templates/|/((adr|madr|decision|\d+|[nx]+)[-_ ])*template(-\w+)?\.md$`)
	indexFile     = textutil.LazyRegexp(`(?i)/(readme|index|memory|toc)\.md$`)
	indexLine     = textutil.LazyRegexp(`^([-*+|]|\d+\.)\s.*(\]\(|\[\[)`)
	topHeading    = textutil.LazyRegexp(`^(# +.+|.+\n=+)(\n+|$)`)
	webAddress    = textutil.LazyRegexp(`^https?://`)
)

// parseLeniently parses a file, quoting the values that are only not YAML for
// want of quotes: Cursor writes "globs: **/*.go", and agents "name: Fix: this".
func parseLeniently(name, text string) *vault.Note {
	original := vault.Parse(name, []byte(text))
	lines := strings.Split(text, "\n")
	const maxRepairs = 10
	for n, repairs := original, 0; repairs < maxRepairs; repairs++ {
		if n.Fault == nil || !strings.HasPrefix(n.Body, "---") {
			return n
		}
		at := min(max(n.Fault.Line, 1), len(lines)) - 1
		m := plainProperty().FindStringSubmatch(lines[at])
		if m == nil {
			break
		}
		lines[at] = m[1] + strconv.Quote(m[2])
		n = vault.Parse(name, []byte(strings.Join(lines, "\n")))
	}
	return original
}

// notANote says why a file holds no knowledge of its own, or returns "".
func notANote(place string, n *vault.Note) string {
	if templateFile().MatchString(place) {
		return "templates"
	}
	if n.Body == "" && n.Description == "" && len(n.Properties)+len(n.Tags) == 0 && n.Title == stem(n.Name) {
		return "empty"
	}
	if !indexFile().MatchString(place) {
		return ""
	}
	var links, others int
	for line := range strings.Lines(n.Body) {
		if line = strings.TrimSpace(line); indexLine().MatchString(line) {
			links++
		} else if line != "" && line[0] != '#' {
			others++
		}
	}
	if links > 0 && links >= 2*others {
		return "lists of other files"
	}
	return ""
}

// adapt turns the file's own conventions into ours, and reports whether the
// note is for this machine alone.
func (d *document) adapt(place, text string) (private bool) {
	n := d.note
	d.chooseTitle(text)
	if !indexFile().MatchString(place) && stem(d.file) != n.Title {
		n.Aliases = append(n.Aliases, stem(d.file))
	}
	// Obsidian's users link to categories, where we have one plain word.
	if strings.Contains(n.Type, "[[") {
		n.Tags, n.Type = append(n.Tags, tags(strings.Split(n.Type, ","))...), vault.Untyped
	}
	// To us, the source is who wrote the words.
	if webAddress().MatchString(n.Source) {
		setProperty(n, "resource", n.Source)
		n.Source = ""
	}
	n.Source = cmp.Or(n.Source, markdownSource)

	// Claude Code has put its kinds of memory both at the top and under metadata.
	if metadata, ok := n.Properties["metadata"].(map[string]any); ok && n.Type == vault.Untyped {
		if kind, ok := metadata["type"].(string); ok {
			n.Type = kind
			if delete(metadata, "type"); len(metadata) == 0 {
				delete(n.Properties, "metadata")
			}
		}
	}
	switch extension := strings.ToLower(path.Ext(place)); {
	case extension == ".mdc" || extension == ".cursorrules" || strings.Contains(place, ".cursor/rules/"):
		d.adaptRule(extension == ".cursorrules")
	case isRecord(place, n):
		d.adaptRecord()
	default:
		n.Status = strings.Trim(n.Status, "[]")
	}
	// What an agent noted about its user is not for the team, nor is another vault's inbox.
	_, below, _ := strings.Cut(place, "/")
	return n.Type == "user" || strings.HasPrefix(below, vault.Inbox+"/")
}

// chooseTitle improves on a title that is a file's name or a mere section, and
// drops the heading that would repeat it.
func (d *document) chooseTitle(text string) {
	n := d.note
	head, _, _ := strings.Cut(text, "\n---")
	stated := strings.HasPrefix(strings.TrimSpace(head), "---") && strings.Contains(strings.ToLower(head), "\ntitle:")
	if top := topHeading().FindString(n.Body); top != "" {
		if heading := vault.Parse(n.Name, []byte(top)).Title; n.Title == stem(d.file) || strings.EqualFold(n.Title, heading) {
			n.Title, n.Body = heading, n.Body[len(top):]
		}
		return
	}
	if stated && n.Title != stem(d.file) || strings.Contains(n.Body, "\n# "+n.Title) {
		return
	}
	n.Title = textutil.OneLine(cmp.Or(property(n, "name"), stem(d.file)))
	delete(n.Properties, "name")
	if !strings.Contains(n.Title, " ") && n.Title == strings.ToLower(n.Title) && strings.ContainsFunc(n.Title, unicode.IsLetter) {
		n.Title = capitalize(textutil.OneLine(strings.NewReplacer("-", " ", "_", " ").Replace(n.Title)))
	}
}

// adaptRule makes a decision of a Cursor rule that always applies, since
// decisions are what every session is told.
func (d *document) adaptRule(always bool) {
	n := d.note
	if n.Type == vault.Untyped {
		n.Type = "rule"
		if always || n.Properties["alwaysApply"] == true {
			n.Type = vault.Decision
		}
	}
	delete(n.Properties, "alwaysApply")
	if n.Properties["globs"] == nil {
		delete(n.Properties, "globs")
	}
}

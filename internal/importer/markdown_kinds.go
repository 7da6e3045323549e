package importer

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"memvault/internal/textutil"
	"memvault/vault"
)

// What is particular to each tool whose Markdown is imported.

var (
	plainProperty = textutil.LazyRegexp(`^(\s*[\w-]+:\s+)(\S.*?)\s*$`)
	topHeading    = textutil.LazyRegexp(`(?m)^(#\pZ+.+|.+\n=+)$\n*`)
	agentMemory   = textutil.LazyRegexp(`/projects/[^/]+/memory/|/agent-memory[^/]*/`)
	webAddress    = textutil.LazyRegexp(`^https?://`)
)

// quoteValues quotes the values that are only not YAML for want of quotes:
// Cursor writes "globs: **/*.go", and agents "name: Fix: this".
func quoteValues(text string) string {
	const maxRepairs = 10
	lines := strings.Split(text, "\n")
	for range maxRepairs {
		repaired := strings.Join(lines, "\n")
		n := vault.Parse("", []byte(repaired))
		if n.Fault == nil || !strings.HasPrefix(n.Body, "---") {
			return repaired
		}
		at := min(max(n.Fault.Line, 1), len(lines)) - 1
		m := plainProperty().FindStringSubmatch(lines[at])
		if m == nil {
			break
		}
		lines[at] = m[1] + strconv.Quote(m[2])
	}
	return text
}

// isAgentMemory reports whether Claude Code wrote the file, in its memory folder or a copy of it.
func isAgentMemory(file string) bool {
	if agentMemory().MatchString(filepath.ToSlash(file)) {
		return true
	}
	// A file system may ignore case, and memory.md is an ordinary name.
	index := filepath.Join(filepath.Dir(file), "MEMORY.md")
	if _, err := os.Lstat(index); err != nil {
		return false
	}
	exact, _ := fs.Glob(os.DirFS(filepath.Dir(file)), "[M]EMORY.md")
	return len(exact) > 0
}

// isPrivate reports whether a note is for this machine alone: what an agent noted
// about its user or was told by them, and what lay in another vault's inbox.
func isPrivate(n *vault.Note, place string, byAgent bool) bool {
	_, below, _ := strings.Cut(place, "/")
	aboutProject := n.Type == "project" || n.Type == "reference"
	aboutUser := n.Type == "user" || n.Type == "feedback"
	return byAgent && !aboutProject || aboutUser || vault.InInbox(below)
}

// adapt turns the file's own conventions into ours.
func (d *document) adapt(place, text string) {
	n := d.note
	// Claude Code's memory links by this property.
	name := property(n, "name")
	d.chooseTitle(text)
	if name != "" && n.Properties["name"] == nil && name != stem(d.file) {
		n.Aliases = append(n.Aliases, name)
	}
	if !vault.IsIndexFile(place) && stem(d.file) != n.Title {
		n.Aliases = slices.Insert(n.Aliases, 0, stem(d.file))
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
			n.Type = strings.ToLower(kind)
			delete(metadata, "type")
			if len(metadata) == 0 {
				delete(n.Properties, "metadata")
			}
		}
	}
	extension := strings.ToLower(path.Ext(place))
	if extension == ".mdc" || extension == ".cursorrules" || strings.Contains(place, ".cursor/rules/") {
		d.adaptRule(extension == ".cursorrules")
	}
	n.Status = strings.Trim(n.Status, "[]")
}

// chooseTitle improves on a title that is a file's name or a mere section, and
// drops the heading that would repeat it.
func (d *document) chooseTitle(text string) {
	n := d.note
	head, _, _ := strings.Cut(text, "\n---")
	stated := strings.HasPrefix(strings.TrimSpace(head), "---") && strings.Contains(strings.ToLower(head), "\ntitle:")
	if at := topHeading().FindStringIndex(n.Body); at != nil {
		heading := vault.Parse(n.Name, []byte(n.Body[at[0]:at[1]])).Title
		// A record's title has lost its number.
		repeats := strings.EqualFold(n.Title, heading) || d.isRecord && strings.HasSuffix(heading, n.Title)
		if at[0] == 0 && n.Title == stem(d.file) {
			n.Title, repeats = heading, true
		}
		if repeats && at[0] == 0 {
			n.Body = n.Body[at[1]:]
		}
		if repeats || at[0] == 0 {
			return
		}
	}
	// Records often have their title in a lesser heading.
	if (stated || d.isRecord) && n.Title != stem(d.file) {
		return
	}
	n.Title = textutil.OneLine(cmp.Or(property(n, "name"), stem(d.file)))
	delete(n.Properties, "name")
	if !strings.Contains(n.Title, " ") && n.Title == strings.ToLower(n.Title) && strings.ContainsFunc(n.Title, unicode.IsLetter) {
		n.Title = capitalize(textutil.OneLine(strings.NewReplacer("-", " ", "_", " ").Replace(n.Title)))
	}
	if d.isRecord {
		n.Title = capitalize(vault.WithoutRecordNumber(n.Title))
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

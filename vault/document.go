package vault

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memvault/internal/markdown"
	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// A document is a Markdown file outside the vault that is read where it lies.
// Its Name is "/" and its path from the top of the work tree, which no note of a
// vault can have. A section's is that, "#" and the anchor of its heading.

// The types that only documents have.
const (
	Document = "document"
	// Instructions are what agents' clients load by themselves.
	Instructions = "instructions"
)

const (
	// sectionSize is about the most that is worth injecting at once, in bytes.
	sectionSize = 3 << 10
	// A record's context, decision and consequences belong together, up to recordSize.
	recordSize  = 8 << 10
	maxSections = 500
)

var (
	indexFile = textutil.LazyRegexp(`(?i)/(readme|index|memory|toc)\.md$`)
	indexLine = textutil.LazyRegexp(`^([-*+|]|\d+\.)\s.*(\]\(|\[\[)`)
	// instructionsFile matches where clients look for rules, skills and commands.
	instructionsFile = textutil.LazyRegexp(`(?i)/((agents?|claude|gemini)(\.local|\.override)?|skill|copilot-instructions)\.md$` +
		`|\.instructions\.md$|/\.(claude|agents|codex|gemini|opencode|clinerules)/|/\.(cursor|windsurf|devin)/rules/|/\.kiro/steering/`)
)

// IsDocument reports whether the note is a document, or a section of one.
func (n *Note) IsDocument() bool { return strings.HasPrefix(n.Name, "/") }

// DocumentOf returns the path in a document's Name, and the anchor if it is a section's.
func DocumentOf(name string) (file, section string) {
	file = strings.TrimPrefix(name, "/")
	// A file's name may hold "#" too, but only that has an extension.
	if at := strings.LastIndexByte(file, '#'); at >= 0 && !strings.Contains(file[at:], ".") {
		return file[:at], file[at+1:]
	}
	return file, ""
}

// FileID returns the id of the repository's file at a path, whether it is read in place or imported.
func FileID(file string) string {
	return DeriveID("import/markdown", norm.NFC.String(file)) // macOS may decompose accents
}

// Origin returns the path of the repository's file that the note was imported from, or "".
func (n *Note) Origin() string {
	origin, _ := n.Properties["origin"].(string)
	return origin
}

// IsChecked reports whether changes to code are checked against the note.
func (n *Note) IsChecked() bool { return len(n.Forbid)+len(n.Anchors) > 0 }

// Outweighs reports whether an imported copy is shown instead of its original. A copy
// goes stale, but one that was given patterns or anchors must go on guarding.
func (n *Note) Outweighs(original *Note) bool {
	return n.IsChecked() && !original.IsChecked() && !original.Retired()
}

// IsIndexFile reports whether a path has the name of a folder's front page.
func IsIndexFile(name string) bool { return indexFile().MatchString(name) }

// WhyNoKnowledge says why a file that was parsed holds no knowledge of its own, or returns "".
func (n *Note) WhyNoKnowledge() string {
	if IsTemplate(n.Name) {
		return "templates"
	}
	stem := strings.TrimSuffix(path.Base(n.Name), path.Ext(n.Name))
	if n.Body == "" && n.Description == "" && len(n.Properties)+len(n.Tags) == 0 && n.Title == stem {
		return "empty"
	}
	if !IsIndexFile(n.Name) {
		return ""
	}
	var links, others int
	for line := range strings.Lines(n.Body) {
		line = strings.TrimSpace(line)
		if indexLine().MatchString(line) {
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

// ParseDocument reads the file at a path from the top of the work tree, or returns
// nil if it holds no knowledge. It masks secrets first, since a title or a section
// may lack what gives one away.
func ParseDocument(file string, data []byte) *Note {
	text := textutil.Decode(data)
	if strings.ContainsRune(text, 0) {
		return nil
	}
	n, _ := ParseRecord("/"+file, []byte(redact.Text(text)))
	if n.Locked || n.WhyNoKnowledge() != "" {
		return nil
	}
	// Other tools' ids are unique only in their own folder.
	if !n.ImplicitID {
		n.Aliases = append(n.Aliases, n.ID)
	}
	n.ID, n.ImplicitID, n.Encrypted = FileID(file), false, false
	n.Path, n.Digest = file, DigestOf(data)
	// These mean something only where memvault wrote them.
	n.Session, n.Source, n.Branch, n.Relearnt = "", "", "", nil
	switch {
	case instructionsFile().MatchString(n.Name):
		n.Type = Instructions
	case n.Type != Decision && n.Type != Bugfix:
		n.Type = Document
	}
	if n.Type != Decision {
		n.Fault = nil // other tools' frontmatter need not be YAML, and only a record's status hangs on it
	}
	return n
}

// Sections returns a document as it is indexed: whole if it is short, and else
// what stands above its first section, followed by the sections. isCode is for NameFiles.
func (n *Note) Sections(isCode func(path string) bool) []*Note {
	head := *n
	if n.Type == Decision {
		head.NameFiles(isCode) // it bears on all that its record names
	}
	notes := []*Note{&head}
	if len(n.Body) > recordSize || len(n.Body) > sectionSize && n.Type != Decision {
		sections := markdown.Split(n.Body, sectionSize, maxSections)
		head.Body = trimBlankLines(sections[0].Text)
		taken := map[string]int{}
		for _, s := range sections[1:] {
			notes = append(notes, n.section(s, taken))
		}
	}
	for _, part := range notes {
		if part.Type != Decision {
			part.NameFiles(isCode)
		}
	}
	return notes
}

// NameFiles adds to a document's Files those that its text names, if isCode says that they are there.
func (n *Note) NameFiles(isCode func(path string) bool) {
	if len(n.Forbid) == 0 { // else its Files say where that applies
		n.Files = textutil.Unique(slices.Concat(n.Files, namedFiles(n.Body, n.Path, isCode)))
	}
}

// section makes a note that stands and falls with its document.
func (n *Note) section(s markdown.Section, taken map[string]int) *Note {
	anchor := cmp.Or(strings.TrimSuffix(slug(s.Heading), "-"), "part")
	for base := anchor; taken[anchor] > 0; taken[base]++ {
		anchor = base + "-" + strconv.Itoa(taken[base])
	}
	taken[anchor] = 1
	section := &Note{
		ID: DeriveID(n.ID, anchor), Name: n.Name + "#" + anchor, Path: n.Path, Digest: n.Digest,
		Type: n.Type, Title: n.Title, Body: trimBlankLines(s.Text), Created: n.Created, Author: n.Author,
		Status: n.Status, Successors: n.Successors, Aliases: append([]string{n.ID}, n.Aliases...),
	}
	if n.Type != Instructions {
		section.Type = Document
	}
	if s.Heading != "" && s.Heading != n.Title {
		section.Title += " › " + s.Heading
	}
	section.readBody()
	return section
}

// namedFiles returns the code that a document's text names in code spans and links.
func namedFiles(text, document string, isCode func(path string) bool) []string {
	const mostTried, mostNamed = 200, 20
	var candidates, files []string
	for _, span := range markdown.CodeSpans(text) {
		file, _, _ := strings.Cut(span, ":")
		candidates = append(candidates, path.Clean(file))
	}
	for _, link := range markdown.Links(text) {
		target, _, _ := strings.Cut(unescapePath(link.Target), "#")
		if !path.IsAbs(target) && target != "" {
			target = path.Join(path.Dir(document), target)
		}
		if !link.Embed && !strings.Contains(target, ":") {
			candidates = append(candidates, path.Clean(strings.TrimPrefix(target, "/")))
		}
	}
	candidates = slices.DeleteFunc(textutil.Unique(candidates), func(file string) bool {
		// A bare word is more often a symbol, and a top folder says nothing.
		return !strings.ContainsAny(file, "/.") || file == "." || IsMarkdown(file)
	})
	for _, file := range candidates[:min(len(candidates), mostTried)] {
		if len(files) < mostNamed && isCode(file) {
			files = append(files, file)
		}
	}
	return files
}

// IsMarkdown reports whether a file's extension is one of Markdown's.
func IsMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc"}, strings.ToLower(path.Ext(file)))
}

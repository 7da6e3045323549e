package vault

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// Parse reads the file called name. Any bytes make a note: what cannot be
// understood is in its Fault, and stays in its Body. Created is zero when
// neither the file nor its name holds a date.
func Parse(name string, data []byte) *Note {
	if isCiphertext(data) {
		return lockedNote(name, data)
	}
	n := &Note{Name: name, Digest: DigestOf(data)}
	n.Encrypted = IsEncrypted(name)
	text := withYAMLFrontmatter(textutil.Decode(data))
	body, broken := text, false
	b, hasFrontmatter := findBlock(text)
	switch {
	case hasFrontmatter:
		body = text[b.body:]
		n.Fault, broken = b.fault, b.fault != nil
		n.setProperties(b.properties)
		if n.Fault != nil {
			n.Fault.Line += strings.Count(text[:b.start], "\n")
		}
	case unclosed(text):
		n.Fault = &SyntaxError{Line: 1, Reason: "the frontmatter has no closing ---"}
	default:
		n.setProperties(headerLines(text))
		n.Fault = nil // prose that only looks like a property is no fault
	}
	n.Body = trimBlankLines(body)
	n.readRecord(hasFrontmatter)
	n.readBody()
	n.Fault = cmp.Or(n.Fault, EncodingFault(data))
	if broken {
		n.Body = trimBlankLines(text)
	}
	n.fillFromName()
	return n
}

// EncodingFault says where data is not in an encoding that can be told from its bytes, or returns nil.
func EncodingFault(data []byte) *SyntaxError {
	isUTF16 := bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
	if isUTF16 || utf8.Valid(data) {
		return nil
	}
	number := 1
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) {
			break
		}
		number++
	}
	const reason = "the text is not UTF-8 (it may be Windows-1252), so some characters cannot be read; save the file as UTF-8"
	return &SyntaxError{Line: number, Reason: reason, Minor: true}
}

func trimBlankLines(s string) string {
	s = strings.TrimRightFunc(s, unicode.IsSpace)
	// The first line keeps its indent, which may make it code.
	blank := len(s) - len(strings.TrimLeftFunc(s, unicode.IsSpace))
	return s[strings.LastIndexByte(s[:blank], '\n')+1:]
}

func (n *Note) fillFromName() {
	base := norm.NFC.String(strings.TrimSuffix(path.Base(n.Name), path.Ext(n.Name)))
	// An id is shown unmasked, and has to work as it is shown.
	n.ID = redact.Visible(n.ID)
	if n.ID == "" {
		n.ID, n.ImplicitID = DeriveID("path", norm.NFC.String(n.Name)), true
	}
	if n.Created.IsZero() {
		n.Created = dateInName(base)
	}
	n.Title = cmp.Or(n.Title, textutil.OneLine(base))
	n.Type = cmp.Or(n.Type, Untyped)
}

// canonicalKey returns our name for a key that people spell in several ways.
func canonicalKey(key string) string {
	switch key = strings.ToLower(key); key {
	case "date", "created_at", "created_date":
		return "created"
	case "tag":
		return "tags"
	case "alias":
		return "aliases"
	}
	return key
}

func (n *Note) setProperties(properties []property) {
	// Our own spelling wins: beside `created`, `date` means something else.
	slices.SortStableFunc(properties, func(a, b property) int {
		return spellingRank(a.key) - spellingRank(b.key)
	})
	for _, p := range properties {
		if n.set(p) {
			continue
		}
		if n.Properties == nil {
			n.Properties = map[string]any{}
		}
		n.Properties[p.key] = valueOf(p.value)
	}
}

func spellingRank(key string) int {
	if canonicalKey(key) == strings.ToLower(key) {
		return 0
	}
	return 1
}

// set stores p in its field, and reports whether it is one of ours.
func (n *Note) set(p property) bool {
	key := canonicalKey(p.key)
	items, ok := itemsOf(p.value)
	if !ok {
		return false
	}
	// YAML takes "tags: #a #b" for a comment, but a comment would start "# ".
	if key == "tags" && len(items) == 0 && p.comment != "" && !strings.HasPrefix(p.comment, "# ") {
		items = []string{p.comment}
	}
	if key == "forbid" {
		items = patternsOf(p.value)
	}
	if key == "created" {
		return n.setCreated(strings.Join(items, ", "), p.line)
	}
	for _, f := range n.fields() {
		if f.key != key {
			continue
		}
		if f.list != nil {
			if p.value.Kind == yaml.ScalarNode && len(items) == 1 {
				items = splitList(key, items[0])
			}
			*f.list = append(*f.list, items...)
		} else if *f.text == "" {
			*f.text = strings.Join(items, ", ")
		}
		return true
	}
	return false
}

func (n *Note) setCreated(text string, line int) bool {
	if !n.Created.IsZero() {
		return false
	}
	if text == "" {
		return true
	}
	created, err := ParseTime(text)
	isPlaceholder := strings.Contains(text, "{")
	if err != nil && !isPlaceholder && n.Fault == nil {
		n.Fault = &SyntaxError{Line: line, Reason: err.Error()}
	}
	n.Created = created
	return err == nil
}

// patternsOf is itemsOf for patterns, in which every space counts. A block has one on each line.
func patternsOf(node *yaml.Node) (patterns []string) {
	switch {
	case node.Kind == yaml.SequenceNode:
		for _, child := range node.Content {
			patterns = append(patterns, patternsOf(child)...)
		}
	case node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null":
		patterns = textutil.Unique(strings.Split(node.Value, "\n"))
	default:
		patterns, _ = itemsOf(node)
	}
	return patterns
}

// splitList splits a list that was typed on one line, as in "tags: a, b".
func splitList(key, text string) []string {
	isLink := strings.Count(text, "[[") == 1 && strings.HasSuffix(text, "]]")
	if isLink || key == "when" || key == "forbid" { // a sentence or a pattern has commas of its own
		return []string{text}
	}
	spaced := key == "tags" && !strings.ContainsAny(text, ",，、;")
	return strings.FieldsFunc(text, func(r rune) bool {
		return strings.ContainsRune(",，、;", r) || spaced && r == ' '
	})
}

// headerLines reads lines such as "Type: Decision" or "* Status: accepted" at
// the top of a file that has no frontmatter.
func headerLines(text string) []property {
	var properties []property
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		key, value, found := strings.Cut(line, ":")
		key = strings.Trim(key, "-*_ ")
		if !found || strings.Count(key, " ") > 1 {
			break
		}
		value = strings.Trim(value, ":*_ ")
		switch canonicalKey(key) {
		case "type":
			if !strings.Contains(value, " ") {
				properties = append(properties, property{key: key, value: textNode(value)})
			}
		case "status", "created", "tags":
			properties = append(properties, property{key: key, value: textNode(value)})
		}
	}
	return properties
}

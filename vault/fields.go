package vault

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"memvault/internal/textutil"
)

// A field ties one of our properties to its place in a Note.
type field struct {
	key  string
	text *string
	list *[]string
}

// fields returns our properties in the order of a file. Created, the one that
// is not text, stands after the description.
func (n *Note) fields() [18]field {
	return [...]field{
		{key: "id", text: &n.ID},
		{key: "type", text: &n.Type},
		{key: "title", text: &n.Title},
		{key: "description", text: &n.Description},
		{key: "status", text: &n.Status},
		{key: "aliases", list: &n.Aliases},
		{key: "tags", list: &n.Tags},
		{key: "when", list: &n.When},
		{key: "files", list: &n.Files},
		{key: "forbid", list: &n.Forbid},
		{key: "anchors", list: &n.Anchors},
		{key: "supersedes", list: &n.Supersedes},
		{key: "holds_with", list: &n.HoldsWith},
		{key: "relearnt", list: &n.Relearnt},
		{key: "session", text: &n.Session},
		{key: "author", text: &n.Author},
		{key: "source", text: &n.Source},
		{key: "branch", text: &n.Branch},
	}
}

// MapText replaces every piece of text in the note, in its properties and its
// body, with what change makes of it. It shares no list with the old values.
func (n *Note) MapText(change func(string) string) {
	for _, f := range n.fields() {
		if f.text != nil {
			*f.text = change(*f.text)
		} else {
			*f.list = mapList(*f.list, change)
		}
	}
	n.Body = change(n.Body)
	if n.Properties != nil {
		n.Properties, _ = mapValue(n.Properties, change).(map[string]any)
	}
}

func mapValue(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []string:
		return mapList(value, change)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = mapValue(item, change)
		}
		return list
	case map[string]any:
		mapping := make(map[string]any, len(value))
		for key, item := range value {
			mapping[change(key)] = mapValue(item, change)
		}
		return mapping
	}
	return value
}

func mapList(items []string, change func(string) string) []string {
	changed := make([]string, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return textutil.Unique(changed)
}

// Tidy gives each property the one spelling in which it is stored and compared.
func (n *Note) Tidy() {
	for _, f := range n.fields() {
		if f.text != nil {
			*f.text = textutil.OneLine(*f.text)
		} else if len(*f.list) > 0 && f.key != "forbid" { // in a pattern, every space counts
			*f.list = mapList(*f.list, textutil.OneLine)
		}
	}
	n.Type = strings.ToLower(n.Type)
	n.Status = strings.ToLower(n.Status)
	n.Tags = mapList(n.Tags, CleanTag)
	n.Files = mapList(n.Files, CleanPath)
}

// CleanTag spells a tag as Obsidian takes it: lower case, without spaces or #.
func CleanTag(tag string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(tag), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("#,[]", r)
	}), "-")
}

// IsGlob reports whether an entry of `files` may stand for other names than its own.
func IsGlob(file string) bool {
	return strings.ContainsAny(file, "*?[{")
}

// CleanPath spells a file's path with forward slashes and no detours.
func CleanPath(file string) string {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	if file == "." {
		return ""
	}
	return file
}

// SensitiveTag marks a model's note that tells of an open weakness or of one
// person. It leaves the inbox only if someone names it.
const SensitiveTag = "sensitive"

// IsSensitive reports whether the note has SensitiveTag.
func (n *Note) IsSensitive() bool {
	return slices.ContainsFunc(n.Tags, func(tag string) bool { return CleanTag(tag) == SensitiveTag })
}

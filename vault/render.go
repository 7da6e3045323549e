package vault

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"memvault/internal/textutil"
)

// Render returns the note as a file: our properties in a fixed order, then
// any others by name, then the body.
func (n *Note) Render() []byte {
	var out strings.Builder
	written := map[string]bool{}
	write := func(key, text string) {
		if text != "" && !written[key] {
			written[key] = true
			out.WriteString(text)
		}
	}
	out.WriteString("---\n")
	for _, f := range n.fields() {
		if f.list != nil {
			write(f.key, renderList(f.key, *f.list))
		} else {
			write(f.key, renderText(f.key, *f.text))
		}
		if f.key == "description" && !n.Created.IsZero() {
			write("created", "created: "+n.Created.UTC().Format(time.RFC3339Nano)+"\n")
		}
	}
	for _, key := range sortedKeys(n.Properties) {
		write(key, renderProperty(Quote(key), n.Properties[key]))
	}
	out.WriteString("---\n")
	if body := trimBlankLines(textutil.UnixLines(n.Body)); body != "" {
		out.WriteString("\n" + body + "\n")
	}
	return []byte(out.String())
}

func renderText(key, text string) string {
	if text == "" {
		return ""
	}
	return renderProperty(key, text)
}

func renderList(key string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return renderProperty(key, anyList(items))
}

// renderProperty writes lists as blocks, as Obsidian would rewrite them.
func renderProperty(key string, value any) string {
	if items, ok := value.([]string); ok {
		value = anyList(items)
	}
	items, _ := value.([]any)
	if len(items) == 0 {
		return strings.TrimRight(key+": "+inline(value), " ") + "\n"
	}
	var out strings.Builder
	out.WriteString(key + ":\n")
	for _, item := range items {
		out.WriteString(strings.TrimRight("  - "+inline(item), " ") + "\n")
	}
	return out.String()
}

// inline writes a value on one line.
func inline(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return Quote(value)
	}
	return flow(value)
}

// flow writes a value inside brackets, where all text needs quotes.
func flow(value any) string {
	var items []string
	switch value := value.(type) {
	case nil:
		return "null"
	case bool, int, int64, float64, json.Number:
		return fmt.Sprint(value)
	case []string:
		return flow(anyList(value))
	case []any:
		for _, item := range value {
			items = append(items, flow(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		for _, key := range sortedKeys(value) {
			items = append(items, flow(key)+": "+flow(value[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return strconv.QuoteToGraphic(fmt.Sprint(value))
}

// Quote quotes text wherever a reader of YAML 1.1 or 1.2 could take it for
// anything else. The YAML library's own quoting would escape every emoji.
func Quote(text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	isPath := (first == '.' || first == '_') && strings.Contains(text, "/")
	plain := (unicode.IsLetter(first) || first > unicode.MaxLatin1 || isPath) &&
		text != "" && utf8.ValidString(text) && text == strings.TrimSpace(text) &&
		!strings.Contains(text+" ", ": ") && !strings.Contains(text, " #") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) })
	switch strings.ToLower(text) {
	case "true", "false", "yes", "no", "y", "n", "on", "off", "null":
		plain = false
	}
	if plain {
		return text
	}
	return flow(text)
}

func anyList(items []string) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func sortedKeys(mapping map[string]any) []string {
	return slices.Sorted(maps.Keys(mapping))
}

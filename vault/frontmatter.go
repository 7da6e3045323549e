package vault

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"
)

// A block is where a file's frontmatter lies, in bytes.
type block struct {
	start, end int // of the YAML, without the fences
	body       int
}

// findBlock locates the frontmatter of text.
func findBlock(text string) (b block, found bool) {
	// The library would end the block at an indented fence, which is part of a
	// value. The mask keeps every offset.
	masked := strings.ReplaceAll(strings.ReplaceAll(text, " ---", " ___"), "\t---", "\t___")
	length := 0
	measure := frontmatter.NewFormat("---", "---", func(data []byte, _ any) error {
		length = len(data)
		return nil
	})
	rest, err := frontmatter.MustParse(strings.NewReader(masked), nil, measure)
	if err != nil {
		return block{}, false
	}
	fence := strings.Index(masked, "---")
	b.start = fence + strings.IndexByte(masked[fence:], '\n') + 1
	b.end = b.start + length
	b.body = len(text) - len(rest)
	// Prose between two rules is not frontmatter, but nothing or comments are.
	yamlText := text[b.start:b.end]
	if len(entriesOf(yamlText)) == 0 {
		var value any
		if err := yaml.Unmarshal([]byte(yamlText), &value); err != nil {
			return block{}, false
		}
		if _, isMap := value.(map[string]any); value != nil && !isMap {
			return block{}, false
		}
	}
	return b, true
}

// unclosed reports whether text starts frontmatter that findBlock cannot end.
func unclosed(text string) bool {
	fence, rest, _ := strings.Cut(strings.TrimLeft(text, " \r\n"), "\n")
	first, _, _ := strings.Cut(strings.TrimLeft(rest, "\r\n"), "\n")
	_, isKey := keyOf(first)
	return strings.TrimSpace(fence) == "---" && isKey
}

// An entry is the text of one top-level property, in bytes of the YAML.
type entry struct {
	key        string
	start, end int
	line       int // from 1
}

// entriesOf splits YAML into its properties without parsing it, so that one
// can be replaced, or read when another is broken. Comments and blank lines
// between properties belong to none.
func entriesOf(yamlText string) []entry {
	var entries []entry
	offset, number := 0, 0
	for line := range strings.Lines(yamlText) {
		number++
		trimmed := strings.TrimSpace(line)
		if key, ok := keyOf(line); ok {
			entries = append(entries, entry{key, offset, offset + len(line), number})
		} else if len(entries) > 0 && trimmed != "" && line[0] != '#' {
			entries[len(entries)-1].end = offset + len(line)
		}
		offset += len(line)
	}
	return entries
}

func keyOf(line string) (string, bool) {
	if line == "" || strings.ContainsRune(" \t#-{[<=>", rune(line[0])) {
		return "", false
	}
	key, rest, found := strings.Cut(line, ":")
	if after, _ := utf8.DecodeRuneInString(rest); !found || rest != "" && !unicode.IsSpace(after) {
		return "", false
	}
	return strings.Trim(key, `"' `), true
}

// A property is one key of the frontmatter with its value.
type property struct {
	key     string
	value   *yaml.Node
	line    int    // in the YAML, from 1
	comment string // after the key
}

// parseProperties reads YAML. Where it is broken, as "title: Fix: this" is,
// it returns the error with each property as its writer most likely meant it.
func parseProperties(yamlText string) ([]property, *SyntaxError) {
	// Text pasted from a page or a word processor has a no-break space there.
	yamlText = strings.ReplaceAll(yamlText, ":\u00a0", ": ")
	properties, err := decodeMapping(yamlText)
	if err == nil {
		return properties, nil
	}
	fault := syntaxError(err, 0)
	located := errors.Is(err, errGrowth) // alone, an alias would only seem to lack its anchor
	for _, e := range entriesOf(yamlText) {
		text := yamlText[e.start:e.end]
		one, err := decodeMapping(text)
		if err == nil && len(one) == 1 {
			properties = append(properties, property{key: e.key, value: one[0].value, line: e.line})
			continue
		}
		if err != nil && !located {
			fault, located = syntaxError(err, e.line-1), true
			// The parser may only notice at the end of an unclosed quote or list.
			fault.Line = min(fault.Line, e.line+strings.Count(strings.TrimSpace(text), "\n"))
		}
		first, _, _ := strings.Cut(text, "\n")
		_, value, _ := strings.Cut(first, ":")
		properties = append(properties, property{key: e.key, value: textNode(strings.TrimSpace(value)), line: e.line})
	}
	return properties, fault
}

func decodeMapping(yamlText string) ([]property, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(yamlText), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	mapping := document.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return nil, errors.New("expected lines of the form key: value")
	}
	if err := checkGrowth(mapping, 0, new(int)); err != nil {
		return nil, err
	}
	properties := make([]property, 0, len(mapping.Content)/2)
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		properties = append(properties, property{key.Value, mapping.Content[i+1], key.Line, key.LineComment})
	}
	return properties, nil
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// syntaxError takes the line out of the YAML library's message.
func syntaxError(err error, linesBefore int) *SyntaxError {
	reason, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if _, scanErr := fmt.Sscanf(reason, "line %d:", &line); scanErr == nil {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	return &SyntaxError{Line: linesBefore + line, Reason: "invalid frontmatter: " + reason}
}

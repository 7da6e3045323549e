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

// A block is a file's frontmatter: where it lies, in bytes, and what it says.
type block struct {
	start, end int // of the YAML, without the fences
	body       int
	properties []property
	fault      *SyntaxError // with a line of the YAML
}

// findBlock splits off the frontmatter of text, and decodes it.
func findBlock(text string) (b block, found bool) {
	return splitBlock(text, (*block).decode)
}

// skipBlock returns the text below the frontmatter, which it decodes only if it may be prose.
func skipBlock(text string) string {
	b, _ := splitBlock(text, func(b *block, yamlText string) error {
		if len(entriesOf(yamlText)) > 0 {
			return nil
		}
		return b.decode(yamlText)
	})
	return text[b.body:]
}

func splitBlock(text string, decode func(b *block, yamlText string) error) (b block, found bool) {
	// The library would end the block at an indented fence, which is part of a
	// value. A byte that no UTF-8 has stands in for its first dash meanwhile.
	const dash = "\xff"
	hidden := strings.ReplaceAll(strings.ReplaceAll(text, " ---", " "+dash+"--"), "\t---", "\t"+dash+"--")
	format := frontmatter.NewFormat("---", "---", func(data []byte, into any) error {
		b.end = len(data)
		return decode(into.(*block), strings.ReplaceAll(string(data), dash+"--", "---"))
	})
	body, err := frontmatter.MustParse(strings.NewReader(hidden), &b, format)
	if err != nil {
		return block{}, false
	}
	fence := strings.Index(hidden, "---")
	b.start = fence + strings.IndexByte(hidden[fence:], '\n') + 1
	b.end += b.start
	b.body = len(text) - len(body)
	return b, true
}

// decode reads the YAML between the fences. It fails for prose between two
// rules, which is not frontmatter, though nothing or comments are.
func (b *block) decode(yamlText string) error {
	b.properties, b.fault = parseProperties(yamlText)
	if b.fault != nil && len(b.properties) == 0 {
		return b.fault
	}
	return nil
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
			fault = syntaxError(err, e.line-1)
			located = true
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

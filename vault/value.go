package vault

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"memvault/internal/textutil"
)

// valueOf converts YAML to what JSON can hold. Dates and numbers keep their
// spelling, and references to lists are not expanded, so a file cannot grow.
func valueOf(node *yaml.Node) any {
	if text, ok := mistakenText(node); ok {
		return text
	}
	switch node.Kind {
	case yaml.AliasNode:
		if node.Alias.Kind == yaml.ScalarNode && len(node.Alias.Value) <= maxAliased {
			return valueOf(node.Alias)
		}
		return "*" + node.Value
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = valueOf(item)
		}
		return list
	case yaml.MappingNode:
		mapping := make(map[string]any, len(node.Content)/2)
		for i := 0; i+1 < len(node.Content); i += 2 {
			mapping[node.Content[i].Value] = valueOf(node.Content[i+1])
		}
		return mapping
	}
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		if isNumber(node.Value) {
			return json.Number(node.Value)
		}
	}
	return node.Value
}

const maxAliased = 256

var errGrowth = errors.New("it may be nested 32 deep, and have 1000 aliases")

// checkGrowth refuses YAML that would be far larger as JSON, or in the index.
func checkGrowth(node *yaml.Node, depth int, aliases *int) error {
	const deepest, mostAliases = 32, 1000
	if node.Kind == yaml.AliasNode {
		*aliases++
	}
	if depth > deepest || *aliases > mostAliases {
		return fmt.Errorf("line %d: %w", node.Line, errGrowth)
	}
	for _, child := range node.Content {
		if err := checkGrowth(child, depth+1, aliases); err != nil {
			return err
		}
	}
	return nil
}

func isNumber(s string) bool {
	return s != "" && (s[0] == '-' || s[0] >= '0' && s[0] <= '9') && json.Valid([]byte(s))
}

// mistakenText returns [[a link]] and {{a placeholder}}, which YAML reads as
// nested collections, as the text that they were meant to be.
func mistakenText(node *yaml.Node) (string, bool) {
	if node.Style&yaml.FlowStyle == 0 || len(node.Content) == 0 {
		return "", false
	}
	inner := node.Content[0]
	if inner.Kind != node.Kind || len(inner.Content) == 0 || inner.Content[0].Kind != yaml.ScalarNode {
		return "", false
	}
	if node.Kind == yaml.MappingNode {
		return "{{" + inner.Content[0].Value + "}}", true
	}
	if len(node.Content) == 1 && len(inner.Content) == 1 && inner.Content[0].Style == 0 && inner.Content[0].ShortTag() == "!!str" {
		return "[[" + inner.Content[0].Value + "]]", true
	}
	return "", false
}

// itemsOf returns the text of a scalar, or of each item of a list. It fails
// on a mapping, which none of our properties can hold.
func itemsOf(node *yaml.Node) (items []string, ok bool) {
	if text, isText := mistakenText(node); isText {
		return []string{text}, true
	}
	switch node.Kind {
	case yaml.MappingNode:
		return nil, false
	case yaml.SequenceNode:
		for _, child := range node.Content {
			more, ok := itemsOf(child)
			if !ok {
				return nil, false
			}
			items = append(items, more...)
		}
		return items, true
	case yaml.AliasNode:
		return Strings(valueOf(node)), true
	}
	if text := textutil.OneLine(node.Value); text != "" && node.ShortTag() != "!!null" {
		return []string{text}, true
	}
	return nil, true
}

// Strings returns every piece of text in the value of a property.
func Strings(value any) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		texts = append(texts, value)
	case json.Number:
		texts = append(texts, value.String())
	case []string:
		texts = value
	case []any:
		for _, item := range value {
			texts = append(texts, Strings(item)...)
		}
	case map[string]any:
		for _, key := range sortedKeys(value) {
			texts = append(texts, Strings(value[key])...)
		}
	}
	return texts
}

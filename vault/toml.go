package vault

import (
	"encoding/json"
	"strings"

	"github.com/adrg/frontmatter"
	"github.com/pelletier/go-toml/v2"
)

// withYAMLFrontmatter rewrites TOML frontmatter, as Hugo and Zola have it, as YAML. Any other text stays as it is.
func withYAMLFrontmatter(text string) string {
	const fence, longest = "+++", 64 << 10
	if !strings.HasPrefix(text, fence) {
		return text
	}
	head := text[:min(len(text), longest)]
	var properties map[string]any
	rest, err := frontmatter.MustParse(strings.NewReader(head), &properties, frontmatter.NewFormat(fence, fence, toml.Unmarshal))
	if err != nil {
		return text
	}
	var block strings.Builder
	for _, key := range sortedKeys(properties) {
		value, err := json.Marshal(properties[key]) // JSON is YAML
		if err != nil {
			return text
		}
		block.WriteString(key + ": " + string(value) + "\n")
	}
	return "---\n" + block.String() + "---\n" + text[len(head)-len(rest):]
}

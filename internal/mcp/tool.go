package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"unicode"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/vault"
)

// A tool is described by hand: the list is paid for in tokens by every
// session, and inferring schemas would be paid for in time at every start.
type tool struct {
	name, description string
	effect            effect
	params            []param
	run               func(call) (string, error)
	// vaultless says that the tool can work where there is no vault.
	vaultless bool
}

// An effect is what a tool does to the vault.
type effect int

const (
	reads effect = iota
	adds
	deletes
)

type param struct {
	name, kind, description string
	required                bool
}

// The kinds of parameter.
const (
	text     = "string"
	number   = "integer"
	textList = "array"
)

func (t tool) describe() *sdk.Tool {
	properties := map[string]any{}
	schema := map[string]any{"type": "object", "properties": properties}
	var required []string
	for _, p := range t.params {
		property := map[string]any{"type": p.kind}
		if p.kind == textList {
			property["items"] = map[string]any{"type": text}
		}
		if p.description != "" {
			property["description"] = p.description
		}
		if properties[p.name] = property; p.required {
			required = append(required, p.name)
			schema["required"] = required
		}
	}
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, OpenWorldHint: new(false)}
	if t.effect == adds {
		annotations.DestructiveHint = new(false)
	}
	return &sdk.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: annotations}
}

// arguments evens out what models send: null or "" for what they leave out, a
// number for a text, and an array inside a string.
func (t tool) arguments(sent json.RawMessage) ([]byte, error) {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(sent, &given) // without an object, nothing is given
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool {
		return string(value) == "null" || string(value) == `""`
	})
	for _, p := range t.params {
		var inner string
		switch value := given[p.name]; {
		case value == nil && p.required:
			return nil, fmt.Errorf("%s needs %s", t.name, p.name)
		case value == nil:
		case p.kind == text && (value[0] == '-' || unicode.IsDigit(rune(value[0]))):
			given[p.name] = json.RawMessage(strconv.Quote(string(value)))
		case p.kind == textList && json.Unmarshal(value, &inner) == nil && json.Unmarshal([]byte(inner), new([]any)) == nil:
			given[p.name] = json.RawMessage(inner)
		}
	}
	return json.Marshal(given)
}

// with makes a tool's run from a function of its arguments.
func with[Args any](run func(call, Args) (string, error)) func(call) (string, error) {
	return func(c call) (string, error) {
		var args Args
		if err := json.Unmarshal(c.arguments, &args); err != nil {
			return "", fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
		}
		return run(c, args)
	}
}

// A list takes what models send for one: an array, or one string with commas.
// Numbers count as text, since claude-mem's ids are numbers.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var value any
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	items := vault.Strings(value)
	if joined, isText := value.(string); isText {
		items = strings.Split(joined, ",")
	}
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			*l = append(*l, item)
		}
	}
	return nil
}

// count returns a number that may have been left out, within 0 and limit.
func count(given json.Number, fallback, limit int) int {
	value, err := given.Float64()
	if err != nil {
		return fallback
	}
	return int(min(max(value, 0), float64(limit)))
}

package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/internal/textutil"
	"memvault/vault"
)

// A tool is described by hand: the list is paid for in tokens by every
// session, and inferring schemas would be paid for in time at every start.
type tool struct {
	name, description string
	effect            effect
	params            []param
	run               func(call) (string, error)
	// alwaysLoad keeps the tool out of Claude Code's tool search.
	alwaysLoad bool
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
	flag     = "boolean"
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
		properties[p.name] = property
		if p.required {
			required = append(required, p.name)
			schema["required"] = required
		}
	}
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, OpenWorldHint: new(false)}
	if t.effect == adds {
		annotations.DestructiveHint = new(false)
	}
	described := &sdk.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: annotations}
	if t.alwaysLoad {
		described.Meta = sdk.Meta{"anthropic/alwaysLoad": true}
	}
	return described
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
	if err := t.checkNames(given); err != nil {
		return nil, err
	}
	if err := t.checkMarkup(given); err != nil {
		return nil, err
	}
	return json.Marshal(given)
}

var callMarkup = textutil.LazyRegexp(`</([\w:]+)>\s*(?:</?(?:\w+:)?(?:parameter|invoke)\b|<(\w+)>|$)`)

// checkMarkup refuses text into which the rest of the call has run, as it does
// when a model closes a parameter with the wrong tag. Markup in code is text.
func (t tool) checkMarkup(given map[string]json.RawMessage) error {
	isParam := func(name string) bool {
		return slices.ContainsFunc(t.params, func(p param) bool { return p.name == name })
	}
	for name, raw := range given {
		var value string
		if t.effect != adds || json.Unmarshal(raw, &value) != nil {
			continue
		}
		inCode := false
		for piece := range strings.SplitSeq(value, "`") {
			for _, match := range callMarkup().FindAllStringSubmatch(piece, -1) {
				closed, next := match[1], match[2]
				isOurs := closed == name && !strings.Contains(value, "<"+name) || strings.HasSuffix(closed, "parameter")
				if !inCode && isOurs && (next == "" || isParam(next)) {
					return fmt.Errorf("%s holds markup of the call itself (%s), so nothing was saved; call %s again with each parameter apart",
						name, textutil.OneLine(match[0]), t.name)
				}
			}
			inCode = !inCode
		}
	}
	return nil
}

// unlisted are parameters that work, but are not worth their tokens in the list.
const unlisted = "description platformSource all_projects"

// checkNames refuses text under a name that the tool does not know, where going
// on would save a note without it, or answer as if nothing had been asked.
func (t tool) checkNames(given map[string]json.RawMessage) error {
	var names, unknown []string
	for _, p := range t.params {
		names = append(names, p.name)
	}
	known := slices.Concat(names, strings.Fields(unlisted))
	for name, value := range given {
		if !slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, name) }) {
			if value[0] == '"' || value[0] == '[' || value[0] == '{' {
				unknown = append(unknown, name)
			}
		} else if t.effect == reads {
			return nil
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	return fmt.Errorf("%s has no parameter %q; call it again with %s", t.name, slices.Min(unknown), strings.Join(names, ", "))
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
		items = splitOutsideBraces(joined)
	}
	for _, item := range items {
		item = strings.TrimSpace(item)
		if item != "" {
			*l = append(*l, item)
		}
	}
	return nil
}

// splitOutsideBraces splits at commas, but not at those of a glob such as *.{ts,tsx}.
func splitOutsideBraces(text string) []string {
	var items []string
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case r == ',' && depth == 0:
			items = append(items, text[start:i])
			start = i + 1
		}
	}
	return append(items, text[start:])
}

// A truth takes true as a boolean or as text, since models send both.
type truth bool

func (t *truth) UnmarshalJSON(data []byte) error {
	*t = truth(strings.EqualFold(strings.Trim(string(data), `"`), "true"))
	return nil
}

// sentences is a list whose items have commas of their own.
type sentences []string

func (s *sentences) UnmarshalJSON(data []byte) error {
	var value any
	err := json.Unmarshal(data, &value)
	*s = vault.Strings(value)
	return err
}

// count returns a number that may have been left out, within 0 and limit.
func count(given json.Number, fallback, limit int) int {
	value, err := given.Float64()
	if err != nil {
		return fallback
	}
	return int(min(max(value, 0), float64(limit)))
}

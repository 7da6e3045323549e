package wiring

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// hujson only finds the places. Edits are made in the text, in the manner of
// their neighbours, and cut undoes insert to the byte.

const space = " \t\r\n"

// A child is a member of an object or an item of a list.
type child struct {
	key   string
	start int
	value *hujson.Value
}

func children(v *hujson.Value) []child {
	var list []child
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			m := &container.Members[i]
			key, _ := m.Name.Value.(hujson.Literal)
			list = append(list, child{key.String(), m.Name.StartOffset, &m.Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			item := &container.Elements[i]
			list = append(list, child{start: item.StartOffset, value: item})
		}
	}
	return list
}

// descend returns the root of text and the values along path, as far as they exist.
func descend(text string, path []string) ([]*hujson.Value, error) {
	// A closing line comment needs a line end, which editors do not insist on.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	chain := []*hujson.Value{&root}
	for _, key := range path {
		members := children(chain[len(chain)-1])
		slices.Reverse(members) // of two equal keys, the last counts
		i := slices.IndexFunc(members, func(c child) bool { return c.key == key })
		if i < 0 {
			break
		}
		chain = append(chain, members[i].value)
	}
	return chain, nil
}

// Encode writes v as JSON, on one line if indent is empty. Shell operators in
// it stay readable.
func Encode(v any, prefix, indent string) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent(prefix, indent)
	if err := enc.Encode(v); err != nil {
		panic(err) // entries hold only strings, numbers, lists and objects
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// margin returns the indentation of the line that holds offset.
func (d *draft) margin(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step returns one level of the file's indentation.
func (d *draft) step() string {
	for line := range strings.Lines(d.text) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.HasPrefix(rest, `"`) {
			return line[:len(line)-len(rest)]
		}
	}
	return "  "
}

func (d *draft) replace(old *hujson.Value, value any) {
	d.splice(old.StartOffset, old.EndOffset, d.lines(Encode(value, d.margin(old.StartOffset), d.step())))
}

// insert adds a last child to the container at path. A list's child has no key.
func (d *draft) insert(container *hujson.Value, path []string, key string, value any) {
	if key != "" {
		key = Encode(key, "", "") + ": "
	}
	closer := container.EndOffset - 1
	at := len(strings.TrimRight(d.text[:closer], space))
	onOwnLine := func(margin string) string {
		return d.lines("\n" + margin + key + Encode(value, margin, d.step()))
	}

	siblings := children(container)
	if len(siblings) == 0 {
		if len(path) > 0 || !(JSON{}).isSeed(d.text) {
			d.blanks[pointer(path)] = d.text[container.StartOffset:container.EndOffset]
		}
		margin := d.margin(container.StartOffset)
		d.splice(at, closer, onOwnLine(margin+d.step())+d.lines("\n"+margin))
		return
	}

	last := siblings[len(siblings)-1]
	text := " " + key + Encode(value, "", "")
	if d.startsLine(last.start) || strings.Contains(d.text[last.value.EndOffset:at], "//") {
		text = onOwnLine(d.margin(last.start))
	}
	if hasComma(last.value) {
		d.splice(at, at, text+",")
		return
	}
	d.splice(at, at, text)
	d.splice(last.value.EndOffset, last.value.EndOffset, ",")
}

func (d *draft) startsLine(offset int) bool {
	return strings.HasSuffix(strings.TrimRight(d.text[:offset], " \t"), "\n")
}

// hasComma reports whether the last child of a container has a comma after it.
func hasComma(last *hujson.Value) bool { return last.AfterExtra != nil }

// cut removes a child, its comma and the space before it. Comments stay.
func (d *draft) cut(container, value *hujson.Value) {
	siblings := children(container)
	i := slices.IndexFunc(siblings, func(c child) bool { return c.value == value })
	comma := func(v *hujson.Value) int { return v.EndOffset + len(v.AfterExtra) }
	ownComma := i < len(siblings)-1 || hasComma(value)
	if ownComma {
		d.splice(comma(value), comma(value)+1, "")
	}

	previousEnd := container.StartOffset
	if i > 0 {
		previousEnd = siblings[i-1].value.EndOffset
	}
	from := siblings[i].start
	restOfLine, _, _ := strings.Cut(d.text[value.EndOffset:], "\n")
	// Without its line end, a comment above would swallow the rest of this line.
	if strings.TrimSpace(restOfLine) == "" || !strings.Contains(d.text[previousEnd:from], "//") {
		from = len(strings.TrimRight(d.text[:from], space))
	}
	d.splice(from, value.EndOffset, "")
	if !ownComma && i > 0 {
		at := comma(siblings[i-1].value)
		d.splice(at, at+1, "")
	}
}

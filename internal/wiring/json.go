package wiring

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON is a set of entries in a JSON file, which may have comments.
type JSON struct {
	// Seed is what a new file starts as, if that is more than an empty object.
	Seed    string
	Entries []Entry
}

// An Entry is one value in a JSON file.
type Entry struct {
	// Path is the keys that lead to the value, or to the list that holds it.
	Path   []string
	Value  any
	InList bool
}

// Set is the entry that gives the dotted path a value.
func Set(path string, value any) Entry {
	return Entry{Path: strings.Split(path, "."), Value: value}
}

// Append is the entry that puts value at the end of the list at the dotted path.
func Append(path string, value any) Entry {
	return Entry{Path: strings.Split(path, "."), Value: value, InList: true}
}

func (j JSON) seed() string {
	if j.Seed == "" {
		return "{}\n"
	}
	return j.Seed
}

func (j JSON) isSeed(text string) bool {
	return withoutSpace(text) == withoutSpace(j.seed())
}

func (j JSON) add(d *draft) error {
	if withoutSpace(d.text) == "" || j.isSeed(d.text) {
		if d.exists {
			d.blanks[wholePath] = d.text
		}
		d.text, d.exists = d.lines(j.seed()), true
	}
	for _, e := range j.Entries {
		if err := e.add(d); err != nil {
			return err
		}
	}
	return nil
}

func (j JSON) remove(d *draft) error {
	for _, e := range slices.Backward(j.Entries) {
		if err := e.remove(d); err != nil {
			return err
		}
	}
	if j.isSeed(d.text) {
		d.vacate()
	}
	return nil
}

func (e Entry) add(d *draft) error {
	chain, err := descend(d.text, e.Path)
	if err != nil {
		return err
	}
	depth := len(chain) - 1
	found := chain[depth]
	switch kind := found.Value.Kind(); {
	case depth > 0 && kind == 'n':
		d.blanks[pointer(e.Path[:depth])] = "null"
		d.replace(found, e.nest(depth))
	case depth == len(e.Path) && !e.InList:
		e.update(d, found)
	case depth == len(e.Path) && kind == '[':
		if i := e.index(found); i >= 0 {
			e.update(d, children(found)[i].value)
		} else {
			d.insert(found, e.Path, "", e.Value)
		}
	case depth < len(e.Path) && kind == '{':
		d.insert(found, e.Path[:depth], e.Path[depth], e.nest(depth+1))
	default:
		line := 1 + strings.Count(d.text[:found.StartOffset], "\n")
		return fmt.Errorf("line %d: this value cannot hold %s", line, strings.Join(e.Path, "."))
	}
	return nil
}

// nest wraps the value in all of its path from the given depth down.
func (e Entry) nest(depth int) any {
	value := e.Value
	if e.InList {
		value = []any{value}
	}
	for _, key := range slices.Backward(e.Path[depth:]) {
		value = map[string]any{key: value}
	}
	return value
}

// update points an entry that is already there at the right binary.
func (e Entry) update(d *draft, found *hujson.Value) {
	if e.owns(d, found) && !reflect.DeepEqual(decode(found), e.decoded()) {
		d.replace(found, e.Value)
	}
}

func (e Entry) owns(d *draft, found *hujson.Value) bool {
	ours := alike(decode(found), e.decoded())
	d.custom = d.custom || !ours
	return ours
}

// index finds the entry in a list or, failing that, the user's version of it.
func (e Entry) index(list *hujson.Value) int {
	want, items := e.decoded(), children(list)
	i := slices.IndexFunc(items, func(c child) bool { return alike(decode(c.value), want) })
	if i < 0 && callsHook(want) {
		i = slices.IndexFunc(items, func(c child) bool { return callsHook(decode(c.value)) })
	}
	return i
}

func (e Entry) remove(d *draft) error {
	chain, err := descend(d.text, e.Path)
	if err != nil || len(chain) <= len(e.Path) {
		return err
	}
	found, holder := chain[len(e.Path)], e.Path
	if e.InList {
		i := e.index(found)
		if i < 0 {
			return nil
		}
		found = children(found)[i].value
	} else {
		holder = e.Path[:len(e.Path)-1]
	}
	if !e.owns(d, found) {
		return nil
	}
	d.cut(chain[len(holder)], found)
	return d.prune(holder)
}

// prune removes the container at path, and those around it, once they are
// empty. One that was already there when memvault came gets its old text back.
func (d *draft) prune(path []string) error {
	chain, err := descend(d.text, path)
	if err != nil || len(chain) <= len(path) {
		return err
	}
	found := chain[len(path)]
	if len(children(found)) > 0 {
		return nil
	}
	text := withoutSpace(d.text[found.StartOffset:found.EndOffset])
	bare := text == "{}" || text == "[]"
	if old, ok := d.blanks[pointer(path)]; ok && (bare || text == withoutSpace(old)) {
		d.splice(found.StartOffset, found.EndOffset, old)
		return nil
	}
	if !bare || len(path) == 0 {
		return nil
	}
	d.cut(chain[len(path)-1], found)
	return d.prune(path[:len(path)-1])
}

func (e Entry) decoded() (v any) {
	_ = json.Unmarshal([]byte(Encode(e.Value, "", "")), &v) // Encode writes valid JSON
	return v
}

func decode(value *hujson.Value) (v any) {
	plain := value.Clone()
	plain.Standardize()
	_ = json.Unmarshal(plain.Pack(), &v) // it has just been parsed
	return v
}

func pointer(path []string) string { return "/" + strings.Join(path, "/") }

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

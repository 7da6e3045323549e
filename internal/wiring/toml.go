package wiring

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Table is one table of a TOML file.
type Table struct {
	// Name is the dotted name in the table's header.
	Name string
	// Body is the table's keys, one to a line.
	Body string
}

func (t Table) header() string { return "[" + t.Name + "]" }

func (t Table) text() string { return t.header() + "\n" + t.Body }

func (t Table) add(d *draft) error {
	have, want, err := t.decode(d.text)
	if err != nil || reflect.DeepEqual(have, want) {
		return err
	}
	if have != nil {
		if from, to, ours := t.locate(d, have, want); ours {
			d.splice(from, to, d.lines(t.text()))
		}
		return nil
	}

	if d.text == "" {
		if d.exists {
			d.blanks[wholePath] = ""
		}
		d.text, d.exists = t.text(), true
		return nil
	}
	// Always one line end more, which is the one that remove takes away.
	d.text += d.lines("\n" + t.text())
	if _, _, err := t.decode(d.text); err != nil {
		return fmt.Errorf("it has no room for a %s table: %w", t.header(), err)
	}
	return nil
}

func (t Table) remove(d *draft) error {
	have, want, err := t.decode(d.text)
	if err != nil || have == nil {
		return err
	}
	from, to, ours := t.locate(d, have, want)
	if !ours {
		return nil
	}
	before, after := d.text[:from], d.text[to:]
	if trimmed := strings.TrimSuffix(before, d.lines("\n")); after == "" || strings.HasSuffix(trimmed, "\n") {
		before = trimmed
	}
	d.text = before + after
	if d.text == "" {
		d.vacate()
	}
	return nil
}

// locate finds the table's lines, if they are still as add wrote them.
func (t Table) locate(d *draft, have, want any) (from, to int, ours bool) {
	from = strings.Index("\n"+d.text, "\n"+t.header())
	if from >= 0 && alike(have, want) {
		to = from
		keys, _ := have.(map[string]any)
		for range 1 + len(keys) {
			line, _, _ := strings.Cut(d.text[to:], "\n")
			to = min(to+len(line)+1, len(d.text))
		}
		found, _, err := t.decode(d.text[from:to])
		ours = err == nil && reflect.DeepEqual(found, have)
	}
	d.custom = !ours
	return from, to, ours
}

// decode returns the table as text has it, or nil, and as it should be.
func (t Table) decode(text string) (have, want any, err error) {
	if err := toml.Unmarshal([]byte(text), &have); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, nil, err
	}
	for key := range strings.SplitSeq(t.Name, ".") {
		table, _ := have.(map[string]any)
		have = table[key]
	}
	err = toml.Unmarshal([]byte(t.Body), &want)
	return have, want, err
}

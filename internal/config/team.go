package config

import (
	"bytes"
	"errors"

	"go.yaml.in/yaml/v3"
)

// A Version is the text of the vault's settings file somewhere.
type Version struct {
	// Name says where, for messages.
	Name string
	// Text is nil if there is no file.
	Text []byte
}

// Team is the vault's settings file in each place that has a say.
//
// Anyone can open a branch, so what a branch has committed counts only once it
// is merged. The user's own uncommitted edits count at once. A setting that keeps
// text out of the repository counts wherever it is made.
type Team struct {
	Work Version
	// Head is the file in the commit that is checked out, and Merged that of the default branch.
	Head, Merged Version
	// OnDefault says that the default branch itself is checked out.
	OnDefault bool
}

// An entry is one key in a settings file.
type entry struct {
	key, file string
	line      int
	value     *yaml.Node
}

func (v Version) entries() ([]entry, error) {
	root, err := parse(v.Name, v.Text)
	if err != nil {
		return nil, err
	}
	return entriesOf(root, v.Name), nil
}

func entriesOf(root *yaml.Node, file string) []entry {
	var entries []entry
	walk(root, "", func(key string, line int, value *yaml.Node) {
		entries = append(entries, entry{key, file, line, value})
	})
	return entries
}

// loadTeam applies the entries that count. Only the work tree's file can fail:
// a fault in the default branch's would stop the branch that mends it.
func (c *Config) loadTeam(settings []Setting, team Team) error {
	work, err := team.Work.entries()
	if err != nil {
		return err
	}
	merged, err := team.Merged.entries()
	if err != nil || team.Merged.Text == nil || bytes.Equal(team.Merged.Text, team.Work.Text) {
		return c.apply(settings, work, "vault")
	}
	head, _ := team.Head.entries()
	workValues, headValues := valuesOf(work), valuesOf(head)
	isEdited := func(key string) bool { return workValues[key] != headValues[key] }

	var counting, protecting, outranked []entry
	for _, e := range merged {
		switch {
		case isEdited(e.key):
		case e.protects():
			protecting = append(protecting, e)
		case !team.OnDefault:
			counting = append(counting, e)
		}
	}
	_ = c.apply(settings, counting, "vault")
	counting = nil
	for _, e := range work {
		if team.OnDefault || isEdited(e.key) || e.protects() {
			counting = append(counting, e)
		} else {
			outranked = append(outranked, e)
		}
	}
	err = c.apply(settings, counting, "vault")
	_ = c.apply(settings, protecting, "vault")
	unused := Default()
	return errors.Join(err, unused.apply(unused.Settings(), outranked, "vault"))
}

func valuesOf(entries []entry) map[string]string {
	values := map[string]string{}
	for _, e := range entries {
		values[e.key] = e.value.Value
		for _, item := range e.value.Content {
			values[e.key] += "\n" + item.Value
		}
	}
	return values
}

// protects reports whether the entry can only keep text out of the repository,
// or keep this build from writing what it does not understand.
func (e entry) protects() bool {
	c := Default()
	s := find(c.Settings(), e.key)
	if s == nil {
		return guardsText(e.key)
	}
	if s.setNode(e.value) != nil {
		return false
	}
	return c.Encrypt || c.Capture.Keep == KeepNever || c.Format > Format || s.tag.Get("merge") == "union"
}

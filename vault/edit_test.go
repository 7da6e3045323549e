package vault

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEditChangesOnlyItsOwnField(t *testing.T) {
	const file = "\uFEFF---\r\n# why\r\nid: ADR-7\r\nTitle: Old # keep\r\nmine: {a: 1}\r\n\r\ntags: [a, b]\r\nType: Decision\r\n---\r\nCaf\xe9  \r\n"
	for _, c := range []struct {
		change   func(*Note)
		old, new string
	}{
		{func(*Note) {}, "", ""},
		{func(n *Note) { n.Title = "New: one" }, "Title: Old", `Title: "New: one"`},
		{func(n *Note) { n.Tags = append(n.Tags, "c") }, "tags: [a, b]", "tags:\r\n  - a\r\n  - b\r\n  - c"},
		{func(n *Note) { n.Tags = nil }, "tags: [a, b]\r\n", ""},
		{func(n *Note) { n.Status = "done" }, "Decision\r\n", "Decision\r\nstatus: done\r\n"},
		{func(n *Note) { n.Body = "One\nTwo" }, "Caf\xe9  \r\n", "\r\nOne\r\nTwo\r\n"},
		{func(n *Note) { n.Body += "\n\nMore" }, "Caf\xe9  \r\n", "Caf\xe9  \r\n\r\nMore\r\n"},
	} {
		if diff := cmp.Diff(strings.Replace(file, c.old, c.new, 1), edit(t, file, c.change)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestEditWritesTheIDIn(t *testing.T) {
	const file = "# Queue\n\nType: Decision\nDate: 2026-03-01\n"
	before := Parse("a.md", []byte(file))
	edited := edit(t, file, func(*Note) {})
	after := Parse("renamed.md", []byte(edited))
	if after.ID != before.ID || after.Type != Decision || !after.Created.Equal(before.Created) || !strings.HasSuffix(edited, file) {
		t.Errorf("got %+v from\n%s", after, edited)
	}
}

func TestEditRefusesWhatItWouldBreak(t *testing.T) {
	for _, file := range []string{"---\n{title: a}\n---\n", "---\ntitle: a\nbody"} {
		before, after := Parse("a.md", []byte(file)), Parse("a.md", []byte(file))
		after.Status = "done"
		if edited, err := Edit([]byte(file), before, after); err == nil {
			t.Errorf("%q became %q", file, edited)
		}
	}
}

func edit(t *testing.T, file string, change func(*Note)) string {
	t.Helper()
	before, after := Parse("a.md", []byte(file)), Parse("a.md", []byte(file))
	change(after)
	edited, err := Edit([]byte(file), before, after)
	if err != nil {
		t.Fatal(err)
	}
	return string(edited)
}

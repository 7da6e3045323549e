package vault

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

const clean = `---
id: k7f3q9d2mx
type: decision
title: Keep all money in integer cents
created: 2027-01-13T09:41:00Z
status: deprecated
tags:
  - money
  - trade-off
files:
  - checkout/total.go
---

Floats lost a cent.
`

var sameMeaning = cmp.Options{cmpopts.IgnoreFields(Note{}, "Digest"), cmpopts.EquateEmpty()}

func TestSavedAnotherWayReadsTheSame(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	date := func(spelling string) string { return replace("2027-01-13T09:41:00Z", spelling) }
	tags := func(spelling string) string { return replace("tags:\n  - money\n  - trade-off", spelling) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := Parse("a.md", []byte(clean))
	for name, text := range map[string]string{
		"BOM":             "\uFEFF" + clean,
		"UTF-16":          utf16,
		"CRLF":            replace("\n", "\r\n"),
		"CR":              replace("\n", "\r"),
		"blank lines":     "\n\n" + replace("\ntype", "\n\ntype") + "\n\n",
		"trailing spaces": replace("---\n", "---  \n"),
		"no-break space":  replace("title: ", "title:\u00a0"),
		"no last newline": strings.TrimSpace(clean),
		"letter case": replace("type: decision", "Type: Decision", "title:", "TITLE:", "deprecated", "Deprecated", "- money",
			"- Money"),
		"backslashes": replace("checkout/", `.\checkout\`),
		"date key":    replace("created:", "date:"),
		"quoted date": date(`"2027-01-13T09:41:00Z"`),
		"no zone":     date("2027-01-13T09:41"),
		"space":       date("2027-01-13 09:41:00"),
		"offset":      date("2027-01-13T18:41:00+09:00"),
		"slashes":     date("2027/01/13 09:41"),
		"day first":   date("13.01.2027 09:41"),
		"month first": date("1/13/2027 9:41 AM"),
		"month name":  date("January 13, 2027 09:41"),
		"inline list": tags("tags: [money, trade-off]"),
		"commas":      tags("tags: money, trade-off"),
		"hashes":      tags(`tags: "#money #trade-off"`),
		"bare hashes": tags(`tags: #money #trade-off`),
		"singular":    tags("tag: money, trade-off"),
	} {
		if diff := cmp.Diff(want, Parse("a.md", []byte(text)), sameMeaning); diff != "" {
			t.Errorf("%s (-clean +got):\n%s", name, diff)
		}
	}
}

func TestHandWrittenNotes(t *testing.T) {
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		name, text string
		want       Note
	}{
		{"2026-03-01 Standup.md", "Just text.", Note{Title: "2026-03-01 Standup", Type: "note", Created: day}},
		{"a.md", "```sh\n# no\n```\n\n## Use `go vet` *always*", Note{Title: "Use go vet always", Type: "note"}},
		{"a.md", "# <a name=\"x\"></a>Return Vec<T>", Note{Title: "Return Vec<T>", Type: "note"}},
		{"a.md", "# Queue\n\nType: Decision\n**Status:** Accepted\nDate: 1 March 2026\n\nType: prose",
			Note{Title: "Queue", Type: "decision", Status: "accepted", Created: day}},
		{"a.md", "# T\n#Ops/deploy, #42, a#b, `#code`, [x](#part)", Note{Title: "T", Type: "note", Tags: []string{"ops/deploy"}}},
		{"a.md", "# T\n[[Other Note|label]] [b](../x/b%20c.md#h) [w](https://example.com/w.md) `[[code]]`",
			Note{Title: "T", Type: "note", Targets: []string{"other note", "b c"}}},
		{"a.md", "---\nrelated: [[x]]\nyear: 1957\ncreated: {{date}}\n---\n", Note{Title: "a", Type: "note", Targets: []string{"x"},
			Properties: map[string]any{"related": "[[x]]", "year": json.Number("1957"), "created": "{{date}}"}}},
		{"a.md", "---\nlog: |\n  one\n  ---\n  two\ntype: Meeting\n---\n", Note{Title: "a", Type: "meeting",
			Properties: map[string]any{"log": "one\n---\ntwo\n"}}},
		{"a.md", "---\n\nA paragraph between rules.\n\n---\n", Note{Title: "a", Type: "note"}},
		{"a.md", "---\ntrust: merged\n---\n", Note{Title: "a", Type: "note", Properties: map[string]any{"trust": "merged"}}},
	} {
		got := Parse(c.name, []byte(c.text))
		if diff := cmp.Diff(&c.want, got, sameMeaning, cmpopts.IgnoreFields(Note{}, "ID", "ImplicitID", "Name", "Body")); diff != "" {
			t.Errorf("%q (-want +got):\n%s", c.text, diff)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		text, title, reason string
		line                int
	}{
		{"---\nid: x\ntitle: Fix: the cart\n---\nbody", "Fix: the cart", "invalid frontmatter", 3},
		{"\n---\ntitle: T\ntags: [a\nid: x\n---\nbody", "T", "invalid frontmatter", 4},
		{"---\ntitle: T\ncreated: 01/02/2027\n---\nbody", "T", "ambiguous", 3},
		{"---\ntitle: T\ncreated: soon\n---\nbody", "T", "not a date", 3},
		{"---\ntitle: T\nbody", "a", "no closing", 1},
	} {
		n := Parse("a.md", []byte(c.text))
		if n.Fault == nil || n.Fault.Line != c.line || !strings.Contains(n.Fault.Reason, c.reason) {
			t.Errorf("%q: fault %v, want %q on line %d", c.text, n.Fault, c.reason, c.line)
		}
		if n.Title != c.title || !strings.Contains(n.Body, "body") {
			t.Errorf("%q: title %q and body %q", c.text, n.Title, n.Body)
		}
	}
}

func TestAliasesInYAMLCannotGrowANote(t *testing.T) {
	text := "---\na0: &a0 [x, x, x, x]\n"
	for i := range byte(9) {
		last, next := string('0'+i), string('1'+i)
		text += "a" + next + ": &a" + next + " [" + strings.Repeat("*a"+last+", ", 20) + "x]\n"
	}
	if size := len(Parse("a.md", []byte(text+"---\n")).Render()); size > 4*len(text) {
		t.Errorf("%d bytes became %d", len(text), size)
	}
}

func TestRenderGivesTheCleanFileBack(t *testing.T) {
	if diff := cmp.Diff(clean, string(Parse("a.md", []byte(clean)).Render())); diff != "" {
		t.Error(diff)
	}
}

// FuzzRender checks that any text stays text, in every kind of property.
func FuzzRender(f *testing.F) {
	for _, seed := range []string{
		"a: b?", "no", "~", "1e3", "2027-01-02", "- x", "#x", "a #b", `"`, "'", "[[x]]", "{x}", "*x", "---", "x:", "🎉", "修复", ".5",
		"\u2028",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		n := &Note{ID: "x", Type: "note", Title: "T" + text, Description: text, Aliases: []string{text},
			Properties: map[string]any{"p": text}}
		n.Tidy()
		got := Parse("a.md", n.Render())
		if got.Fault != nil || got.Title != n.Title || got.Description != n.Description ||
			!cmp.Equal(got.Aliases, n.Aliases, sameMeaning) || got.Properties["p"] != text {
			t.Fatalf("%q came back as %+v from\n%s", text, got, n.Render())
		}
	})
}

// FuzzParse checks that any bytes make a note, and that an edit of its title
// changes nothing else.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, "# T\nType: Plan", "---\n", "---\n---", "---\na: [\n---\n", "\xff\xfe#\x00",
		"---\n{a: b}\n---\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before, after := Parse("a.md", data), Parse("a.md", data)
		if before.ID == "" || before.Title == "" {
			t.Fatalf("no id or title: %+v", before)
		}
		if _, err := json.Marshal(before); err != nil {
			t.Fatal(err)
		}
		after.Title = "Edited"
		edited, err := Edit(data, before, after)
		if err != nil {
			return
		}
		got := Parse("a.md", edited)
		if got.Title != "Edited" || got.ID != before.ID || got.Type != before.Type || before.Fault == nil && got.Body != before.Body {
			t.Fatalf("%q became %q", data, edited)
		}
	})
}

func TestDatesThatTheLibraryLacks(t *testing.T) {
	for _, text := range []string{"2027年1月2日", "2027年01月02日", "Fri Jan 1 16:00:00 2027 -0800"} {
		if got, err := ParseTime(text); err != nil || got.Format(time.RFC3339) != "2027-01-02T00:00:00Z" {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

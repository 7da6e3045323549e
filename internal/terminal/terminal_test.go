package terminal

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"memvault/internal/memory"
	"memvault/vault"
)

// onScreen returns what a printer shows on a screen of 60 columns.
func onScreen(t *testing.T, noColour string, printer func(io.Writer, []*memory.Result) error, notes ...*memory.Result) string {
	t.Helper()
	for name, value := range map[string]string{"CLICOLOR_FORCE": "1", "COLUMNS": "60", "TERM": "xterm", "NO_COLOR": noColour} {
		t.Setenv(name, value)
	}
	var out strings.Builder
	if err := printer(&out, notes); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var day = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

func TestListAlignsAndFitsWideCharacters(t *testing.T) {
	notes := []*memory.Result{
		{Note: &vault.Note{ID: "k7f3q9d2mx", Type: "decision", Created: day, Title: "Keep all money in integer cents"}},
		{Note: &vault.Note{ID: "记录1", Type: "修复", Created: day, Title: "修复支付回调在重试时创建重复订单的问题"}},
	}
	want := `k7f3q9d2mx  2027-01-02  decision  Keep all money in integer…
记录1       2027-01-02  修复      修复支付回调在重试时创建…
`
	if diff := cmp.Diff(want, onScreen(t, "1", List, notes...)); diff != "" {
		t.Error(diff)
	}
	coloured := onScreen(t, "", List, notes...)
	if coloured == want || escapes.ReplaceAllString(coloured, "") != want {
		t.Errorf("colour is missing, or changes the text: %q", coloured)
	}
}

func TestShowRendersMarkdown(t *testing.T) {
	note := &vault.Note{ID: "k7f3q9d2mx", Type: "plan", Created: day, Title: "Forms", Tags: []string{"a", "b"}, Body: `# Forms

## Why

Some **bold** words, a [page](https://example.com/a-b), a [[note|wikilink]] and
` + "`web/templates/controls/button.html`" + `.

- [x] Button
  - Inputs: 表单里的七种按钮样式，每个页面都各自定义了一套，需要合并成一个
- [ ] Input

> 9. nine
> 10. ten

| Name | Size |
|---|---|
| 按钮 | 2 |

` + "```go\nif a {\n\tb()\n}\n```"}
	want := `Forms
plan · k7f3q9d2mx · 2027-01-02

Why

Some bold words, a page (https://example.com/a-b), a
wikilink and web/templates/controls/button.html.

[x] Button
    • Inputs: 表单里的七种按钮样式，每个页面都各自定义了一
      套，需要合并成一个
[ ] Input

│ 9. nine
│ 10. ten

Name  Size
按钮  2

    if a {
    	b()
    }

tags        a, b
`
	if diff := cmp.Diff(want, onScreen(t, "1", Show, &memory.Result{Note: note})); diff != "" {
		t.Error(diff)
	}
}

var escapes = regexp.MustCompile("\x1b\\[[0-9;]+m")

// FuzzControlCharacters checks that the only escapes on a screen are our colours.
func FuzzControlCharacters(f *testing.F) {
	for _, seed := range []string{
		"\x1b]0;title\a", "\x1b[2J\u009b2J\r\b", "&#27;[2J [a](x://&#27;)", "\u202egnp.exe", "\x9b", "|a|b|\n|-|-|\n|\x1b|",
		"```\n\x1b[31m\n```", "a[^\x1b]\n\n[^\x1b]: b", "-\n- \n\n>", "a  \nb\\\nc",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n := &vault.Note{ID: text, Type: text, Title: text, Description: text, Body: text, Tags: []string{text}, Status: "done " + text}
		note := &memory.Result{Note: n}
		var piped strings.Builder
		t.Setenv("CLICOLOR_FORCE", "")
		_, _ = List(&piped, []*memory.Result{note}), Show(&piped, []*memory.Result{note})
		for _, out := range []string{
			piped.String(), onScreen(t, "1", List, note), onScreen(t, "1", Show, note),
			escapes.ReplaceAllString(onScreen(t, "", Show, note), ""),
		} {
			if strings.ContainsFunc(out, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e' }) {
				t.Fatalf("%q gave %q", text, out)
			}
		}
	})
}

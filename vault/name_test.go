package vault

import (
	"strings"
	"testing"
	"time"
)

func TestFileNamesArePortable(t *testing.T) {
	for title, slug := range map[string]string{
		"पैसे सुरक्षित ⚖️": "पैसे-सुरक्षित-",
		"a: b?":                   "a-b-",
		"CON":                     "con-",
		"../x":                    "x-",
		"🎉":                       "",
		"Café’s 修复oauth回调":        "cafes-修复oauth回调-",
		strings.Repeat("長", 400):  strings.Repeat("長", 20) + "-",
		strings.Repeat("ab ", 99): strings.Repeat("ab-", 20),
	} {
		n := &Note{ID: "k7f3q9d2mx", Type: Decision, Title: title, Created: time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)}
		if got, want := FileName(n, false), "decisions/2027-01-02-"+slug+"k7f3q9.md"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDerivedIDsNeverChange(t *testing.T) {
	// A change here would double every note that is captured or imported again.
	if got := DeriveID("path", "a.md"); got != "ys0a4tdck7" {
		t.Errorf("got %s", got)
	}
}

func TestRelinkFollowsAMove(t *testing.T) {
	const body = "[a](a.md#top), [b](b%20c.md), [d](../decisions/d.md), [w](https://example.com/w.md), `[b](b.md)`"
	moved := map[string]string{"inbox/a.md": "plans/a.md", "decisions/d.md": "decisions/d.md"}
	got := Relink(body, "inbox/n.md", "sessions/2027-01/n.md", func(name string) string { return moved[name] })
	if want := "[a](../../plans/a.md#top), b, [d](../../decisions/d.md), [w](https://example.com/w.md), `[b](b.md)`"; got != want {
		t.Errorf("got %s", got)
	}
}

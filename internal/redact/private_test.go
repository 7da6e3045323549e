package redact

import (
	"strings"
	"testing"
)

func TestPrivateTagsInCodeAreCode(t *testing.T) {
	for _, text := range []string{
		"Wrap the route in `<Private>` first.\n\nThe rest stays.",
		"Open with `<private>` and close with `</private>`.",
		"Write `<private>…</private>` around it, or ``<private>`s``.",
		"```jsx\n<Private role=\"admin\">\n  {children}\n</Private>\n```\nThe rest stays.",
		"~~~\nlogged in as <private>\n~~~\nThe rest stays.",
		"fn sign(key: &PKey<Private>) {}",
		"<Private>\n  <Dashboard />\n</Private>",
		"<Private path=\"/a\" /> and the rest",
	} {
		s := Session{Report: new(Report)}
		if got := s.Text(text); got != text || s.Report.Notice() != "" {
			t.Errorf("%q became %q: %s", text, got, s.Report.Notice())
		}
	}
}

func TestBackticksUncoverNoPrivateSpan(t *testing.T) {
	for text, want := range map[string]string{
		"run `login <private>bluebird</private>` now":    "run `login §` now",
		"```\ncode: <private>bluebird</private>\n```":    "```\ncode: §\n```",
		"it`s <private>blue`bird</private> now":          "it`s § now",
		"a <private>`bluebird`</private> `<Private>` b":  "a § `<Private>` b",
		"```\n<private>bluebird\n```\nbird</private> b":  "```\n§ b",
		"```\nnever closed <private>bluebird":            "```\nnever closed §" + CutNotice,
		"code<Private>bluebird</Private> and the others": "code§ and the others",
	} {
		if got := Text(text); got != strings.ReplaceAll(want, "§", Mask) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNoticeNamesWhatWasCut(t *testing.T) {
	for text, want := range map[string]string{
		"a <private>b":                           "All text after the opening tag was cut",
		"a <private>b</private> pwd=" + "x1y2z3": "Redacted: private span, password.",
		"mail first.last@acme.io\u202e":          "Redacted: invisible characters, e-mail address.",
	} {
		s := Session{Personal: true, Report: new(Report)}
		s.Text(text)
		if !strings.Contains(s.Report.Notice(), want) {
			t.Errorf("%q: got %q, want %q", text, s.Report.Notice(), want)
		}
	}
}

func TestInvisibleCharactersAreRemoved(t *testing.T) {
	for _, hidden := range []string{
		"\U000E0001\U000E0072\U000E006D\U000E007F", "\u202e", "\u2066\u2069", "\u200b", "\u200c\u200d\u200c", "\ufeff", "\u2062\u2064",
		"\ufe00\U000E0141", "\U000E0152", "\u3164", "\u200d\u200d",
	} {
		for _, visible := range []string{"Use cents", "使用整数", "ok 🏴"} {
			if got := Text(visible + hidden + "."); got != visible+"." {
				t.Errorf("%+q became %+q", visible+hidden, got)
			}
		}
	}
	for _, text := range []string{"⚖️ 👩🏽‍💻 🏳️‍🌈 1️⃣", "می\u200cخواهم", "קוד C++\u200e", "葛\U000E0100城", taggedFlags[1]} {
		if got := Text(text); got != text {
			t.Errorf("%+q became %+q", text, got)
		}
	}
	if got := Text("pass\u200bword=" + "tulip42x"); got != "password="+Mask {
		t.Errorf("got %q", got)
	}
}

func TestACutIsToldInTheText(t *testing.T) {
	for _, before := range []string{"os_log prints ", "GET /users/", "Visibility", "password=x1y2z3"} {
		text := before + "<private> bluebird" + strings.Repeat(" and more", 1000)
		for _, got := range []string{Text(text), Text(Text(text)), new(Session).Excerpt(text, 200)} {
			if !strings.HasSuffix(got, CutNotice) || strings.Contains(got, "bluebird") {
				t.Errorf("after %q: got %q", before, got)
			}
		}
	}
}

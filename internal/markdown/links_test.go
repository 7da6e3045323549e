package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func TestLinks(t *testing.T) {
	for source, want := range map[string]string{
		"See [a *b*](a%20b.md#top \"title\").":   `{[a *b*](a%20b.md#top "title") a%20b.md#top a *b*}`,
		"[a](<a b.md>) [c](c(1).md)":             "{[a](<a b.md>) a b.md a}{[c](c(1).md) c(1).md c}",
		"[[a]], [[b#c|d]] and ![[e.png]]":        "{[[a]] a }{[[b#c|d]] b#c d}{![[e.png]] e.png }",
		"| x |\n|---|\n| [[a\\|b]] |":            "{[[a\\|b]] a b}",
		"> - [[a_b_c]]\n>   [b](b.md)":           "{[[a_b_c]] a_b_c }{[b](b.md) b.md b}",
		"[![x](x.png)](a.md)":                    "{![x](x.png) x.png x}{[![x](x.png)](a.md) a.md ![x](x.png)}",
		"[a][1] and [1]\n\n[1]: a.md":            "{a.md a.md }",
		"`[[a]]` `[b](b.md)`\n\n    [c](c.md)\n": "",
		"```\n[[a]]\n```\n[[b\n]] [x] [y]()":     "",
	} {
		var got strings.Builder
		for _, link := range Links(source) {
			fmt.Fprintf(&got, "{%s %s %s}", source[link.Whole.Start:link.Whole.Stop], link.Target, link.Label)
		}
		if got.String() != want {
			t.Errorf("%q:\n got %s\nwant %s", source, &got, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add("[![x](x.png)](a.md) [[a|b]]\n\n| x |\n|---|\n| [[a\\|b]] |\n\n[^1]: [b](\nb.md)\n\n[1]: <a.md>")
	f.Fuzz(func(t *testing.T, source string) {
		same := Rewrite(source, func(link Link) (Span, string) {
			if link.Whole.Start > link.Destination.Start || link.Destination.Stop > link.Whole.Stop {
				t.Errorf("the destination is outside the link: %+v", link)
			}
			return link.Whole, source[link.Whole.Start:link.Whole.Stop]
		})
		if same != source {
			t.Errorf("got %q", same)
		}
	})
}

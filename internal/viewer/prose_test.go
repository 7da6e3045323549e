package viewer

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"memvault/vault"
)

func renderBody(t testing.TB, body string) string {
	t.Helper()
	out, err := prose(&vault.Note{Title: "The title", Body: body}, func(destination string) string {
		if vault.LinkKey(destination) == "known" {
			return "/note/k"
		}
		return ""
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

func TestProse(t *testing.T) {
	for body, want := range map[string]string{
		"# The title\n\ntext":          "<p>text</p>",
		"# Another":                    `<h1 id="another">Another</h1>`,
		"[a](../x/known.md)":           `<p><a href="/note/k">a</a></p>`,
		"[[known]] ![[Known#part|b]]":  `<p><a href="/note/k">known</a> <a href="/note/k">b</a></p>`,
		"[[missing]]":                  `<p><span class="dangling" title="missing">missing</span></p>`,
		"`[[known]]` a[[0]":            `<p><code>[[known]]</code> a[[0]</p>`,
		"see https://example.com/?a&b": `<p>see <a href="https://example.com/?a&amp;b">https://example.com/?a&amp;b</a></p>`,
		"a List<T> <!-- b -->":         "<p>a List&lt;T&gt; &lt;!-- b --&gt;</p>",
		"<script>alert(1)</script>":    "<pre><code>&lt;script&gt;alert(1)&lt;/script&gt;</code></pre>",
		"![x](http://127.0.0.1/a.png)": `<p><a href="http://127.0.0.1/a.png">[image] x</a></p>`,
		"[![x](a.png)](known.md)":      `<p><a href="/note/k">[image] x</a></p>`,
		"[x](JavaScript:alert(1))":     `<p><span class="dangling" title="JavaScript:alert(1)">x</span></p>`,
		"[x](//example.com)":           `<p><span class="dangling" title="//example.com">x</span></p>`,
		"修复\n回调":                       "<p>修复回调</p>",
	} {
		if got := renderBody(t, body); got != want {
			t.Errorf("%q:\n got %s\nwant %s", body, got, want)
		}
	}
}

// FuzzProse checks that no body yields markup that could run or load anything.
func FuzzProse(f *testing.F) {
	for _, seed := range []string{
		"<img src=x onerror=alert(1)>", "[a](data:text/html,x \"t\\\"\")", "```\"><script>\nx\n```", "[[a\"|<b>]]",
		"|a|\n|-:|\n|[[known\\|<i>]]|", "- [x] a[^\"]\n\n[^\"]: b", "<javascript:alert(1)>", "# a {onclick=b}",
	} {
		f.Add(seed)
	}
	const elements = " a blockquote br code del div em h1 h2 h3 h4 h5 h6 hr input li ol p pre span strong sup table tbody td th thead tr ul "
	const attributes = " align checked class disabled href id role start title type "
	f.Fuzz(func(t *testing.T, body string) {
		tokens := html.NewTokenizer(strings.NewReader(renderBody(t, body)))
		for tokens.Next() != html.ErrorToken {
			token := tokens.Token()
			if token.Type != html.TextToken && !strings.Contains(elements, " "+token.Data+" ") {
				t.Fatalf("%q gave %s", body, token)
			}
			for _, a := range token.Attr {
				scheme, _, _ := strings.Cut(a.Val, ":")
				safe := a.Val == "/note/k" || strings.HasPrefix(a.Val, "#") || scheme == "http" || scheme == "https" || scheme == "mailto"
				if !strings.Contains(attributes, " "+a.Key+" ") || a.Key == "href" && !safe {
					t.Fatalf("%q gave %s", body, token)
				}
			}
		}
	})
}

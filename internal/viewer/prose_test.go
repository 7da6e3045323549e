package viewer

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"memvault/vault"
)

func renderBody(t testing.TB, body string) string {
	t.Helper()
	const parts = "Lead ^lead\n\n## Part\n\nInside ![[known#Part]]\n\n## Rest\n\nOutside"
	known := &vault.Note{ID: "k", Name: "known.md", Title: "Known", Body: parts}
	renderer := &proseRenderer{
		follow: func(_ *vault.Note, target string, _ bool) *vault.Note {
			if vault.LinkKey(target) == "known" {
				return known
			}
			return nil
		},
		picture: func(_ *vault.Note, target string) string {
			if target == "map.png" {
				return "/picture/map.png"
			}
			return ""
		},
	}
	out, err := renderer.onPage(&vault.Note{ID: "n", Title: "The title", Body: body})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

func TestProse(t *testing.T) {
	for body, want := range map[string]string{
		"# The title\n\ntext":          "<p>text</p>",
		"# Another":                    `<h1 id="at-another">Another</h1>`,
		"[a](../x/known.md)":           `<p><a href="/note/k">a</a></p>`,
		"[[known]] [[Known#A part|b]]": `<p><a href="/note/k">known</a> <a href="/note/k#at-a-part">b</a></p>`,
		"[[missing]]":                  `<p><span class="dangling" title="missing">missing</span></p>`,
		"`[[known]]` a[[0]":            `<p><code>[[known]]</code> a[[0]</p>`,
		"see https://example.com/?a&b": `<p>see <a href="https://example.com/?a&amp;b">https://example.com/?a&amp;b</a></p>`,
		"a List<T> <!-- b -->":         "<p>a List&lt;T&gt; &lt;!-- b --&gt;</p>",
		"<script>alert(1)</script>":    "<pre><code>&lt;script&gt;alert(1)&lt;/script&gt;</code></pre>",
		"![x](http://127.0.0.1/a.png)": `<p><a href="http://127.0.0.1/a.png">[image] x</a></p>`,
		"[![x](a.png)](known.md)":      `<p><a href="/note/k">[image] x</a></p>`,
		"[x](JavaScript:alert(1))":     `<p><span class="dangling" title="JavaScript:alert(1)">x</span></p>`,
		"[x](//example.com)":           `<p><span class="dangling" title="//example.com">x</span></p>`,
	} {
		if got := renderBody(t, body); got != want {
			t.Errorf("%q:\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestProseAsInObsidian(t *testing.T) {
	for body, want := range map[string]string{
		"one\ntwo":               "<p>one<br>two</p>",
		"==a *b*== c == d === e": "<p><mark>a <em>b</em></mark> c == d === e</p>",
		"是**「重要」**的 and**\"not\"**this": "<p>是<strong>「重要」</strong>的 and**&quot;not&quot;**this</p>",
		"[[#Why not?]] [a](#why-not)":   `<p><a href="/note/n#at-why-not">Why not?</a> <a href="/note/n#at-why-not">a</a></p>`,
		"text ^a1":                      `<p id="at-a1">text</p>`,
		"![[map.png|300]] ![A map|30x20](map.png)": `<p><img src="/picture/map.png" alt="map.png" width="300"> ` +
			`<img src="/picture/map.png" alt="A map" width="30" height="20"></p>`,
		"![[lost.png|300]]":        `<p><span class="dangling" title="lost.png">[image] lost.png</span></p>`,
		"> [!TIP]\n> a":            `<div class="callout" data-callout="tip"><p class="title">Tip</p><p>a</p></div>`,
		"> [!faq]- *Why*?\n>\n> b": `<details class="callout" data-callout="faq"><summary><em>Why</em>?</summary><p>b</p></details>`,
		"> a [!tip]":               "<blockquote><p>a [!tip]</p></blockquote>",
		"`%%a%%` 5%%":              "<p><code>%%a%%</code> 5%%</p>",
		"a\n\n%%\nb\n\nc\n%%\n\nd": `<p>a</p><p>d</p><details class="comments"><summary>1 comment, which agents read too</summary>` +
			"<p>bc</p></details>",
		"![[known#^lead]]": `<p><div class="embed"><p class="title"><a href="/note/k#at-lead">Known</a></p><p>Lead</p></div></p>`,
		"![[known#Part]]": `<p><div class="embed"><p class="title"><a href="/note/k#at-part">Known</a></p><h2>Part</h2>` +
			`<p>Inside <a href="/note/k#at-part">known &gt; Part</a></p></div></p>`,
	} {
		if got := strings.ReplaceAll(renderBody(t, body), "\n", ""); got != want {
			t.Errorf("%q:\n got %s\nwant %s", body, got, want)
		}
	}
}

// FuzzProse checks that no body yields markup that could run or load anything.
func FuzzProse(f *testing.F) {
	for _, seed := range []string{
		"<img src=x onerror=alert(1)>", "[a](data:text/html,x \"t\\\"\")", "```\"><script>\nx\n```", "[[a\"|<b>]]",
		"|a|\n|-:|\n|[[known\\|<i>]]|", "- [x] a[^\"]\n\n[^\"]: b", "<javascript:alert(1)>", "# a {onclick=b}",
		"> [!a|\"]+ ==b==\n> ![[known]]", "![\"|1x2](map.png) %%<i>%% `%%`", "- a ^b\n\n![[#^b]] ![[#c]]\n# c",
	} {
		f.Add(seed)
	}
	const elements = " a blockquote br code del details div em h1 h2 h3 h4 h5 h6 hr img input li mark ol p pre " +
		"span strong summary sup table tbody td th thead tr ul "
	const attributes = " align alt checked class data-callout disabled height href id open role src start title type width "
	f.Fuzz(func(t *testing.T, body string) {
		tokens := html.NewTokenizer(strings.NewReader(renderBody(t, body)))
		for tokens.Next() != html.ErrorToken {
			token := tokens.Token()
			if token.Type != html.TextToken && !strings.Contains(elements, " "+token.Data+" ") {
				t.Fatalf("%q gave %s", body, token)
			}
			for _, a := range token.Attr {
				scheme, _, _ := strings.Cut(a.Val, ":")
				isOwn := strings.HasPrefix(a.Val, "/note/") || a.Val == "/picture/map.png" || strings.HasPrefix(a.Val, "#")
				safe := isOwn || scheme == "http" || scheme == "https" || scheme == "mailto"
				if !strings.Contains(attributes, " "+a.Key+" ") || a.Key == "href" && !safe || a.Key == "src" && !isOwn {
					t.Fatalf("%q gave %s", body, token)
				}
			}
		}
	})
}

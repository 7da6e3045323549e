package scrub

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/redact"
)

func newScrubber(root string) *Scrubber {
	tree := NewTree(root, nil, root)
	tree.Vault = ".memory"
	settings := config.Capture{IgnorePaths: []string{"Customers/", "*.sql", "/ops/**/prod.yaml"}, SkipTools: []string{"mcp__bank__*"}}
	return &Scrubber{Tree: tree, Settings: settings, Redactor: new(redact.Session)}
}

func TestPathsInText(t *testing.T) {
	for _, c := range []struct{ root, text, want string }{
		{"/home/dev/shop", "cd /home/dev/shop && vi /home/dev/shop/a.go /home/dev/.zshrc", "cd . && vi a.go ~/.zshrc"},
		{"/home/dev/shop", "/home/dev/shop-old/a, /home/devon, file:///home/dev/x, in /home/dev.", "~/shop-old/a, /home/devon, file://~/x, in ~."},
		{"/app", "src/app/a.go /app/b.go /apple", "src/app/a.go b.go /apple"},
		{`C:\Users\dev\shop`, `c:\Users\dev\shop\a\b.go C:/Users/dev/x`, `a\b.go ~/x`},
		{`C:\Users\dev\shop`, `cd /c/Users/dev/shop/web; cat /c/Users/dev/x c:/Users/dev/y "C:\\Users\\dev\\z"`, `cd web; cat ~/x ~/y "~/z"`},
	} {
		if got := newScrubber(c.root).Tree.Shorten(c.text); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestFilesThatAreNotRecorded(t *testing.T) {
	for file, want := range map[string]string{
		"/home/dev/shop/web/a.go": "[web/a.go]", "../go.mod": "[go.mod]", ".env.example": "[web/.env.example]", "prod.yaml": "[web/prod.yaml]",
		".env": "", ".ENV.local": "", "tls/server.pem": "", "id_ed25519": "", "/etc/hosts": "", "../../other/a.go": "", "~/notes.md": "",
		"customers/list.csv": "", "dump.SQL": "", "../ops/eu/prod.yaml": "", "../.memory/decisions/a.md": "",
	} {
		edit := &event.Tool{Action: event.Edit, Paths: []string{file}, Written: "text"}
		got := ""
		if e, keep := newScrubber("/home/dev/shop").Scrub(event.Event{Dir: "/home/dev/shop/web", Tool: edit}); keep {
			got = fmt.Sprint(e.Tool.Paths)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestCommandsOnIgnoredFiles(t *testing.T) {
	for command, want := range map[string]string{
		"cat .env 2>&1":            "cat .env 2>&1|",
		"head customers/list.csv":  "head customers/list.csv|",
		"echo A=b >> config/.env":  "|",
		"grep -r process.env src/": "grep -r process.env src/|output",
	} {
		e, _ := newScrubber("/shop").Scrub(event.Event{Tool: &event.Tool{Action: event.Shell, Input: command, Output: "output"}})
		if got := e.Tool.Input + "|" + e.Tool.Output; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASecretInADroppedEventIsKnownLater(t *testing.T) {
	s := newScrubber("/shop")
	if _, keep := s.Scrub(event.Event{Tool: &event.Tool{Name: "mcp__Bank__login", Output: "password=" + "tulip42x"}}); keep {
		t.Error("a skipped tool was kept")
	}
	if e, _ := s.Scrub(event.Event{Kind: event.Message, Text: "I used tulip42x."}); e.Text != "I used "+redact.Mask+"." {
		t.Errorf("got %q", e.Text)
	}
}

// Whatever a tool is given and returns, the entry is small and holds no key.
func FuzzScrub(f *testing.F) {
	key := "ghp" + "_" + strings.Repeat("a1B2c3D4e", 4)
	f.Add("Bash", `{"command": "echo §"}`, `{"stdout": "§", "stderr": "§"}`)
	f.Add("apply_patch", `"*** Add File: §\n+§\n"`, `"Exit code: 1\nOutput:\n§"`)
	f.Add("mcp__memvault__§", `{"title": "§", "files": ["a/§"]}`, `[{"text": "§"}]`)
	f.Fuzz(func(t *testing.T, name, input, result string) {
		plant := strings.NewReplacer("§", " "+key+" ").Replace
		tool := event.NewTool(plant(name), []byte(plant(input)), []byte(plant(result)))
		e, _ := newScrubber("/home/dev/shop").Scrub(event.Event{Kind: event.ToolEnd, Text: plant(result), Tool: tool}.Bounded())
		if entry, err := json.Marshal(e); err != nil || len(entry) > 2<<20 || strings.Contains(strings.ToLower(string(entry)), strings.ToLower(key[4:])) {
			t.Errorf("got %s, %v", entry, err)
		}
	})
}

func TestIgnoredFilesThatOnlyTheOutputNames(t *testing.T) {
	const value = "q8Zt4LmX" + "92vbRk71"
	for _, c := range []struct{ tool, args, output, want string }{
		{"Bash", `{"command": "grep -rn HOOK ."}`, "./.env:1:HOOK=§\na.go:2:HOOK", "./.env:¶\na.go:2:HOOK"},
		{"Bash", `{"command": "grep -rA1 A ."}`, "my-app/.env.local-HOOK=§\ntls.key: a", "my-app/.env.local-¶\ntls.key: a"},
		{"Bash", `{"command": "git grep HOOK HEAD"}`, "HEAD:.env:HOOK=§", "HEAD:.env:¶"},
		{"Bash", `{"command": "rg -uu --heading HOOK"}`, ".env\n1:HOOK=§\n\na.go\n2:HOOK", ".env\n¶\n\na.go\n2:HOOK"},
		{"Bash", `{"command": "head .e* a*"}`, "==> .env <==\nHOOK=§\n==> a <==\nb", "==> .env <==\n¶\n==> a <==\nb"},
		{"read_many_files", `{"include": ["**"]}`, "--- .env ---\n\nHOOK=§\n--- a ---\nb", "--- .env ---\n\n¶\n--- a ---\nb"},
		{"grep_search", `{"pattern": "HOOK"}`, "File: .env\nL1: HOOK=§", "File: .env\n¶"},
		{"Grep", `{"pattern": "HOOK"}`, "customers/a.csv:1:Ann\n.env:HOOK=§", "customers/a.csv:¶\n.env:¶"},
		{"Grep", `{"pattern": "HOOK", "path": ".env"}`, "1:HOOK=§", ""},
	} {
		fill := strings.NewReplacer("§", value, "¶", redact.Mask).Replace
		output, _ := json.Marshal(fill(c.output))
		s := newScrubber("/shop")
		e, _ := s.Scrub(event.Event{Dir: "/shop", Tool: event.NewTool(c.tool, []byte(c.args), output)}.Bounded())
		said, _ := s.Scrub(event.Event{Kind: event.Message, Text: fill("It is § there.")})
		if e.Tool.Output != fill(c.want) || said.Text != fill("It is ¶ there.") {
			t.Errorf("%s: got %q, and then %q", c.args, e.Tool.Output, said.Text)
		}
	}
}

func TestOutputThatOnlyMentionsAnIgnoredFileIsKept(t *testing.T) {
	for _, output := range []string{".env\nREADME.md", "open .env: no such file", ".env.example:1:A=b", "a.js:1:load('.env')"} {
		e, _ := newScrubber("/shop").Scrub(event.Event{Tool: &event.Tool{Action: event.Shell, Input: "make", Output: output}})
		if e.Tool.Output != output {
			t.Errorf("%q became %q", output, e.Tool.Output)
		}
	}
}

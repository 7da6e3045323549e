package wiring

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func settings(binary string) JSON {
	return JSON{Entries: []Entry{
		Append("hooks.Stop", map[string]any{"command": binary + " hook claude || true"}),
		Append("permissions.allow", "mcp__memvault"),
		Set("mcpServers.memvault", map[string]any{"command": strings.Trim(binary, "'"), "args": []string{"serve"}}),
	}}
}

func table(binary string) Table {
	return Table{Name: "mcp_servers.memvault", Body: "command = \"" + binary + "\"\nargs = [\"serve\"]\n"}
}

// roundTrip adds part to text twice and removes it, and returns the text between.
func roundTrip(t *testing.T, part Part, text string) (string, error) {
	t.Helper()
	d := &draft{text: text, exists: true, blanks: blanks{}}
	if err := part.add(d); err != nil {
		return "", err
	}
	added := d.text
	if err := part.add(d); err != nil || d.text != added {
		t.Fatalf("second add: %v\n%q\nbecame\n%q", err, added, d.text)
	}
	if err := part.remove(d); err != nil || d.text != text || !d.exists {
		t.Fatalf("remove: %v\n%q\nbecame\n%q\nby way of\n%q", err, text, d.text, added)
	}
	return added, nil
}

var jsonFiles = []string{
	"", "\n", "{}", "{\n}\n", "{ /* none yet */ }", "// settings\n{}", "{\n  // none yet\n}\n",
	`{"a":1}`, `{ "hooks": {}, "permissions": {"allow": [ ]} }`, `{"hooks": null}`, "{\"a\": 1} // end",
	"{\r\n\t\"model\": \"x\" // why  \r\n}\r\n",
	"{\"a\": 1 // why\n}",
	"{\n    \"hooks\": {\n        \"Stop\": [\n            {\"command\": \"lint\"}, // mine\n        ],\n    },\n}\n",
	"{\n  \"permissions\": {\"allow\": [\"Bash\"]},\n  \"a\": 1 /* x */ ,\n  // last\n\n}",
	`{"hooks": {"Stop": []}, "hooks": {"Start": []}}`,
}

func TestJSONRoundTrip(t *testing.T) {
	for _, text := range jsonFiles {
		added, err := roundTrip(t, settings("memvault"), text)
		if err != nil || strings.Count(added, "memvault") != 4 {
			t.Errorf("%q became %q, %v", text, added, err)
		}
		if strings.Contains(text, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
			t.Errorf("mixed line ends in %q", added)
		}
	}
}

func FuzzJSONRoundTrip(f *testing.F) {
	for _, text := range jsonFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !strings.Contains(text, "memvault") {
			_, _ = roundTrip(t, settings("memvault"), text) // a refusal is a right answer too
		}
	})
}

func TestJSONFollowsTheFileStyle(t *testing.T) {
	part := JSON{Entries: []Entry{Append("allow", "memvault"), Set("mcp.memvault", true)}}
	got, _ := roundTrip(t, part, "{\n\t\"allow\": [\"a\"] // mine\n}\n")
	want := "{\n\t\"allow\": [\"a\", \"memvault\"], // mine\n\t\"mcp\": {\n\t\t\"memvault\": true\n\t}\n}\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTableRoundTrip(t *testing.T) {
	for _, text := range []string{"", "\n", "a = 1", "# mine\r\na = 1\r\n", "[mcp_servers.other]\ncommand = \"x\"\n\n"} {
		if added, err := roundTrip(t, table("memvault"), text); err != nil || !strings.Contains(added, "[mcp_servers.memvault]") {
			t.Errorf("%q became %q, %v", text, added, err)
		}
	}
}

func TestLaterEditsSurviveRemoval(t *testing.T) {
	for _, c := range []struct {
		part       Part
		text, want string
	}{
		{settings("memvault"), `{"permissions": {"allow": ["a", "mcp__memvault", "b"]}}`, `{"permissions": {"allow": ["a", "b"]}}`},
		{settings("memvault"), "{\"permissions\": {\"allow\": [\"a\", // c\n\"mcp__memvault\"]}}",
			"{\"permissions\": {\"allow\": [\"a\" // c\n]}}"},
		{table("memvault"), "a = 1\n\n" + table("/bin/memvault").text() + "\n[b]\n", "a = 1\n\n[b]\n"},
	} {
		d := &draft{text: c.text, exists: true}
		if err := c.part.remove(d); err != nil || d.text != c.want {
			t.Errorf("%q became %q, %v", c.text, d.text, err)
		}
	}
}

func TestMovedBinaryIsFollowed(t *testing.T) {
	for _, parts := range [][2]Part{
		{settings("'/old place/memvault'"), settings("/new/memvault")},
		{table("/old place/memvault"), table("/new/memvault")},
	} {
		moved, fresh := &draft{}, &draft{}
		for _, err := range []error{parts[0].add(moved), parts[1].add(moved), parts[1].add(fresh)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if moved.text != fresh.text {
			t.Errorf("got %q, want %q", moved.text, fresh.text)
		}
	}
}

func TestUsersOwnVersionIsKept(t *testing.T) {
	entries := settings("memvault").Entries
	for text, part := range map[string]Part{
		`{"hooks": {"Stop": [{"command": "nice memvault hook claude || true"}]}}`:        JSON{Entries: entries[:1]},
		`{"mcpServers": {"memvault": {"command": "memvault", "args": ["serve", "-v"]}}}`: JSON{Entries: entries[2:]},
		table("memvault").text() + "enabled = false\n":                                   table("memvault"),
		"my own memvault skill": Whole(Mark),
	} {
		for _, edit := range []func(*draft) error{part.add, part.remove} {
			d := &draft{text: text, exists: true}
			if err := edit(d); err != nil || d.text != text || !d.custom {
				t.Errorf("%q became %q (custom: %t), %v", text, d.text, d.custom, err)
			}
		}
	}
}

func TestUnusableFileIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings")
	for text, part := range map[string]Part{
		"{\n\"a\": }":       settings("memvault"),
		"{\n\"hooks\": []}": settings("memvault"),
		"\n[1]":             settings("memvault"),
		"\na = ":            table("memvault"),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := new(Ledger).Add(File{path, part})
		if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

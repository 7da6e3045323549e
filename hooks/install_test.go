package hooks

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"memvault/internal/wiring"
)

func newTestSite(t *testing.T, scope Scope) Site {
	t.Helper()
	base := filepath.Join(t.TempDir(), "Zoë's files")
	s := Site{Scope: scope, Root: filepath.Join(base, "shop"), Home: filepath.Join(base, "home")}
	s.Binary = filepath.Join(base, "bín", "memvault")
	s.Ledger = filepath.Join(s.pick(s.Root, s.Home), "state", "memvault", "wiring.json")
	for _, name := range []string{
		"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME", "OPENCLAW_STATE_DIR",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", s.Home)
	t.Setenv("AppData", s.Home)
	t.Setenv("LOCALAPPDATA", s.Home)
	must(t, os.MkdirAll(s.Root, 0o755))
	must(t, os.MkdirAll(s.Home, 0o755))
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// snapshot returns the mode and the content of everything in the project and the home.
func snapshot(t *testing.T, s Site) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(filepath.Dir(s.Root), func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		data, _ := os.ReadFile(path) // a folder has none
		files[path] = fmt.Sprint(info.Mode(), string(data))
		return err
	}))
	return files
}

// startingPoints are the states in which init may find a settings file.
var startingPoints = map[string]func(path, text string) error{
	"absent":       func(string, string) error { return nil },
	"empty folder": func(path, _ string) error { return os.MkdirAll(filepath.Dir(path), 0o755) },
	"empty file":   func(path, _ string) error { return create(path, "") },
	"in use":       create,
	"from Windows": func(path, text string) error { return create(path, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")) },
	"symlinked": func(path, text string) error {
		if err := create(path+".real", text); err != nil || runtime.GOOS == "windows" {
			return err
		}
		return os.Symlink(filepath.Base(path)+".real", path)
	},
}

func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

const usersJSON = `{
	// my own
	"zebra": 1.50,
	"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}], "stop": []},
	"mcpServers": {}, /* none yet */
	"permissions": {"allow": ["Bash"]} // last
}
`

func TestUninstallUndoesInstall(t *testing.T) {
	for start, prepare := range startingPoints {
		for _, scope := range []Scope{Project, User} {
			for _, a := range Agents() {
				t.Run(fmt.Sprint(start, "/", scope, "/", a.Name), func(t *testing.T) {
					s := newTestSite(t, scope)
					for _, f := range a.files(s) {
						switch f.Part.(type) {
						case wiring.JSON:
							must(t, prepare(f.Path, usersJSON))
						case wiring.Table:
							must(t, prepare(f.Path, "# my own\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'y' # last\n"))
						}
					}
					wantRoundTrip(t, s, []Agent{a})
				})
			}
		}
	}
}

func TestUninstallUndoesInstallOfAllAgents(t *testing.T) {
	wantRoundTrip(t, newTestSite(t, Project), Agents())
	wantRoundTrip(t, newTestSite(t, User), Agents())
}

func wantRoundTrip(t *testing.T, s Site, agents []Agent) {
	t.Helper()
	after := func(_ []Change, err error) map[string]string {
		t.Helper()
		must(t, err)
		return snapshot(t, s)
	}
	before := after(s.Install(agents, true))
	wired := after(s.Install(agents, false))
	if s.Wired(agents[0]) != s.Takes(agents[0]) {
		t.Error("the agent is not wired")
	}
	if diff := cmp.Diff(wired, after(s.Install(agents, false))); diff != "" {
		t.Errorf("a second install changed:\n%s", diff)
	}
	if diff := cmp.Diff(before, after(s.Uninstall(Agents(), false))); diff != "" {
		t.Errorf("uninstall left:\n%s", diff)
	}
}

func TestInitFollowsAMovedBinary(t *testing.T) {
	s := newTestSite(t, User)
	moved := s
	moved.Binary = filepath.Join(s.Home, "Program Files (x86)", "memvault")
	for _, site := range []Site{s, moved} {
		_, err := site.Install(Agents(), false)
		must(t, err)
	}
	for path, text := range snapshot(t, s) {
		if strings.Contains(text, "bín") {
			t.Errorf("%s names the old binary", path)
		}
	}
}

func TestSettingsOfAnEarlierReleaseAreUpgraded(t *testing.T) {
	for _, c := range []struct{ agent, file, added string }{
		{"codex", ".codex/config.toml", `"MEMVAULT_DIR",`},
		{"codex", ".codex/config.toml", "omit_tools_from = [\"deferred\"]\n"},
		{"copilot", ".mcp.json", ",\n      \"deferTools\": \"never\""},
		{"claude", ".mcp.json", ",\n      \"deferTools\": \"never\""},
	} {
		s := newTestSite(t, Project)
		agent, err := Lookup(c.agent)
		must(t, err)
		before := snapshot(t, s)
		_, err = s.Install([]Agent{agent}, false)
		must(t, err)
		current := snapshot(t, s)
		text, err := os.ReadFile(s.inProject(c.file))
		if err != nil || !strings.Contains(string(text), c.added) {
			t.Fatalf("%s lacks %s: %v", c.file, c.added, err)
		}
		for _, step := range []struct {
			edit func([]Agent, bool) ([]Change, error)
			want map[string]string
		}{{s.Install, current}, {s.Uninstall, before}} {
			must(t, create(s.inProject(c.file), strings.Replace(string(text), c.added, "", 1)))
			_, err = step.edit([]Agent{agent}, false)
			must(t, err)
			if diff := cmp.Diff(step.want, snapshot(t, s)); diff != "" {
				t.Error(diff)
			}
		}
	}
}

package hooks

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/wiring"
	"memvault/templates"
)

// pluginVersion must rise with each change to the plugins, since agents keep
// the copy that they have of a version.
const pluginVersion = "0.2.0"

// pluginFiles builds the marketplace from what init installs. Gemini CLI has a
// package of its own, as it wants other events in the same hooks/hooks.json.
func pluginFiles(t *testing.T) map[string]string {
	const description = "Memory for coding agents, kept as Markdown in the repository"
	notice, err := os.ReadFile("../templates/agents/notice.sh")
	if err != nil {
		t.Fatal(err)
	}
	site := Site{Scope: Project}
	encode := func(v any) string { return wiring.Encode(v, "", "  ") + "\n" }
	server := site.copilotServer()
	server.Variables = serverVariables()
	server.OmitToolsFrom = []string{"deferred"}
	author := object{"name": "memvault"}
	files := map[string]string{
		".claude-plugin/marketplace.json": encode(object{
			"name": "memvault", "owner": author, "metadata": object{"description": description},
			"plugins": []object{{"name": "memvault", "description": description, "source": "./plugins/memvault"}},
		}),
		"plugins/memvault/.claude-plugin/plugin.json": encode(object{
			"name": "memvault", "version": pluginVersion, "description": description, "author": author, "license": "Apache-2.0",
		}),
		"plugins/memvault/.mcp.json": encode(object{"mcpServers": object{"memvault": server}}),
		"plugins/gemini/gemini-extension.json": encode(object{
			"name": "memvault", "version": pluginVersion, "description": description, "mcpServers": object{"memvault": site.server()},
		}),
	}
	for _, plugin := range []struct {
		dir, agent, root string
		hooks            func(command string) []wiring.Entry
	}{
		{"plugins/memvault", "claude", "${CLAUDE_PLUGIN_ROOT}", claudeHooks},
		{"plugins/gemini", "gemini", "${extensionPath}", geminiHooks},
	} {
		events := object{}
		for _, e := range plugin.hooks(site.command(plugin.agent)) {
			events[e.Path[1]] = []any{e.Value}
		}
		start := strings.Replace(site.command(plugin.agent), "; ", `; sh "`+plugin.root+`/hooks/notice"`+quietly+"; ", 1)
		events["SessionStart"] = []any{plugin.hooks(start)[0].Value}
		files[plugin.dir+"/hooks/hooks.json"] = encode(object{"hooks": events})
		files[plugin.dir+"/hooks/notice"] = string(notice)
		for name, text := range templates.Skills() {
			files[plugin.dir+"/skills/"+name+"/SKILL.md"] = text
		}
	}
	return files
}

func TestPluginsAreCurrent(t *testing.T) {
	files := pluginFiles(t)
	for path, text := range files {
		wantFile(t, filepath.Join("..", path), text)
	}
	err := fs.WalkDir(os.DirFS(".."), "plugins", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && files[path] == "" {
			t.Errorf("%s is not generated; delete it", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestPluginSaysOnceHowToGetTheBinary(t *testing.T) {
	mkdir, err := exec.LookPath("mkdir")
	if err != nil {
		t.Skip("no POSIX tools")
	}
	home := t.TempDir()
	if err := os.Symlink(mkdir, filepath.Join(home, "mkdir")); err != nil {
		t.Fatal(err)
	}
	for session, want := range []bool{true, false} {
		cmd := exec.Command("sh", "../plugins/memvault/hooks/notice")
		cmd.Env = []string{"HOME=" + home, "PATH=" + home}
		out, err := cmd.CombinedOutput()
		if err != nil || strings.Contains(string(out), "go install") != want || !want && len(out) > 0 {
			t.Errorf("session %d: got %q, %v", session, out, err)
		}
	}
}

package llm

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
)

func opencode() *program {
	return &program{
		name:     "opencode",
		overhead: 100,
		sigils:   "@",
		routes:   opencodeRoutes,
		settings: opencodeSettings,
		trusts:   func(string) bool { return true }, // it takes any project's settings unasked
		ask:      askOpenCode,
	}
}

// opencodeRoutes goes by the usual endings, since it has a hundred providers.
func opencodeRoutes(name string, _ map[string]string) bool {
	return hasPrefix(name, "OPENCODE_CONFIG", "XDG_DATA_HOME", "AWS_", "AZURE_", "GOOGLE_") ||
		strings.HasSuffix(name, "_API_KEY") || strings.HasSuffix(name, "_BASE_URL")
}

func opencodeFiles(dirs ...string) []string {
	var paths []string
	for _, dir := range dirs {
		paths = append(paths, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
	}
	return paths
}

func opencodeUserSettings() object {
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), inHome(".config")), "opencode")
	paths := append([]string{filepath.Join(dir, "config.json")}, opencodeFiles(dir, inHome(".opencode"))...)
	if extra := os.Getenv("OPENCODE_CONFIG_DIR"); extra != "" {
		paths = append(paths, opencodeFiles(extra)...)
	}
	return readJSON(append(paths, os.Getenv("OPENCODE_CONFIG"))...)
}

func opencodeSettings(dir string) (user, project layer) {
	user.settings = only(opencodeUserSettings(), "provider")
	if os.Getenv("OPENCODE_DISABLE_PROJECT_CONFIG") != "" {
		return user, project
	}
	var folders []string
	for folder := range upward(dir) {
		folders = append(folders, filepath.Join(folder, ".opencode"), folder)
		if fsutil.Exists(filepath.Join(folder, ".git")) {
			break
		}
	}
	slices.Reverse(folders)
	project.settings = only(readJSON(opencodeFiles(folders...)...), "provider")
	return user, project
}

func askOpenCode(ctx context.Context, r *run) (reply, error) {
	servers := object{}
	for name := range objectAt(opencodeUserSettings(), "mcp") {
		servers[name] = object{"enabled": false}
	}
	// In the settings themselves, the instructions could name a file to be read.
	r.write("instructions.md", []byte(r.instructions))
	writer := object{"mode": "primary", "prompt": "{file:./instructions.md}", "permission": object{"*": "deny"}}
	settings := object{"agent": object{"memvault": writer}, "mcp": servers, "share": "disabled", "snapshot": false, "autoupdate": false}
	merge(settings, r.settings)
	r.environment["OPENCODE_CONFIG"] = r.writeJSON("settings.json", settings)
	r.environment["OPENCODE_DB"] = ":memory:"
	r.environment["OPENCODE_PERMISSION"] = `{"*":"deny"}`
	r.environment["OPENCODE_DISABLE_PROJECT_CONFIG"] = "1"
	r.environment["OPENCODE_DISABLE_CLAUDE_CODE"] = "1"
	delete(r.environment, "OPENCODE_AUTO_SHARE")
	stdout, err := r.answer(ctx, "run", "--pure", "--agent", "memvault", "--title", "memvault", "--format", "json")

	type line struct {
		Type string
		Part struct {
			Text   string
			Tokens struct {
				Input, Output, Reasoning int
				Cache                    struct{ Write, Read int }
			}
		}
		Error struct {
			Name string
			Data struct{ Message string }
		}
	}
	got := reply{text: stdout}
	for e := range jsonLines[line](stdout) {
		switch used := e.Part.Tokens; e.Type {
		case "text":
			got.text = e.Part.Text
		case "step_finish":
			got.tokens.add(tokenCounts{used.Input, used.Cache.Write, used.Cache.Read, used.Output + used.Reasoning})
		case "error":
			err = errors.New(cmp.Or(e.Error.Data.Message, e.Error.Name))
		}
	}
	return got, err
}

package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"memvault/internal/event"
)

func claude() *program {
	return &program{
		name:            "claude",
		overhead:        330,
		sigils:          "@",
		routes:          claudeRoutes,
		settings:        claudeSettings,
		projectVariable: "CLAUDE_PROJECT_DIR",
		trusts:          func(dir string) bool { return event.ClaudeTrusts(inHome(), dir) },
		ask:             askClaude,
	}
}

// claudeRoutes leaves out CLAUDE_CODE_OAUTH_TOKEN, which hooks are not shown.
func claudeRoutes(name string, env map[string]string) bool {
	if hasPrefix(name, "AWS_", "GOOGLE_", "CLOUD_ML_", "VERTEX_", "AZURE_", "CLAUDE_CODE_SKIP_") {
		return cmp.Or(env["CLAUDE_CODE_USE_BEDROCK"], env["CLAUDE_CODE_USE_VERTEX"], env["CLAUDE_CODE_USE_FOUNDRY"]) != ""
	}
	return hasPrefix(name, "ANTHROPIC_", "CLAUDE_CODE_USE_", "CLAUDE_CONFIG_DIR")
}

func claudeSettingsFiles(dir string) (user string, project []string) {
	if dir != "" && dir != inHome() {
		project = []string{filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json")}
	}
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), inHome(".claude")), "settings.json"), project
}

func claudeSettings(dir string) (user, project layer) {
	userFile, projectFiles := claudeSettingsFiles(dir)
	if projectFiles != nil {
		project = claudeLayer(projectFiles...)
	}
	return claudeLayer(userFile), project
}

// ClaudeSetting returns the value that Claude Code has for a setting in the project at dir.
func ClaudeSetting(dir, name string) any {
	user, project := claudeSettingsFiles(dir)
	return readJSON(append([]string{user}, project...)...)[name]
}

func claudeLayer(paths ...string) layer {
	settings := readJSON(paths...)
	env := map[string]string{}
	for name, value := range objectAt(settings, "env") {
		env[name] = fmt.Sprint(value)
	}
	return layer{env, only(settings, "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "modelOverrides")}
}

func askClaude(ctx context.Context, r *run) (reply, error) {
	env := object{
		"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
		"CLAUDE_CODE_EFFORT_LEVEL":        "medium",
		"CLAUDE_CODE_MAX_RETRIES":         "1",
		"DISABLE_PROMPT_CACHING":          "1", // writing to the cache costs extra, and no request follows
	}
	// The user's settings outrank the environment, where the session's project outranked them.
	user, _ := claudeSettings("")
	for name, value := range claude().routing(user.env) {
		if r.env[name] != value {
			env[name] = r.env[name]
		}
	}
	settings := object{"env": env, "disableAllHooks": true}
	merge(settings, r.settings)
	r.workDir = cmp.Or(r.dir, r.scratch) // a project names its helpers by relative paths

	stdout, err := r.answer(ctx, "-p", "--output-format", "json", "--no-session-persistence",
		"--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
		"--setting-sources", "user", "--settings", r.writeJSON("settings.json", settings),
		"--system-prompt-file", r.write("instructions.md", []byte(r.instructions)))

	type result struct {
		Text    string      `json:"result"`
		IsError bool        `json:"is_error"`
		Usage   tokenCounts `json:"usage"`
	}
	// With the setting verbose, it prints every message, and the result last.
	results := []result{{}}
	if json.Unmarshal([]byte(stdout), &results[0]) != nil {
		_ = json.Unmarshal([]byte(stdout), &results)
	}
	var last result
	if len(results) > 0 {
		last = results[len(results)-1]
	}
	if last.IsError {
		err = errors.New(cmp.Or(last.Text, "it reported an error"))
	}
	return reply{cmp.Or(last.Text, stdout), last.Usage}, err
}

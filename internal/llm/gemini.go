package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

func gemini() *program {
	return &program{
		name:            "gemini",
		overhead:        100,
		sigils:          "@",
		routes:          geminiRoutes,
		settings:        geminiSettings,
		environmentWins: true,
		projectVariable: "GEMINI_PROJECT_DIR",
		trusts:          geminiTrusts,
		readTranscript:  readGeminiTranscript,
		ask:             askGemini,
	}
}

func geminiRoutes(name string, _ map[string]string) bool {
	return hasPrefix(name, "GOOGLE_", "GEMINI_API_KEY", "GEMINI_CLI_HOME", "GEMINI_CLI_CUSTOM_HEADERS", "CODE_ASSIST_")
}

func geminiHome() string { return cmp.Or(os.Getenv("GEMINI_CLI_HOME"), inHome()) }

func geminiFile(name string) string { return filepath.Join(geminiHome(), ".gemini", name) }

func geminiSettings(dir string) (user, project layer) {
	user.settings = geminiAuth(geminiHome())
	if dir != "" && dir != geminiHome() {
		project.settings = geminiAuth(dir)
	}
	// Only the nearest .env file counts.
	for folder := range upward(dir) {
		if folder == geminiHome() {
			break
		}
		project.env = geminiEnv(folder)
		if project.env != nil {
			return user, project
		}
	}
	user.env = geminiEnv(geminiHome())
	return user, project
}

func geminiAuth(dir string) object {
	return only(objectAt(readJSON(filepath.Join(dir, ".gemini", "settings.json")), "security"), "auth")
}

// geminiEnv returns nil for a folder that has no .env file.
func geminiEnv(dir string) map[string]string {
	for _, path := range []string{filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env")} {
		if data, err := fsutil.ReadFile(path); err == nil {
			env, _ := godotenv.Unmarshal(textutil.Decode(data)) // the lines before a broken one still count
			return env
		}
	}
	return nil
}

func geminiTrusts(dir string) bool {
	folderTrust := objectAt(readJSON(geminiFile("settings.json")), "security", "folderTrust")
	if os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" || folderTrust["enabled"] == false {
		return true
	}
	rules := readJSON(geminiFile("trustedFolders.json"))
	for folder := range upward(dir) {
		if rule, ok := rules[folder]; ok {
			return rule != "DO_NOT_TRUST"
		}
	}
	return false
}

// readGeminiTranscript finds the model, which no hook is told.
func readGeminiTranscript(path string, r *route) error {
	for message := range records[struct{ Model string }](path, `"model"`) {
		r.model = cmp.Or(message.Model, r.model)
	}
	return nil
}

// askGemini gives Gemini a home of its own, with the user's sign-in and nothing
// else, since it has no flag against hooks, instruction files or saving a session.
func askGemini(ctx context.Context, r *run) (reply, error) {
	for _, name := range []string{"oauth_creds.json", "google_accounts.json", "gemini-credentials.json", "installation_id"} {
		if data, err := fsutil.ReadFile(geminiFile(name)); err == nil {
			r.write(filepath.Join(".gemini", name), data)
		}
	}
	settings := only(readJSON(geminiFile("settings.json")), "model", "modelConfigs", "privacy", "billing")
	merge(settings, object{
		"security":    r.settings,
		"hooksConfig": object{"enabled": false},
		"tools":       object{"core": []string{}},
		"skills":      object{"enabled": false},
		"context":     object{"includeDirectoryTree": false},
		"general":     object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false, "maxAttempts": 2},
	})
	r.writeJSON(".gemini/settings.json", settings)
	r.write(".gemini/.env", nil) // ends its search for one, which would go on in the shared temporary folder
	r.workDir = filepath.Dir(r.write("work/.keep", nil))
	r.environment["GEMINI_CLI_HOME"] = r.scratch
	r.environment["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
	r.environment["GEMINI_SANDBOX"] = "false" // it runs no tool
	r.environment["GEMINI_SYSTEM_MD"] = r.write("instructions.md", []byte(r.instructions))
	stdout, err := r.answer(ctx, "--allowed-mcp-server-names", "none", "--extensions", "none", "--output-format", "json")

	var result struct {
		Response string
		Error    struct{ Message string }
		Stats    struct {
			Models map[string]struct {
				Tokens struct{ Prompt, Cached, Candidates, Thoughts int }
			}
		}
	}
	_ = json.Unmarshal([]byte(stdout), &result)
	// A failure is the last thing on stderr, after a trace.
	if at := strings.LastIndex("\n"+r.stderr, "\n{"); err != nil && at >= 0 {
		_ = json.NewDecoder(strings.NewReader(r.stderr[at:])).Decode(&result)
	}
	got := reply{text: cmp.Or(result.Response, stdout)}
	for _, model := range result.Stats.Models {
		got.tokens.add(inclusiveCounts(model.Tokens.Prompt, 0, model.Tokens.Cached, model.Tokens.Candidates+model.Tokens.Thoughts))
	}
	if result.Error.Message != "" {
		err = errors.New(result.Error.Message)
	}
	return got, err
}

package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
)

func copilot() *program {
	return &program{
		name:           "copilot",
		overhead:       1900,
		sigils:         "@",
		routes:         copilotRoutes,
		settings:       copilotSettings,
		readTranscript: readCopilotTranscript,
		ask:            askCopilot,
	}
}

// copilotRoutes leaves out the tokens and COPILOT_PROVIDER_*, which hooks are not shown.
func copilotRoutes(name string, _ map[string]string) bool {
	return hasPrefix(name, "COPILOT_HOME", "COPILOT_GH_HOST", "GH_HOST", "GH_TOKEN")
}

func copilotFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("COPILOT_HOME"), inHome(".copilot")), name)
}

func copilotProviders() string {
	return cmp.Or(os.Getenv("COPILOT_PROVIDERS_CONFIG"), copilotFile("providers.json"))
}

// copilotSettings returns the address of each of the user's own providers.
func copilotSettings(string) (user, project layer) {
	user.settings = object{}
	providers, _ := readJSON(copilotProviders())["providers"].([]any)
	for _, entry := range providers {
		provider, _ := entry.(object)
		if name, ok := provider["name"].(string); ok {
			user.settings[name] = provider["baseUrl"]
		}
	}
	return user, project
}

// The providers that providers.json does not name.
const (
	copilotGitHub      = "(GitHub)"
	copilotEnvironment = "(environment)"
)

// readCopilotTranscript finds the model, and who served it.
func readCopilotTranscript(path string, r *route) error {
	type record struct {
		Data struct {
			SelectedModel, NewModel string
			Usage                   *struct {
				Model  string
				IsBYOK bool
			}
		}
	}
	var selected string
	for e := range records[record](path, `"session.start"`, `"session.resume"`, `"session.model_change"`, `"session.usage_record"`) {
		selected = cmp.Or(e.Data.NewModel, e.Data.SelectedModel, selected)
		if e.Data.Usage == nil {
			continue
		}
		r.model = cmp.Or(selected, e.Data.Usage.Model)
		name, _, _ := strings.Cut(r.model, "/")
		switch {
		case !e.Data.Usage.IsBYOK:
			r.provider = copilotGitHub
		case r.settings[name] != nil:
			r.provider = name
		default:
			r.provider = copilotEnvironment
		}
	}
	switch {
	case r.provider == "":
		r.doubt = "no transcript names the session's provider"
	case r.provider != copilotEnvironment:
	case os.Getenv("COPILOT_PROVIDER_BASE_URL") == "":
		return errors.New("it hides COPILOT_PROVIDER_BASE_URL from hooks; " +
			"run `memvault distill` where that is set, or name the provider in its providers.json")
	default:
		r.doubt = "no hook saw the session's COPILOT_PROVIDER_BASE_URL"
	}
	return nil
}

// askCopilot gives Copilot a home of its own, with the user's sign-in and nothing
// else, since it has no flag against hooks, MCP servers or saving a session.
func askCopilot(ctx context.Context, r *run) (reply, error) {
	state := readJSON(copilotFile("config.json"))
	maps.DeleteFunc(state, func(key string, _ any) bool { return strings.Contains(strings.ToLower(key), "plugin") })
	r.writeJSON("home/config.json", state)
	settings := only(readJSON(copilotFile("settings.json")), "model", "proxyUrl", "storeTokenPlaintext")
	settings["disableAllHooks"] = true
	r.environment["COPILOT_HOME"] = filepath.Dir(r.writeJSON("home/settings.json", settings))
	if fsutil.Exists(copilotProviders()) {
		r.environment["COPILOT_PROVIDERS_CONFIG"] = copilotProviders()
	}
	if r.provider != "" && r.provider != copilotEnvironment {
		maps.DeleteFunc(r.environment, func(name, _ string) bool { return strings.HasPrefix(name, "COPILOT_PROVIDER_") })
	}
	if r.provider != "" && r.provider != copilotGitHub {
		r.environment["COPILOT_OFFLINE"] = "true" // hooks are not shown whether the session was
	}
	delete(r.environment, "COPILOT_ALLOW_ALL")

	r.prompt = r.instructions + "\n\n" + r.prompt // its own system prompt cannot be replaced
	usageFile := r.write("usage.json", nil)
	stdout, err := r.answer(ctx, "--silent", "--available-tools=none", "--no-custom-instructions", "--disable-builtin-mcps",
		"--no-auto-update", "--no-remote-export", "--usage-output-file", usageFile)

	var usage struct {
		ModelMetrics map[string]struct {
			Usage struct{ InputTokens, CacheWriteTokens, CacheReadTokens, OutputTokens int }
		}
	}
	data, _ := os.ReadFile(usageFile)
	_ = json.Unmarshal(data, &usage) // without it, the tokens are estimated
	got := reply{text: stdout}
	for _, model := range usage.ModelMetrics {
		used := model.Usage
		got.tokens.add(inclusiveCounts(used.InputTokens, used.CacheWriteTokens, used.CacheReadTokens, used.OutputTokens))
	}
	return got, err
}

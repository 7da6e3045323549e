package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"memvault/internal/fsutil"
)

func codex() *program {
	return &program{
		name:           "codex",
		overhead:       10,
		sigils:         "@$",
		routes:         codexRoutes,
		namesEndpoint:  overridesCodexEndpoint,
		settings:       codexSettings,
		readTranscript: readCodexTranscript,
		ask:            askCodex,
	}
}

func codexRoutes(name string, _ map[string]string) bool {
	return hasPrefix(name, "OPENAI_", "AZURE_OPENAI_", "CODEX_HOME", "CODEX_API_KEY", "CODEX_OSS_", "AWS_BEARER_TOKEN_BEDROCK")
}

// overridesCodexEndpoint recognises the value of -c, as in openai_base_url=….
func overridesCodexEndpoint(arg string) bool {
	key, _, isSetting := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "--config="), "-c"), "=")
	key = strings.TrimSpace(key)
	return isSetting && !strings.Contains(key, " ") && (strings.HasSuffix(key, "base_url") || strings.HasPrefix(key, "model_providers"))
}

func codexFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), inHome(".codex")), name)
}

func readTOML(path string) object {
	var settings object
	data, _ := fsutil.ReadFile(path)
	_ = toml.Unmarshal(data, &settings) // Codex says what is wrong with it
	return settings
}

// codexSettings reads no project's file, since Codex takes no endpoint from one.
func codexSettings(string) (user, project layer) {
	user.settings = only(readTOML(codexFile("config.toml")), "model_providers", "openai_base_url", "chatgpt_base_url")
	return user, project
}

// readCodexTranscript finds the provider, which a flag such as --oss may have chosen.
func readCodexTranscript(path string, r *route) error {
	type record struct {
		Payload struct {
			Provider string `json:"model_provider"`
		}
	}
	for meta := range records[record](path, `"session_meta"`) {
		r.provider = meta.Payload.Provider
		break
	}
	if r.provider == "" {
		r.doubt = "no transcript names the session's provider"
	} else if profile, _ := codexProfile(r.provider); profile != "" && !onlyInProfile(r) {
		r.doubt = fmt.Sprintf("the session may have used the endpoint of the profile %s", profile)
	}
	return nil
}

// codexProfile returns a profile that gives the provider an address. Nothing
// records which profile a session used.
func codexProfile(provider string) (string, object) {
	entries, _ := os.ReadDir(codexFile(""))
	for _, entry := range entries {
		name, isProfile := strings.CutSuffix(entry.Name(), ".config.toml")
		if !isProfile {
			continue
		}
		settings := readTOML(codexFile(entry.Name()))
		if objectAt(settings, "model_providers", provider) != nil || provider == "openai" && settings["openai_base_url"] != nil {
			return name, settings
		}
	}
	return "", nil
}

// onlyInProfile reports whether the route's provider can only have come from a profile.
func onlyInProfile(r *route) bool {
	return r.provider != "openai" && objectAt(r.settings, "model_providers", r.provider) == nil
}

func askCodex(ctx context.Context, r *run) (reply, error) {
	r.prompt = r.instructions + "\n\n" + r.prompt // its newer models are sent the system prompt twice
	args := []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"}
	overrides := []string{
		"model_instructions_file=" + r.write("instructions.md", []byte("Follow the instructions that open the message.")),
		"model_reasoning_effort=medium", "developer_instructions=", "project_doc_max_bytes=0", "notify=[]",
		"include_permissions_instructions=false", "include_environment_context=false", "include_apps_instructions=false",
		"skills.include_instructions=false", "web_search=disabled", "agents.enabled=false",
		"tools.experimental_request_user_input.enabled=false",
	}
	// Unlike --disable, an override is no error in a release that lacks the feature.
	for _, feature := range []string{
		"hooks", "shell_tool", "apps", "plugins", "multi_agent", "goals", "view_image", "image_generation", "sleep_tool",
		"tool_suggest", "memories", "shell_snapshot", "unbounded_connection_retries",
	} {
		overrides = append(overrides, "features."+feature+"=false")
	}
	settings := object{}
	merge(settings, readTOML("/etc/codex/config.toml"))
	merge(settings, readTOML(codexFile("config.toml")))
	if r.provider != "" {
		overrides = append(overrides, "model_provider="+r.provider)
	}
	if name, profile := codexProfile(r.provider); name != "" && onlyInProfile(&r.route) {
		args = append(args, "--profile", name)
		merge(settings, profile)
	}
	for server := range objectAt(settings, "mcp_servers") {
		overrides = append(overrides, "mcp_servers."+server+".enabled=false")
	}
	catalog, err := codexCatalogWithoutTools(ctx, r)
	if err != nil {
		return reply{}, err
	}
	if len(catalog) > 0 {
		overrides = append(overrides, "model_catalog_json="+r.writeJSON("models.json", object{"models": catalog}))
	}
	for _, override := range overrides {
		args = append(args, "--config", override)
	}
	return readCodexEvents(r.answer(ctx, args...))
}

// codexCatalogWithoutTools returns Codex's list of models, less the tools that
// come with each and that no setting turns off.
func codexCatalogWithoutTools(ctx context.Context, r *run) ([]object, error) {
	stdout, err := r.output(ctx, "", "debug", "models")
	if err != nil {
		return nil, err
	}
	var catalog struct{ Models []object }
	if err := json.NewDecoder(strings.NewReader(stdout)).Decode(&catalog); err != nil {
		return nil, fmt.Errorf("reading its list of models: %w", err)
	}
	for _, model := range catalog.Models {
		for _, key := range []string{
			"apply_patch_tool_type", "tool_mode", "multi_agent_version", "supports_search_tool", "deferred_message_user_tools",
		} {
			delete(model, key)
		}
		model["experimental_supported_tools"] = []string{}
	}
	return catalog.Models, nil
}

func readCodexEvents(stdout string, err error) (reply, error) {
	type line struct {
		Type  string
		Item  struct{ Type, Text string }
		Error struct{ Message string }
		Usage struct {
			Input      int `json:"input_tokens"`
			CacheRead  int `json:"cached_input_tokens"`
			CacheWrite int `json:"cache_write_input_tokens"`
			Output     int `json:"output_tokens"`
		}
	}
	got := reply{text: stdout}
	for e := range jsonLines[line](stdout) {
		switch {
		case e.Item.Type == "agent_message":
			got.text = e.Item.Text
		case e.Type == "turn.completed":
			got.tokens = inclusiveCounts(e.Usage.Input, e.Usage.CacheWrite, e.Usage.CacheRead, e.Usage.Output)
		case e.Type == "turn.failed":
			err = errors.New(e.Error.Message)
		}
	}
	return got, err
}

package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// ClaudeMemDatabase returns the path of the database that source stands for:
// itself, the one in a data folder, or with "" that of this user's claude-mem.
func ClaudeMemDatabase(source string) string {
	if info, err := os.Stat(source); source != "" && (err != nil || !info.IsDir()) {
		return source
	}
	return filepath.Join(cmp.Or(source, claudeMemDir()), "claude-mem.db")
}

// claudeMemDir returns the data folder, which the settings in the usual one can move.
func claudeMemDir() string {
	usual := fsutil.ExpandHome("~/.claude-mem")
	get, err := readClaudeMemSettings(usual)
	if err != nil {
		return fsutil.ExpandHome(cmp.Or(os.Getenv("CLAUDE_MEM_DATA_DIR"), usual))
	}
	return fsutil.ExpandHome(cmp.Or(get("CLAUDE_MEM_DATA_DIR"), usual))
}

// ClaudeMemSettings returns the settings that the user has changed in
// claude-mem, under memvault's names. They are read from the settings.json
// beside source, or else from this user's.
func ClaudeMemSettings(source string) (map[string]string, error) {
	get, err := readClaudeMemSettings(filepath.Dir(source), claudeMemDir())
	if err != nil {
		return nil, err
	}
	settings := map[string]string{}
	// A mode is "code--zh" or "code--pt-br", but also "code--chill".
	_, language, _ := strings.Cut(strings.ToLower(get("CLAUDE_MEM_MODE")), "--")
	if code, _, _ := strings.Cut(language, "-"); len(code) == 2 {
		settings["language"] = language
	}
	if n, err := strconv.Atoi(get("CLAUDE_MEM_CONTEXT_OBSERVATIONS")); err == nil && n >= 0 && n != 50 {
		settings["recall.observations"] = strconv.Itoa(n)
	}
	if n, err := strconv.Atoi(get("CLAUDE_MEM_CONTEXT_SESSION_COUNT")); err == nil && n >= 0 && n != 10 {
		settings["recall.sessions"] = strconv.Itoa(n)
	}
	tools := strings.FieldsFunc(get("CLAUDE_MEM_SKIP_TOOLS"), func(c rune) bool { return c == ',' || c == ' ' })
	tools = slices.DeleteFunc(tools, func(tool string) bool {
		return slices.Contains([]string{"ListMcpResourcesTool", "SlashCommand", "Skill", "TodoWrite", "AskUserQuestion"}, tool)
	})
	if len(tools) > 0 {
		settings["capture.skip_tools"] = strings.Join(tools, ",")
	}
	return settings, nil
}

// readClaudeMemSettings reads the first settings.json that dirs hold, and
// returns a function that gives a setting. The environment overrules the file.
func readClaudeMemSettings(dirs ...string) (get func(key string) string, err error) {
	var file map[string]any
	for _, dir := range dirs {
		path := filepath.Join(dir, "settings.json")
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(textutil.Decode(data)), &file); err != nil {
			return nil, fmt.Errorf("%s is not valid JSON: %w", path, err)
		}
		break
	}
	legacy, _ := file["env"].(map[string]any)
	return func(key string) string {
		return strings.TrimSpace(cmp.Or(os.Getenv(key), jsonText(file[key]), jsonText(legacy[key])))
	}, nil
}

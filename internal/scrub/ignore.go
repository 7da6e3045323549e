package scrub

import (
	"os"
	"path"
	"slices"
	"strings"

	"memvault/internal/event"
	"memvault/internal/ignore"
	"memvault/vault"
)

// ignores reports whether a tool's work on a file of the tree goes unrecorded.
// Editing a note is no work to take a note on.
func (s *Scrubber) ignores(action event.Action, file string) bool {
	return IsPrivate(file, s.Settings.IgnorePaths) ||
		action == event.Edit && vault.Holds(s.Tree.Vault, file)
}

// ignoredIn returns a test for the names of ignored files, as a tool that runs in dir writes them.
func (s *Scrubber) ignoredIn(dir string) func(name string) bool {
	if len(s.Settings.IgnorePaths) == 0 {
		return isKeyFile
	}
	matches := matcherOf(s.Settings.IgnorePaths)
	return func(name string) bool {
		return isKeyFile(name) || matches(s.Tree.relByName(dir, name)) || matches(name)
	}
}

// isAgentMemory reports whether a file is one of the notes that Claude Code keeps
// for itself. MEMORY.md only lists the others.
func (s *Scrubber) isAgentMemory(file string) bool {
	if path.Ext(file) != ".md" || path.Base(file) == "MEMORY.md" || s.Tree.relByName("", file) != "" {
		return false
	}
	// A transcript may be another machine's, where only the usual place is known.
	isUsual := path.Base(path.Dir(file)) == "memory" && path.Base(path.Join(file, "../../..")) == "projects"
	home, _ := os.UserHomeDir()
	return isUsual || path.Dir(file) == slashed(event.ClaudeMemoryDir(home, s.Tree.roots[0]))
}

// IsPrivate reports whether a file of the tree holds keys, is git's own, or
// matches one of the patterns.
func IsPrivate(file string, patterns []string) bool {
	return isKeyFile(file) || matcherOf(patterns)(file) || strings.HasPrefix(file, ".git/")
}

func isKeyFile(file string) bool {
	name := strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
	switch path.Ext(name) {
	case ".example", ".sample", ".template", ".pub":
		return false
	case ".env", ".envrc", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore",
		".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials":
		return name != "process.env"
	}
	return strings.HasPrefix(name, ".env.") || name == "credentials.json" || strings.HasSuffix(file, "/credentials") ||
		slices.Contains([]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}, name)
}

// matcherOf reads patterns as .gitignore does, but in any letter case, with
// {a,b} for either, and with no way to take one back.
func matcherOf(patterns []string) func(file string) bool {
	var rules ignore.Rules
	for _, pattern := range patterns {
		pattern = strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(pattern, `\`, "/")), "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		for _, one := range ignore.ExpandBraces(strings.TrimSuffix(pattern, "/**")) {
			rules = rules.With("/"+one+"\n/"+one+"/**", "")
		}
	}
	return func(file string) bool { return rules.Match(strings.ToLower(file), false) }
}

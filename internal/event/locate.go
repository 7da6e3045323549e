package event

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/internal/fsutil"
)

// A Transcript is the file in which an agent keeps one session.
type Transcript struct {
	Agent string
	Path  string
}

// FindTranscripts lists the sessions that agents ran in the folders roots or
// below them, for the user whose home folder is home. Subagents' transcripts, and
// files that cannot be read, are left out.
func FindTranscripts(home string, roots ...string) []Transcript {
	var found []Transcript
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	type place struct{ agent, dir, pattern string }
	var places []place
	for _, root := range roots {
		name := claudeFolder(root)
		prefix := name[:min(len(name), claudeNameLimit)] // its subfolders' names start so too
		places = append(places, place{Claude, claude, "projects/" + prefix + "*/*.jsonl"})
	}
	places = append(places, []place{
		{Codex, codex, "sessions/*/*/*/rollout-*.jsonl"},
		{Codex, codex, "archived_sessions/rollout-*.jsonl"},
		{Gemini, filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini"), "tmp/*/chats/session-*.jsonl"},
		{Copilot, cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "session-state/*/events.jsonl"},
	}...)
	seen := map[Transcript]bool{}
	for _, place := range places {
		// The patterns are well formed, and Glob reports no other error.
		names, _ := fs.Glob(os.DirFS(place.dir), place.pattern)
		for _, name := range names {
			transcript := Transcript{Agent: place.agent, Path: filepath.Join(place.dir, name)}
			if !seen[transcript] && transcript.beganIn(roots) {
				found = append(found, transcript)
			}
			seen[transcript] = true
		}
	}
	return found
}

// Dir returns the folder in which the session began, or "" if it is not known.
func (t Transcript) Dir() string {
	// Gemini names the folder only beside its chats.
	if dir, err := os.ReadFile(filepath.Join(filepath.Dir(t.Path), "..", ".project_root")); err == nil {
		return strings.TrimSpace(string(dir))
	}
	return t.first().Dir
}

// Start returns when the session began or, failing that, when its file last changed.
func (t Transcript) Start() time.Time {
	start := t.first().Time
	if info, err := os.Stat(t.Path); err == nil && start.IsZero() {
		return info.ModTime()
	}
	return start
}

// first returns the session's first event, or the zero event if none can be read.
func (t Transcript) first() Event {
	file, err := os.Open(t.Path)
	if err != nil {
		return Event{}
	}
	defer func() { _ = file.Close() }()
	for turn := range SkimTranscript(file, t.Agent, 0) {
		if len(turn.Events) > 0 && !turn.Events[0].Subagent {
			return turn.Events[0]
		}
	}
	return Event{}
}

func within(root, dir string) bool {
	_, inside := fsutil.Within(root, dir)
	return dir != "" && inside
}

func (t Transcript) beganIn(roots []string) bool {
	dir := t.Dir()
	return slices.ContainsFunc(roots, func(root string) bool { return within(root, dir) })
}

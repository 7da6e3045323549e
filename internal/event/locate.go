package event

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Transcript is the file in which an agent keeps one session.
type Transcript struct {
	Agent string
	Path  string
}

// FindTranscripts lists the sessions that agents ran in the folder root or
// below it, for the user whose home folder is home. Subagents' transcripts, and
// files that cannot be read, are left out.
func FindTranscripts(home, root string) []Transcript {
	var found []Transcript
	for _, place := range [...]struct{ agent, dir, pattern string }{
		{Claude, cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects/" + claudeFolder(root) + "*/*.jsonl"},
	} {
		// The patterns are well formed, and Glob reports no other error.
		names, _ := fs.Glob(os.DirFS(place.dir), place.pattern)
		for _, name := range names {
			transcript := Transcript{Agent: place.agent, Path: filepath.Join(place.dir, name)}
			if within(root, transcript.Dir()) {
				found = append(found, transcript)
			}
		}
	}
	return found
}

// Dir returns the folder in which the session began, or "" if it is not known.
func (t Transcript) Dir() string {
	file, err := os.Open(t.Path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	for turn := range ReadTranscript(file, t.Agent, 0) {
		if at := slices.IndexFunc(turn.Events, func(e Event) bool { return !e.Subagent }); at >= 0 {
			return turn.Events[at].Dir
		}
	}
	return ""
}

// claudeFolder returns how the names begin of the folders in which Claude Code
// keeps the sessions of dir and its subfolders. It shortens long names.
func claudeFolder(dir string) string {
	name := strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
			return r
		case r > 0xffff:
			return '*' // two UTF-16 units, so two dashes
		}
		return '-'
	}, dir)
	return name[:min(len(name), 150)]
}

func within(root, dir string) bool {
	rel, err := filepath.Rel(root, dir)
	return dir != "" && err == nil && filepath.IsLocal(rel)
}

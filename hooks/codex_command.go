package hooks

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"

	"memvault/internal/event"
)

// A codexCommand is what Codex writes to its transcript about a command, just
// before it calls the hook.
type codexCommand struct {
	ExitCode *int   `json:"exit_code"`
	DirURL   string `json:"cwd"`
	Steps    []struct {
		Type, Path string
	} `json:"parsed_cmd"`
}

// findCodexCommand looks near the transcript's end only. What it cannot find is zero.
func findCodexCommand(transcript, id string) (command codexCommand) {
	file, err := os.Open(transcript)
	if err != nil {
		return command
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return command
	}
	// The record holds up to 1 MiB of output, and usually far less.
	for _, length := range [...]int64{64 << 10, 4 << 20} {
		tail := make([]byte, min(length, info.Size()))
		n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
		if at := bytes.LastIndex(tail[:n], []byte(`{"type":"CommandExecution","id":"`+id+`"`)); at >= 0 {
			_ = json.NewDecoder(bytes.NewReader(tail[at:n])).Decode(&command) // it may be half written
			break
		}
	}
	return command
}

// complete marks a command that failed, and turns one that only printed files
// into a read, for which Codex has no tool.
func (c codexCommand) complete(tool *event.Tool) {
	if c.ExitCode == nil {
		tool.OutcomeUnknown = !tool.Failed
		return
	}
	tool.Failed = tool.Failed || *c.ExitCode != 0
	dir, err := url.Parse(c.DirURL)
	if err != nil || tool.Failed || len(c.Steps) == 0 {
		return
	}
	var paths []string
	for _, step := range c.Steps {
		if step.Type != "read" {
			return
		}
		if !filepath.IsAbs(step.Path) {
			step.Path = filepath.Join(fromURLPath(dir.Path), step.Path)
		}
		paths = append(paths, step.Path)
	}
	tool.Action, tool.Paths, tool.Input = event.Read, paths, ""
}

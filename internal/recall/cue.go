package recall

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/event"
	"memvault/internal/shell"
)

// maxPromptBytes is twice a long plan. More is a pasted log or file, and what the
// user has to say stands at its ends.
const maxPromptBytes, promptEndBytes = 32 << 10, 2 << 10

// A cue is what an event gives to recall notes by. The zero cue is nothing.
type cue struct {
	start  bool
	prompt string
	// promptWords are the prompt's.
	promptWords index.Cue
	// files are paths from the top of the work tree.
	files    []string
	programs []string
	errors   []string
}

// A locator returns the path from the top of the work tree to a file that is named in a folder.
type locator func(dir, file string) (path string, inside bool)

// cueOf reads an event of a session that works in the tree at root.
func cueOf(e event.Event, root string, locate locator) cue {
	var c cue
	switch t := e.Tool; {
	case e.Kind == event.SessionStart:
		c.start = true
	case e.Kind == event.Prompt && !e.Subagent:
		text := bothEnds(event.UserText(e.Text))
		if words := index.CueOf(text); words.HasSubject() {
			c.prompt, c.promptWords = text, words
		}
	case t == nil || t.Refused:
	case t.Action == event.Shell:
		use := shell.UseOf(t.Input, e.Dir)
		c.programs = use.Programs
		c.files = slices.DeleteFunc(pathsOf(use.Files, e.Dir, locate), func(path string) bool {
			info, err := os.Lstat(filepath.Join(root, path))
			return err != nil || info.IsDir()
		})
		if e.Kind == event.ToolEnd {
			c.errors = shell.ErrorLines(t.Output, t.Failed)
		}
	case !t.Failed && (t.Action == event.Read || t.Action == event.Edit):
		const mostFiles = 50
		c.files = pathsOf(t.Paths[:min(len(t.Paths), mostFiles)], e.Dir, locate)
	}
	return c
}

func pathsOf(files []string, dir string, locate locator) []string {
	var paths []string
	for _, file := range files {
		if path, inside := locate(dir, file); inside {
			paths = append(paths, path)
		}
	}
	return paths
}

func bothEnds(text string) string {
	if len(text) <= maxPromptBytes {
		return text
	}
	return text[:promptEndBytes] + "\n\n" + text[len(text)-promptEndBytes:]
}

// moment returns "" for a cue that gives nothing.
func (c cue) moment() activity.Moment {
	switch {
	case c.start:
		return activity.Start
	case c.prompt != "":
		return activity.Prompt
	case len(c.errors) > 0:
		return activity.Failure
	case len(c.files) > 0:
		return activity.File
	case len(c.programs) > 0:
		return activity.Command
	}
	return ""
}

func (c cue) text() string {
	return cmp.Or(c.prompt, strings.Join(slices.Concat(c.errors, c.files, c.programs), "\n"))
}

func (c cue) words() index.Cue {
	if c.prompt != "" {
		return c.promptWords
	}
	return index.CueOf(c.text())
}

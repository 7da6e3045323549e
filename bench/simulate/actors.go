//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"memvault/internal/fsutil"
)

// About how long each process lives on a busy machine, so that kills land in it.
const (
	hookLife    = 40 * time.Millisecond
	commandLife = 250 * time.Millisecond
)

type object = map[string]any

// session plays a few turns of Claude Code, each of which fixes a bug.
func (a *actor) session() {
	id := a.word()
	hook := func(event string, fields object) bool {
		payload := object{"hook_event_name": event, "session_id": id, "cwd": a.repo()}
		maps.Copy(payload, fields)
		input, _ := json.Marshal(payload)
		ok := a.try(string(input), hookLife, "hook", "claude", event)
		return ok
	}
	tool := func(name string, input object, output string) bool {
		return hook("PostToolUse", object{"tool_name": name, "tool_use_id": a.word(), "tool_input": input, "tool_response": object{"stdout": output}})
	}
	hook("SessionStart", object{"source": "startup"})
	for range 1 + a.IntN(4) {
		marker, file, code := a.word(), filepath.Join(a.word(), a.word()+".txt"), a.words(5)
		subject := "Fix " + marker + " " + a.words(3)
		a.write(file, code+"\n")
		whole := hook("UserPromptSubmit", object{"prompt": "There is a bug in " + a.words(3) + ". Find the cause and fix it."}) &&
			tool("Edit", object{"file_path": a.repo(file), "new_string": code}, "") &&
			tool("Bash", object{"command": `git commit -m "` + subject + `"`}, "[main 1a2b3c4] "+subject) &&
			hook("Stop", object{"last_assistant_message": "Fixed. The root cause was that " + a.words(12) + "."})
		a.record(marker, whole)
		a.staging.RLock()
		a.try("", commandLife, "distill", "--background")
		a.staging.RUnlock()
		if !whole {
			break // the agent went down with its hook
		}
		a.between(marker)
	}
	// Never disturbed, or the turn that it ends would wait for hours.
	end := a.command(a.program, "hook", "claude", "SessionEnd")
	end.Stdin = strings.NewReader(`{"hook_event_name": "SessionEnd", "session_id": "` + id + `"}`)
	a.fail(end.Run())
}

// between is what the user does after the turn that marker stands for.
func (a *actor) between(turn string) {
	switch marker := a.word(); a.IntN(4) {
	case 0:
		ok := a.try("", commandLife, "note", "add", "Remember "+marker, "--body", a.words(200))
		a.record(marker, ok)
	case 1:
		a.try("", commandLife, "search", "root cause "+turn)
	case 2:
		a.staging.RLock()
		defer a.staging.RUnlock()
		a.must(a.program, "distill")
	}
}

// editCaptured adds to one of the newest summaries, which its session may be amending.
func (a *actor) editCaptured() {
	time.Sleep(time.Duration(a.IntN(100)) * time.Millisecond)
	var newest string
	var written time.Time
	summaries, _ := filepath.Glob(a.repo(".memory", "inbox", "20*.md"))
	for _, summary := range summaries {
		if info, err := os.Stat(summary); err == nil && info.ModTime().After(written) {
			newest, written = summary, info.ModTime()
		}
	}
	marker := a.word()
	if file, err := os.OpenFile(newest, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, err = file.WriteString("\nI add " + marker + ".\n")
		a.record(marker, errors.Join(err, file.Close()) == nil)
	}
}

// editByHand writes a note as an editor does, then changes, renames or deletes it.
func (a *actor) editByHand() {
	name, marker := filepath.Join(".memory", "inbox", a.word()+".md"), a.word()
	a.write(name, "# The root cause of "+a.word()+"\n")
	a.pause()
	a.write(name, "# The root cause of "+marker+"\n")
	a.pause()
	switch a.IntN(3) {
	case 0:
		a.fail(os.Remove(a.repo(name)))
		return
	case 1:
		a.fail(os.Rename(a.repo(name), a.repo(".memory", "inbox", a.word()+".md")))
	}
	a.record(marker, true)
}

// checkOut commits the notes and changes branch, which takes them off the disk.
func (a *actor) checkOut() {
	for _, branch := range []string{"other", "main"} {
		a.pause()
		a.commit()
		// Git refuses while a committed note has an edit, and that is no fault.
		if a.command("git", "checkout", "--quiet", branch).Run() == nil {
			a.checkouts.Add(1)
		}
	}
}

// damage cuts short or overwrites part of an index file or of a session's state.
func (a *actor) damage() {
	a.pause()
	var files []string
	_ = filepath.WalkDir(a.repo(".git", "memvault"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (entry.Name() == "state.json" || strings.Contains(path, "/index/")) {
			files = append(files, path)
		}
		return nil
	})
	if len(files) == 0 {
		return
	}
	path := files[a.IntN(len(files))]
	data, err := os.ReadFile(path)
	if err != nil || len(data) == 0 {
		return
	}
	if at := a.IntN(len(data)); a.IntN(2) == 0 {
		data = data[:at]
	} else {
		clear(data[at:min(len(data), at+512)])
	}
	if fsutil.WriteCache(path, data) == nil {
		a.damaged.Add(1)
	}
}

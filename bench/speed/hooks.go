//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/bench/corpus"
	"memvault/internal/fsutil"
	"memvault/vault"
)

type fields = map[string]any

// injected is in all that a hook tells the model.
const injected = "<memvault-context>"

// hook runs one hook through a shell, as Claude Code and claude-mem's benchmark do.
func (b *bench) hook(event, session, want string, own fields) sample {
	payload := fields{"hook_event_name": event, "session_id": session, "cwd": b.Dir, "transcript_path": b.scratch(session + ".jsonl")}
	maps.Copy(payload, own)
	input, _ := json.Marshal(payload)
	floor := b.exec(input, "", "bash", "-c", "empty; exit 0")
	s := b.exec(input, want, "bash", "-c", "memvault hook claude "+event+"; exit 0")
	s.floor = floor.wall
	return s
}

func (b *bench) hooks() {
	b.measure("The shell around a hook", b.runs, func(int) sample { return b.exec(nil, "", "bash", "-c", "empty; exit 0") })
	b.measure(stepStart, b.runs, func(i int) sample { return b.start("start", i) })
	b.recall("")
	b.prompt("tools")
	b.measure(stepAfterEdit, 100, func(i int) sample { return b.edit("tools", i, b.Files[0]) })
	b.measure(stepAfterCommand, 100, func(i int) sample {
		return b.hook("PostToolUse", "tools", "", fields{
			"tool_name": "Bash", "tool_use_id": fmt.Sprint("command-", i), "tool_input": fields{"command": "go test ./..."},
			"tool_response": fields{"stdout": strings.Repeat("ok  \tshop/internal/area0\t0.1s\n", 40)},
		})
	})
	b.turns(stepTurnEnd, "Detached distiller, a turn", func(i int) string { return fmt.Sprint("turn-", i) })
}

// recall times the hooks that choose notes, each time in a new session. Recall
// may keep silent, so only the runs in which it speaks count.
func (b *bench) recall(suffix string) {
	measure := func(name string, hook func(session string) sample) {
		const tries = 20
		b.measure(name+suffix, b.runs, func(i int) sample {
			for try := range tries {
				if s := hook(vault.DeriveID(fmt.Sprint(name, suffix, i, " ", try))); strings.Contains(s.output, injected) {
					return s
				}
			}
			b.fail(fmt.Errorf("%s: nothing was recalled in %d sessions", name+suffix, tries))
			return sample{}
		})
	}
	measure(stepPrompt, b.prompt)
	measure(stepFile, func(session string) sample {
		return b.hook("PostToolUse", session, "", fields{
			"tool_name": "Read", "tool_use_id": "read", "tool_input": fields{"file_path": filepath.Join(b.Dir, b.anyNote().Files[0])},
		})
	})
	fixes := slices.DeleteFunc(slices.Clone(b.Notes), func(n *vault.Note) bool { return n.Type != vault.Bugfix })
	measure(stepError, func(session string) sample {
		return b.hook("PostToolUseFailure", session, "", fields{
			"tool_name": "Bash", "tool_use_id": "failure", "tool_input": fields{"command": "go test ./..."},
			"error": "Exit code 1\npanic: " + corpus.Phrase(fixes[b.random.IntN(len(fixes))].Description, 12),
		})
	})
}

func (b *bench) freshClone() {
	var children []sample
	b.measure("Hook: session start in a fresh clone", min(b.runs, 3), func(i int) sample {
		b.fail(os.RemoveAll(filepath.Join(b.Dir, ".git", "memvault")))
		s := b.start("fresh", i)
		child := b.reap()
		child.wall += s.wall
		children = append(children, child)
		return s
	})
	b.record("Detached first indexing of that clone", children...)
}

func (b *bench) start(session string, i int) sample {
	return b.hook("SessionStart", fmt.Sprint(session, "-", i), injected, fields{"source": "startup"})
}

// turns times the end of turns that each fix a bug, and the child that it starts.
func (b *bench) turns(hookStep, childStep string, session func(i int) string) {
	var children []sample
	start := time.Now()
	b.measure(hookStep, b.runs, func(i int) sample {
		b.prompt(session(i))
		for call := range 10 {
			b.edit(session(i), 1_000_000+100*i+call, b.Files[i%len(b.Files)])
		}
		cause := b.prose.Passage(b.random, 2)
		message := "Fixed. The root cause was that " + cause[0] + " " + cause[1] + " All tests pass."
		b.transcribe(session(i), "assistant", []fields{{"type": "text", "text": message}})
		b.reap()
		s := b.hook("Stop", session(i), "", fields{"last_assistant_message": message})
		children = append(children, b.reap())
		return s
	})
	b.record(childStep, children...)
	if !b.wroteSince(start) {
		b.fail(fmt.Errorf("%s: no note was written", childStep))
	}
}

// wroteSince reports whether a note in the inbox is new or has changed. With no
// agent on PATH, each session has one summary there.
func (b *bench) wroteSince(start time.Time) bool {
	notes, _ := filepath.Glob(filepath.Join(b.Dir, ".memory", "inbox", "*.md"))
	return slices.ContainsFunc(notes, func(note string) bool {
		_, changed := fsutil.SigOf(note)
		return changed.After(start)
	})
}

// prompt is as long as a typed one, and is about some note.
func (b *bench) prompt(session string) sample {
	n := b.anyNote()
	text := "Fix the bug where " + n.Title + ", " + corpus.Phrase(n.Description, 12)
	b.transcribe(session, "user", text)
	return b.hook("UserPromptSubmit", session, "", fields{"prompt": text})
}

func (b *bench) edit(session string, call int, file string) sample {
	id, file := fmt.Sprint("toolu_", session, "_", call), filepath.Join(b.Dir, file)
	input := fields{"file_path": file, "old_string": "round(line)", "new_string": "line"}
	b.transcribe(session, "assistant", []fields{{"type": "tool_use", "id": id, "name": "Edit", "input": input}})
	b.transcribe(session, "user", []fields{{"type": "tool_result", "tool_use_id": id, "content": "The file has been updated."}})
	return b.hook("PostToolUse", session, "", fields{
		"tool_name": "Edit", "tool_use_id": id, "tool_input": input,
		"tool_response": fields{"filePath": file, "originalFile": strings.Repeat("total += round(line)\n", 50)},
	})
}

// transcribe adds a record to a session's transcript, as Claude Code would.
func (b *bench) transcribe(session, role string, content any) {
	record, _ := json.Marshal(fields{
		"type": role, "sessionId": session, "cwd": b.Dir, "timestamp": time.Now().UTC(), "uuid": fmt.Sprint(b.random.Uint64()),
		"message": fields{"role": role, "content": content},
	})
	b.fail(fsutil.Append(b.scratch(session+".jsonl"), append(record, '\n')))
}

// longSession times hooks after 5,000 tool calls and 200 MB of transcript.
func (b *bench) longSession() {
	const session, turns, calls, outputSize = "long", 100, 50, 40_000
	for turn := range turns {
		b.prompt(session)
		for call := range calls {
			output := strings.Join(b.prose.Passage(b.random, 1000), "\n")
			id := fmt.Sprint("toolu_", turn, "_", call)
			input := fields{"command": "go test ./..."}
			b.transcribe(session, "assistant", []fields{{"type": "tool_use", "id": id, "name": "Bash", "input": input}})
			b.transcribe(session, "user", []fields{{"type": "tool_result", "tool_use_id": id, "content": output[:outputSize]}})
			b.hook("PostToolUse", session, "", fields{
				"tool_name": "Bash", "tool_use_id": id, "tool_input": input, "tool_response": fields{"stdout": output[:outputSize]},
			})
		}
		b.transcribe(session, "assistant", []fields{{"type": "text", "text": "The tests pass."}})
		b.hook("Stop", session, "", fields{"last_assistant_message": "The tests pass."})
		b.reap()
	}
	b.prompt(session)
	b.measure("Long session: after a tool", b.runs, func(i int) sample { return b.edit(session, i, b.Files[0]) })
	b.turns("Long session: turn end", "Long session: distiller", func(int) string { return session })
	// Into another repository, since this one has captured the session already.
	other := b.scratch("other")
	b.exec(nil, "", "git", "init", "-q", other)
	b.memvault("", "-C", other, "init", "--agent", "none")
	b.record("`import transcripts`, 200 MB", b.memvault("Imported", "-C", other, "import", "transcripts", b.scratch(session+".jsonl")))
	b.fail(os.Remove(b.scratch(session + ".jsonl")))
}

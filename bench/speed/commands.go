//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"memvault/vault"
)

// fewRuns are for steps that are slow, or slow to set up.
const fewRuns = 3

// commands times every command but those that wait for a network.
func (b *bench) commands() {
	b.reads()
	b.writes()
	b.measure("`review --working`", b.slowRuns(), func(int) sample { return b.weighed("", "review", "--working") })
	b.exec(nil, "", "sh", "-c", "git checkout -qb work && git add -A && git commit -qm Work")
	for _, args := range [][]string{
		{"review"}, {"doctor"}, {"check"}, {"export"}, {"reflect"}, {"prune", "--dry-run"}, {"search", "--at", "main", "cache"},
	} {
		b.measure("`"+strings.Join(args[:min(len(args), 2)], " ")+"`", b.slowRuns(), func(int) sample { return b.weighed("", args...) })
	}
	b.exec(nil, "", "git", "checkout", "-q", "main")
	b.exec(nil, "", "git", "merge", "-q", "work")
}

// step times a command, given what prepares each run and returns its arguments.
func (b *bench) step(command string, runs int, want string, args func(i int) []string) {
	b.measure("`"+command+"`", min(runs, b.runs), func(i int) sample {
		return b.memvault(want, append(strings.Fields(command), args(i)...)...)
	})
}

func noArgs(int) []string { return nil }

func (b *bench) reads() {
	b.step("show", b.runs, "20", func(int) []string { return []string{b.anyNote().ID} })
	b.step("timeline", b.runs, "20", func(int) []string { return []string{b.anyNote().ID} })
	b.step("why", b.runs, "20", func(int) []string { return []string{b.anyNote().Files[0] + ":10"} })
	b.step("context", b.runs, "memvault-context", noArgs)
	b.step("stats", b.runs, "notes", noArgs)
	b.step("log", b.runs, "Recalled", noArgs)
	b.step("replay", b.runs, "claude", func(i int) []string { return []string{b.scratch(fmt.Sprint("turn-", i, ".jsonl"))} })
	b.step("status", b.runs, "", noArgs)
	b.step("config", b.runs, "recall.mode", noArgs)
	b.step("project list", b.runs, "shop", noArgs)
	b.step("code outline", b.runs, "total", func(int) []string { return []string{b.anyNote().Files[0]} })
	b.step("code unfold", b.runs, "total", func(int) []string { return []string{b.anyNote().Files[0], "total"} })
	b.step("code search", b.runs, "total", func(int) []string { return []string{"total"} })
}

func (b *bench) writes() {
	b.step("note add", b.runs, "", func(int) []string { return []string{"--", b.anyQuery()} })
	b.step("note edit", b.runs, "", func(i int) []string { return []string{b.anyNote().ID, "--tag", fmt.Sprint("t", i)} })
	b.step("note unhelpful", fewRuns, "", func(int) []string { return []string{b.lastNote()} })
	b.step("note remove", fewRuns, "Removed", func(int) []string { return []string{b.lastNote()} })
	b.step("keep", fewRuns, "", func(i int) []string { return []string{b.draft(fmt.Sprint("keep", i), true).ID} })
	b.step("restore", fewRuns, "", func(i int) []string {
		n := b.draft(fmt.Sprint("restore", i), true)
		b.memvault("", "note", "edit", n.ID, "--tag", "copied")
		b.fail(os.Remove(filepath.Join(b.Dir, ".memory", n.Name)))
		return []string{n.ID}
	})
	b.step("import markdown", fewRuns, "Imported 1", func(i int) []string {
		file := b.scratch(fmt.Sprint("record-", i, ".md"))
		b.fail(os.WriteFile(file, fmt.Append(nil, "# ", b.anyQuery(), "\n\n", b.anyNote().Body), 0o600))
		return []string{file}
	})
	b.step("import json", fewRuns, "Imported 1", func(i int) []string {
		file := b.scratch("export.json")
		b.fail(os.WriteFile(file, fmt.Appendf(nil, `[{"id": %q, "title": "Imported %d"}]`, vault.NewID(), i), 0o600))
		return []string{file}
	})
	b.step("commit", fewRuns, "", func(i int) []string {
		b.draft(fmt.Sprint("commit", i), false)
		return nil
	})
	b.step("import git-log", fewRuns, "Imported 1", func(i int) []string {
		b.exec(nil, "", "sh", "-c", `echo "// $1" >> "$2" && git commit -qm "Fix the total, $1" -m "It was wrong because $3" -- "$2"`,
			"sh", fmt.Sprint("case ", i), b.Files[i], b.anyNote().Description)
		return []string{"HEAD~1..HEAD"}
	})
	b.step("init", fewRuns, "", func(int) []string {
		b.memvault("", "uninstall")
		return []string{"--agent", "claude"}
	})
	b.measure("`uninstall`", min(fewRuns, b.runs), func(int) sample {
		defer b.memvault("", "init", "--agent", "claude")
		return b.memvault("", "uninstall")
	})
	b.step("distill", fewRuns, "", noArgs)
}

// team comes last, since a key and other projects change what the rest would do.
func (b *bench) team() {
	b.step("key show", fewRuns, "age1", noArgs)
	b.step("key add", fewRuns, "", noArgs)
	b.step("key list", fewRuns, "age1", noArgs)
	b.step("reencrypt", fewRuns, "Encrypted", func(int) []string { return []string{b.lastNote()} })
	b.step("project add", fewRuns, "other", func(i int) []string {
		dir := b.scratch(fmt.Sprint("other", i))
		b.fail(os.MkdirAll(filepath.Join(dir, ".memory"), 0o700))
		return []string{dir, "--name", fmt.Sprint("other", i)}
	})
	b.step("project remove", fewRuns, "", func(i int) []string { return []string{fmt.Sprint("other", i)} })
}

// lastNote returns the id of a note that no later step will ask for. It is no
// decision, which an agent may not remove.
func (b *bench) lastNote() string {
	last := b.Notes[len(b.Notes)-1]
	b.Notes = b.Notes[:len(b.Notes)-1]
	if last.Type == vault.Decision {
		return b.lastNote()
	}
	return last.ID
}

// draft writes a new note, as an editor would.
func (b *bench) draft(origin string, inbox bool) *vault.Note {
	n := *b.anyNote()
	n.ID, n.Supersedes = vault.DeriveID(origin), nil
	n.Name = vault.FileName(&n, inbox)
	b.fail((&vault.Vault{Dir: filepath.Join(b.Dir, ".memory")}).Write(vault.File{Name: n.Name, Data: n.Render()}))
	return &n
}

// weighed runs a command that reads every note, and also takes its peak memory.
// What the system tells us at its exit would include ours from before the exec.
func (b *bench) weighed(want string, args ...string) sample {
	file := b.scratch("peak")
	// Status 3, for problems found, is an answer too.
	script := `/usr/bin/time -q -f %M -o "$0" memvault "$@" >"$0.out" || [ $? = 3 ] && head -c 1000 "$0.out"`
	s := b.exec(nil, want, append([]string{"sh", "-c", script, file}, args...)...)
	text, err := os.ReadFile(file)
	b.fail(err)
	kib, _ := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	s.peakMiB = kib / 1024
	return s
}

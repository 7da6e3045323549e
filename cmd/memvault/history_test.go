package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/extract/writertest"
)

// A history is a clone in which notes are written and git does all that it can to them.
type history struct {
	*rand.Rand
	t     *testing.T
	home  string
	env   []string
	trees []string
	// dir is the work tree that the next step is taken in.
	dir string
	// kept and removed have a word for each note, which no other text has.
	kept, removed []string
	steps         []string
	names         int
}

func TestRandomHistoriesLoseAndLeakNothing(t *testing.T) {
	model := writertest.Start(writertest.Literal)
	t.Cleanup(model.Close)
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, seed, model)
			steps := []func(){
				h.capture, h.capture, h.add, h.add, h.commit, h.commit, h.remove, h.prune,
				h.branch, h.stash, h.reset, h.bisect, h.rebase, h.worktree, h.merge, h.clean,
			}
			for range 40 {
				h.dir = h.trees[h.IntN(len(h.trees))]
				steps[h.IntN(len(steps))]()
				if h.IntN(4) == 0 {
					h.checkTrust()
				}
			}
			h.checkRemoved()
			h.checkKept()
		})
	}
}

func newHistory(t *testing.T, seed uint64, model *writertest.Model) *history {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	h := &history{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, home: home, dir: home}
	h.env = append(os.Environ(), "MEMVAULT_NO_BACKGROUND=1", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(home, ".gitconfig"))
	setHome(func(name, value string) { h.env = append(h.env, name+"="+value) }, home)
	for name, value := range model.Env() {
		h.env = append(h.env, name+"="+value)
	}
	h.write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[uploadpack]\nallowFilter = true\n[gc]\nauto = 0\n")
	h.must("git", "init", "-q", "-b", "main", "first")
	h.dir = filepath.Join(home, "first")
	h.must("memvault", "init", "--agent", "none")
	for range 3 {
		h.write(h.name()+".go", "package shop\n")
		h.must("git", "add", "-A")
		h.must("git", "commit", "-qm", "Start")
	}
	h.dir = home
	h.must("git", "clone", "-q", "--bare", "first", "origin.git")
	filter := []string{"--no-filter", "--filter=blob:none", "--filter=tree:0"}[seed%3]
	h.must("git", "clone", "-q", filter, "file://"+filepath.ToSlash(filepath.Join(home, "origin.git")), "shop")
	h.trees = []string{filepath.Join(home, "shop")}
	return h
}

func (h *history) name() string {
	h.names++
	return fmt.Sprintf("word%dx", h.names)
}

func (h *history) write(name, text string) {
	if err := os.WriteFile(filepath.Join(h.dir, name), []byte(text), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

// try runs a command that may refuse, as git does when it would lose changes.
func (h *history) try(input, program string, args ...string) (string, error) {
	h.steps = append(h.steps, filepath.Base(h.dir)+": "+program+" "+strings.Join(args, " "))
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = h.dir, h.env, strings.NewReader(input)
	out, err := cmd.Output()
	return string(out), err
}

func (h *history) git(args ...string) bool {
	_, err := h.try("", "git", args...)
	return err == nil
}

func (h *history) must(program string, args ...string) string {
	out, err := h.try("", program, args...)
	if err != nil {
		h.failf("%v", err)
	}
	return out
}

func (h *history) failf(format string, args ...any) {
	h.t.Fatalf("%s\nafter\n%s", fmt.Sprintf(format, args...), strings.Join(h.steps, "\n"))
}

type listedNote struct{ ID, Type, Title, Path, Trust string }

func (h *history) list(args ...string) (notes []listedNote) {
	if err := json.Unmarshal([]byte(h.must("memvault", append(args, "--json")...)), &notes); err != nil {
		h.failf("%v", err)
	}
	return notes
}

func (h *history) capture() {
	word, file := h.name(), h.name()+".go"
	h.write(file, "package shop\n\nconst limit = 10\n")
	for _, event := range []string{
		`"UserPromptSubmit", "prompt": "Please fix the limit."`,
		`"PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "` + file + `", "new_string": "const limit = 10"}`,
		`"PostToolUse", "tool_name": "Bash", "tool_input": {"command": "git commit -m '` + word + `'"}`,
		`"Stop", "last_assistant_message": "The limit of ` + word + ` was too low."`,
	} {
		if _, err := h.try(`{"session_id": "`+file+`", "hook_event_name": `+event+`}`, "memvault", "hook", "claude"); err != nil {
			h.failf("%v", err)
		}
	}
	h.must("memvault", "distill")
	h.kept = append(h.kept, word)
}

func (h *history) add() {
	word := h.name()
	h.must("memvault", "note", "add", word, "--type", []string{"decision", "discovery"}[h.IntN(2)], fmt.Sprint("--inbox=", h.IntN(3) == 0))
	h.kept = append(h.kept, word)
}

func (h *history) commit() { h.must("memvault", "commit") }
func (h *history) prune() {
	h.must("memvault", "prune", "--yes", "--older-than", []string{"1y", "2100-01-01"}[h.IntN(2)])
}
func (h *history) clean() { h.git("clean", "-fdxq") }
func (h *history) stash() { _ = h.IntN(2) == 0 && h.git("stash", "pop") || h.git("stash", "-u") }

// remove takes a note that git has never had, since its text is then nowhere else.
func (h *history) remove() {
	for i, word := range h.kept {
		if h.IntN(2) == 0 || h.must("git", "log", "--all", "--reflog", "-m", "--format=%h", "-S"+word) != "" {
			continue
		}
		for _, n := range h.list("export") {
			if n.Title == word {
				h.must("memvault", "note", "remove", n.ID)
				h.removed = append(h.removed, word)
				h.kept = append(h.kept[:i], h.kept[i+1:]...)
				return
			}
		}
	}
}

func (h *history) branch() {
	if h.IntN(2) == 0 || !h.git("switch", "-q", "main") {
		h.git("switch", "-qc", h.name(), "origin/main")
	}
}

func (h *history) reset() {
	if h.must("git", "rev-list", "origin/main..HEAD") != "" {
		h.git("reset", "-q", "--hard", "HEAD~1")
	}
}

func (h *history) bisect() {
	if h.git("bisect", "start", "HEAD", "HEAD~2") {
		h.add()
		h.commit()
	}
	h.git("bisect", "reset")
}

func (h *history) rebase() {
	if !h.git("rebase", "-q", "origin/main") {
		h.git("rebase", "--abort")
	}
}

func (h *history) merge() { h.git("push", "-q", "origin", "HEAD:refs/heads/main") }

func (h *history) worktree() {
	if last := len(h.trees) - 1; last > 0 && h.IntN(2) == 0 {
		h.dir = h.trees[0]
		h.must("git", "worktree", "remove", "--force", h.trees[last])
		h.trees = h.trees[:last]
		return
	}
	tree := filepath.Join(h.home, h.name())
	h.must("git", "worktree", "add", "-q", tree, "origin/main", "-b", filepath.Base(tree))
	h.trees = append(h.trees, tree)
}

func (h *history) checkTrust() {
	for _, n := range h.list("search", "--limit", "1000") {
		if n.Trust == "merged" && !h.git("cat-file", "-e", "origin/main:"+n.Path) {
			h.failf("%s is shown as merged", n.Path)
		}
	}
}

func (h *history) checkRemoved() {
	_ = filepath.WalkDir(h.home, func(path string, entry fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		for _, word := range h.removed {
			if strings.Contains(entry.Name()+string(data), word) {
				h.failf("%s holds the removed %s", path, word)
			}
		}
		return nil
	})
}

// checkKept looks for each note in the work trees after a restore, and on branches and stashes.
func (h *history) checkKept() {
	found := map[string]bool{}
	for _, h.dir = range h.trees {
		h.must("memvault", "restore") // the lost,
		h.must("memvault", "restore") // and then the pruned
		for _, n := range h.list("export") {
			found[n.Title] = true
		}
	}
	stashes := strings.Fields(h.must("git", "stash", "list", "--format=%H"))
	for _, word := range h.kept {
		if !found[word] && h.must("git", append([]string{"log", "--all", "-m", "--format=%h", "-Stitle: " + word}, stashes...)...) == "" {
			h.failf("%s is lost", word)
		}
	}
}

// Command history times why, review and the hooks in a repository with a long
// history, beside the git commands and the search that their budgets name.
//
//	go run ./bench/history
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/bench/internal/must"
)

func main() {
	dir := flag.String("dir", "", "keep the repository in this folder, and use it again if it is there")
	size := shape{}
	flag.IntVar(&size.files, "files", 20_000, "source files")
	flag.IntVar(&size.commits, "commits", 5_000, "commits")
	flag.IntVar(&size.notes, "notes", 10_000, "notes")
	runs := flag.Int("runs", 21, "runs of each command")
	flag.Parse()
	if *dir == "" {
		*dir = must.Get(os.MkdirTemp("", "history"))
		defer func() { _ = os.RemoveAll(*dir) }()
	}
	b := bench{home: must.Get(filepath.Abs(*dir))}
	b.repo, b.program = filepath.Join(b.home, "repo"), filepath.Join(b.home, "memvault")
	if out, err := exec.Command("go", "build", "-o", b.program, "memvault/cmd/memvault").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	if _, err := os.Stat(b.repo); err != nil {
		b.build(size)
	}
	b.run("", b.program, "reindex")

	// Each run asks about another file, so no answer of git's is cached yet.
	edited := strings.Fields(b.run("", "git", "diff", "--name-only", "--diff-filter=M", "main~1000", "main", "--", "src"))
	file := func(i int) string { return edited[i*len(edited) / *runs] }
	hook := func(i int, fields string) {
		b.run(fmt.Sprintf(`{"session_id": "%d-%d", "cwd": %q, %s}`, os.Getpid(), i, b.repo, fields), b.program, "hook", "claude")
	}
	steps := []*step{
		{name: "search --keyword", run: func(int) { b.run("", b.program, "search", "--keyword", "buffer is full") }},
		{name: "git blame FILE", run: func(i int) { b.run("", "git", "blame", "--", file(i)) }},
		{name: "git blame -L 20,20 FILE", run: func(i int) { b.run("", "git", "blame", "-L20,20", "--", file(i)) }},
		{name: "why FILE:20", run: func(i int) { b.run("", b.program, "why", file(i)+":20") }},
		{name: "git diff main...topic", run: func(int) { b.run("", "git", "diff", "main...topic") }},
		{name: "review main..topic", run: func(int) { b.run("", b.program, "review", "main..topic") }},
		{name: "session start hook", run: func(i int) { hook(i, `"hook_event_name": "SessionStart", "source": "startup"`) }},
		{name: "prompt hook", run: func(i int) {
			hook(i, `"hook_event_name": "UserPromptSubmit", "prompt": "why does the reader return an error when the buffer is full"`)
		}},
		{name: "file hook", run: func(i int) {
			hook(i, fmt.Sprintf(`"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": %q}`, file(i)))
		}},
	}
	for i := range *runs {
		for _, s := range steps {
			s.time(i, &b)
		}
		if i == 0 {
			b.run("", b.program, "distill", "--background") // as the end of a first turn would
		}
	}
	fmt.Printf("%-26s %10s %10s %10s\n", "", "first, ms", "wall, ms", "CPU, ms")
	for _, s := range steps {
		fmt.Printf("%-26s %10.1f %10.1f %10.1f\n", s.name, s.wall[0], median(s.wall), median(s.cpu))
	}
	search := median(steps[0].wall)
	fmt.Printf("\nwhy:    %.1f ms; budget, blame + 2 searches: %.1f ms\n", median(steps[3].wall), median(steps[1].wall)+2*search)
	fmt.Printf("review: %.1f ms; budget, diff + 10 searches: %.1f ms\n", median(steps[5].wall), median(steps[4].wall)+10*search)
}

type bench struct {
	home, repo, program string
	// cpu is what the last command used, with its children.
	cpu time.Duration
}

// run runs a command in the repository, with a home folder of its own.
func (b *bench) run(stdin, program string, args ...string) string {
	var stderr bytes.Buffer
	cmd := b.command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 3 { // review has findings
		log.Panicf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	b.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return string(out)
}

func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = b.repo, []string{"HOME=" + b.home, "PATH=" + os.Getenv("PATH"), "MEMVAULT_NO_BACKGROUND=1"}
	return cmd
}

type step struct {
	name      string
	run       func(i int)
	wall, cpu []float64 // in milliseconds
}

func (s *step) time(i int, b *bench) {
	start := time.Now()
	s.run(i)
	s.wall, s.cpu = append(s.wall, 1000*time.Since(start).Seconds()), append(s.cpu, 1000*b.cpu.Seconds())
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

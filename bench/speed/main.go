//go:build linux

// Command speed times memvault beside claude-mem and SQLite FTS5 in one run,
// and prints Markdown tables. Run it from the top of the repository:
//
//	go run ./bench/speed -notes 100,10000 -only budgets
//	go run ./bench/speed -notes 100,10000,100000
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"memvault/bench/corpus"
)

// budgetSize is the number of notes at which the budgets are set.
const budgetSize = 10_000

type options struct {
	sizes, binary, model, keep, only, data string
	runs                                   int
	seed                                   uint64
	peer                                   bool
}

func main() {
	var o options
	flag.StringVar(&o.sizes, "notes", strconv.Itoa(budgetSize), "sizes of vault, with commas")
	flag.StringVar(&o.binary, "binary", "", "the memvault to time (default: build it as go install would)")
	flag.StringVar(&o.model, "model", "", "also time search by meaning, with what `memvault model pull` takes, or \"default\"")
	flag.StringVar(&o.keep, "keep", "", "work in this new folder, and leave it there")
	flag.StringVar(&o.only, "only", "", "time only the budgets, and these groups: hooks, agents, cli, mcp, viewer, long, "+
		"history, import, guard, sources, team; \"budgets\" adds none")
	flag.StringVar(&o.data, "data", "", "also measure search quality, on the labelled sets in this folder (see bench/README.md)")
	flag.IntVar(&o.runs, "runs", 21, "samples a step")
	flag.Uint64Var(&o.seed, "seed", 1, "chooses the text")
	flag.BoolVar(&o.peer, "peer", true, "also run claude-mem, which needs Node.js, npm and user namespaces")
	flag.Parse()
	log.SetFlags(0)
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) (err error) {
	work := o.keep
	if work == "" {
		if work, err = os.MkdirTemp("", "memvault-speed"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	}
	if err := install(o.binary, filepath.Join(work, "bin")); err != nil {
		return err
	}
	var peer peerFigures
	if o.peer {
		log.Print("timing claude-mem")
		if peer, err = timePeer(min(o.runs, 11)); err != nil {
			return err
		}
	}
	prose, err := corpus.ReadProse()
	if err != nil {
		return err
	}
	var (
		results []*result
		failed  error
	)
	for size := range strings.SplitSeq(o.sizes, ",") {
		count, err := strconv.Atoi(size)
		if err != nil || count < 100 {
			return fmt.Errorf("-notes: %q is not a number from 100 up", size)
		}
		log.Printf("timing memvault with %d notes", count)
		b, err := newBench(work, prose, count, o)
		if err == nil {
			err = b.run()
		}
		if b != nil {
			results = append(results, b.result)
		}
		if err != nil {
			failed = errors.Join(failed, err)
		}
	}
	var scores []searchScore
	if o.data != "" {
		log.Print("measuring search quality")
		scores, err = measureQuality(o.data, o.model)
	}
	printReport(results, peer, scores)
	return errors.Join(failed, err)
}

// install puts memvault, and an empty Go program to compare it with, in dir.
// That is the whole PATH, so that no agent of the user's is asked to write notes.
func install(binary, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range []string{"git", "bash", "sh", "head"} {
		program, err := exec.LookPath(name)
		if err != nil {
			return err
		}
		if err := os.Symlink(program, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	empty := filepath.Join(dir, "empty.go")
	if err := os.WriteFile(empty, []byte("package main\n\nfunc main() {}\n"), 0o644); err != nil {
		return err
	}
	commands := [][]string{
		{"go", "build", "-o", filepath.Join(dir, "empty"), empty},
		{"go", "build", "-o", filepath.Join(dir, "memvault"), "./cmd/memvault"},
	}
	if binary != "" {
		commands[1] = []string{"cp", binary, filepath.Join(dir, "memvault")}
	}
	for _, command := range commands {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", strings.Join(command, " "), err, output)
		}
	}
	return nil
}

// Writer plays transcripts through the hooks, turn by turn, and prints how often
// the model is asked and what that costs beside the sessions themselves.
//
//	go run ./bench/writer [-answers DIR] TRANSCRIPTS...
//
// By default a stand-in answers, and each answer counts as a usual one. With
// -answers, each request is written to DIR/NAME.N.request and its answer awaited
// in DIR/NAME.N.answer, so that any model can be tried. Each session's notes are
// then left in DIR/NAME.notes.json.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"memvault/bench/internal/must"
)

func main() {
	log.SetFlags(0)
	answers := flag.String("answers", "", "the `folder` in which requests are left and answers awaited")
	flag.Parse()
	files := transcriptsIn(flag.Args())
	if len(files) == 0 {
		log.Fatal("name transcripts (*.jsonl), or folders of them")
	}

	dir := must.Get(filepath.EvalSymlinks(must.Get(os.MkdirTemp("", "memvault-writer-"))))
	defer func() { _ = os.RemoveAll(dir) }()
	program := filepath.Join(dir, "memvault.exe")
	build := exec.Command("go", "build", "-o", program, "memvault/cmd/memvault")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	must.Do(build.Run())

	// Whoever answers may take the requests in any order, so all sessions run at once.
	running := make(chan struct{}, 4)
	if *answers != "" {
		running = make(chan struct{}, len(files))
	}
	sessions := make([]*session, len(files))
	var all sync.WaitGroup
	for i, file := range files {
		sessions[i] = &session{file: file, program: program, home: filepath.Join(dir, fmt.Sprint(i)), answers: *answers}
		all.Go(func() {
			running <- struct{}{}
			defer func() { <-running }()
			sessions[i].play()
		})
	}
	all.Wait()
	report(sessions)
}

func transcriptsIn(paths []string) []string {
	var files []string
	for _, path := range paths {
		must.Do(filepath.WalkDir(path, func(file string, _ fs.DirEntry, err error) error {
			if filepath.Ext(file) == ".jsonl" {
				files = append(files, file)
			}
			return err
		}))
	}
	return files
}

func report(sessions []*session) {
	calls := 0
	var shares, costs []float64
	fmt.Printf("%-32s %5s %5s %9s %11s %6s\n", "session", "turns", "calls", "writer", "session", "share")
	for _, s := range sessions {
		share := "-"
		if s.ownCost > 0 {
			shares = append(shares, 100*s.cost/s.ownCost)
			share = fmt.Sprintf("%.1f%%", shares[len(shares)-1])
		}
		calls += s.calls
		costs = append(costs, s.cost)
		fmt.Printf("%-32.32s %5d %5d %9.0f %11.0f %6s\n", s.name(), s.turns, s.calls, s.cost, s.ownCost, share)
	}
	fmt.Printf("\n%.2f calls a session on average (budget 3), at a median cost of %.0f\n", float64(calls)/float64(len(sessions)), median(costs))
	if len(shares) > 0 {
		fmt.Printf("a median %.1f%% of the session's cost (budget 4%%), of the %d that record theirs\n", median(shares), len(shares))
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

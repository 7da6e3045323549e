//go:build unix

// Simulate runs eight agents, an editor and git checkouts on one repository at
// once, while processes are killed, writes are cut short and state files are
// damaged. It fails if an acknowledged turn, note or edit is lost or doubled, or
// if search disagrees with a rebuilt index.
//
//	go run ./bench/simulate [-seed N] [-seeds N] [-kills N]
//
// A seed fixes each actor's choices, but not how the actors interleave.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	first := flag.Uint64("seed", 1, "the first seed")
	seeds := flag.Uint64("seeds", 20, "how many seeds to run")
	kills := flag.Int64("kills", 50, "how many processes to kill for each seed")
	flag.Parse()

	dir, err := os.MkdirTemp("", "memvault-simulate-")
	if err != nil {
		log.Fatal(err)
	}
	program := filepath.Join(dir, "memvault")
	build := exec.Command("go", "build", "-o", program, "memvault/cmd/memvault")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	for seed := *first; seed < *first+*seeds; seed++ {
		w := &world{program: program, base: filepath.Join(dir, fmt.Sprint(seed)), seed: seed, wantKills: *kills}
		if err := w.simulate(); err != nil {
			log.Fatalf("seed %d, kept in %s:\n%v", seed, w.base, err)
		}
		fmt.Printf("seed %d: %d promises kept through %d kills, %d full disks, %d damaged files and %d checkouts\n",
			seed, len(w.promised), w.kills.Load(), w.fullDisks.Load(), w.damaged.Load(), w.checkouts.Load())
	}
	if err := os.RemoveAll(dir); err != nil {
		log.Fatal(err)
	}
}

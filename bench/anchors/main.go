// Command anchors follows random anchors through a real history, and compares
// the state that each ends in with what `git blame --reverse` says.
//
//	go run ./bench/anchors -repo .
//	go run ./bench/anchors -module github.com/gin-gonic/gin
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"memvault/bench/internal/history"
	"memvault/bench/internal/must"
	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/vault"
)

var states = []string{vault.CodeCurrent, vault.CodeChanged, vault.CodeGone}

func main() {
	dir := flag.String("repo", ".", "a repository with nothing uncommitted")
	module := flag.String("module", "", "rebuild the history from this Go module's releases, into -repo if that is given and missing")
	count := flag.Int("n", 200, "how many anchors to follow")
	seed := flag.Uint64("seed", 1, "seed of the random choices")
	verbose := flag.Bool("v", false, "print each disagreement")
	flag.Parse()
	if *module != "" {
		if *dir == "." {
			*dir = must.Get(os.MkdirTemp("", "anchors"))
			defer func() { _ = os.RemoveAll(*dir) }()
		}
		history.Rebuild(*module, *dir)
	}
	r := must.Get(repo.Find(*dir))
	commits := strings.Fields(git(r.Root, "rev-list", "--first-parent", "HEAD"))
	random := rand.New(rand.NewPCG(*seed, 0))

	got := map[[2]string]int{}
	right, rightByBlameAlone, wronglyCurrent := 0, 0, 0
	for range *count {
		s := pick(r.Root, commits[1:], random)
		resolver := gitstate.New(context.Background(), gitstate.Options{Root: r.Root, Repo: r})
		place := resolver.Locator.LocateAll(&vault.Note{Anchors: []string{s.anchor.String()}})[0]
		resolver.Close()
		byBlame, want := judge(r.Root, commits[0], s)
		got[[2]string{want, place.State}]++
		if place.State == byBlame {
			rightByBlameAlone++
		}
		if place.State == want {
			right++
		} else if *verbose {
			fmt.Printf("%.10s %s:%d-%d: git says %s, memvault %s at %s\n",
				s.commit, s.anchor.Path, s.anchor.First, s.anchor.Last, want, place.State, place)
		}
		if place.State == vault.CodeCurrent && !sameText(r.Root, s, place) {
			wronglyCurrent++
		}
	}

	fmt.Printf("%d commits, %d anchors\n\n%-14s %8s %8s %8s\n", len(commits), *count, `git \ memvault`, states[0], states[1], states[2])
	for _, want := range states {
		fmt.Printf("%-14s %8d %8d %8d\n",
			want, got[[2]string{want, states[0]}], got[[2]string{want, states[1]}], got[[2]string{want, states[2]}])
	}
	percent := func(n int) float64 { return 100 * float64(n) / float64(*count) }
	fmt.Printf("\nsame state as git: %.1f%% (%.1f%% if lines rewritten in place count as gone)\n",
		percent(right), percent(rightByBlameAlone))
	fmt.Printf("called current although the text differs: %d\n", wronglyCurrent)
	moves(r.Root, *count, random)
}

// A sample is an anchor made in an old commit.
type sample struct {
	commit string
	anchor anchor.Anchor
	lines  []string // of the whole file
}

// pick anchors 1 to 20 lines of a random source file in a random commit.
func pick(dir string, commits []string, random *rand.Rand) sample {
	for {
		s := sample{commit: commits[random.IntN(len(commits))]}
		paths := slices.DeleteFunc(strings.Split(git(dir, "ls-tree", "-rz", "--name-only", s.commit), "\x00"), func(path string) bool {
			return !strings.HasSuffix(path, ".go")
		})
		if len(paths) == 0 {
			continue
		}
		path := paths[random.IntN(len(paths))]
		text := git(dir, "show", s.commit+":"+path)
		s.lines = strings.Split(text, "\n")
		first := 1 + random.IntN(len(s.lines))
		var err error
		s.anchor, err = anchor.New(path, []byte(text), first, first+random.IntN(20))
		if err == nil {
			return s
		}
	}
}

var git = history.Git

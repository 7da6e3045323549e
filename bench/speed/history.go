//go:build linux

package main

import (
	"os/exec"
	"strings"

	"memvault/bench/corpus"
)

func (b *bench) history() {
	shop := b.Dir
	defer func() { b.Dir = shop }()
	b.Dir = b.scratch("history")
	b.fail(corpus.WriteHistory(b.Dir, b.prose, b.size))
	b.memvault("", "reindex")
	b.memvault("", "distill", "--background") // as the end of a first turn would

	// Each run asks about another file, so no answer of git's is cached yet.
	listing, err := exec.Command("git", "-C", b.Dir, "diff", "--name-only", "--diff-filter=M", "main~1000", "main", "--", "src").Output()
	b.fail(err)
	edited := strings.Fields(string(listing))
	file := func(i int) string { return edited[i*len(edited)/(b.runs+1)] }
	b.measure("Long history: a search that meets moved code", b.runs, func(int) sample {
		return b.memvault("20", "search", "--keyword", "--", b.anyQuery())
	})
	b.measure("Long history: `git blame FILE`", b.runs, func(i int) sample { return b.exec(nil, "dev", "git", "blame", "--", file(i)) })
	b.measure("Long history: `why FILE:LINE`", b.runs, func(i int) sample { return b.memvault("", "why", file(i)+":20") })
	b.measure("Long history: `git diff` of 50 files", b.runs, func(int) sample { return b.exec(nil, "diff", "git", "diff", "main...topic") })
	b.measure("Long history: `review` of 50 files", b.runs, func(int) sample { return b.weighed("", "review", "main..topic") })
	b.measure("Long history: session start", b.runs, func(i int) sample { return b.start("history-start", i) })
}

//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The steps that have a budget.
const (
	stepAfterCommand = "Hook: after a command"
	stepAfterEdit    = "Hook: after an edit"
	stepTurnEnd      = "Hook: turn end"
	stepStart        = "Hook: session start"
	stepPrompt       = "Hook: prompt, with recall"
	stepFile         = "Hook: a file's first read, with recall"
	stepError        = "Hook: a failed command, with recall"
	stepKeyword      = "`search --keyword`"
	stepMCPCommon    = "MCP `search`, a common word"
	stepMCPRare      = "MCP `search`, a rare word"
	stepViewerCommon = "Viewer: search, a common word"
	stepViewerRare   = "Viewer: search, a rare word"
	stepReindex      = "`reindex`, keywords"
	stepFTS5         = "SQLite FTS5 indexing the same notes"
	// withModel ends the name of a recall step that has the embedding model.
	withModel = " and a model"
)

func (b *bench) run() error {
	b.measure("An empty Go program", b.runs, func(int) sample { return b.exec(nil, "", "empty") })
	b.measure("`version`", b.runs, func(int) sample { return b.memvault("memvault", "version") })
	b.memvault("", "init", "--agent", "claude")
	b.budgeted()
	for _, group := range []struct {
		name string
		time func()
		// anySize is false for what is slow, and says no more at another size.
		anySize bool
	}{
		{"hooks", b.freshClone, true}, {"agents", b.agents, false}, {"cli", b.commands, true}, {"mcp", b.mcp, true},
		{"viewer", b.viewer, true}, {"long", b.longSession, false}, {"history", b.history, false}, {"import", b.imports, false},
		{"guard", b.guard, true}, {"sources", b.sources, true},
	} {
		if strings.Contains(b.only, group.name) || b.only == "" && (group.anySize || b.size == budgetSize) {
			group.time()
		}
	}
	if b.model != "" && b.size <= budgetSize {
		b.meaning()
	}
	if b.only == "" || strings.Contains(b.only, "team") {
		b.team()
	}
	return b.err
}

// budgeted times the steps that have a budget, but for those that need a model.
func (b *bench) budgeted() {
	b.indexing()
	b.memvault("", "distill", "--background") // as the end of a first turn would
	b.hooks()
	b.measure(stepKeyword, b.runs, func(int) sample {
		floor := b.exec(nil, "", "empty")
		s := b.memvault("20", "search", "--keyword", "--", b.anyQuery())
		s.floor = floor.wall
		return s
	})
	b.warmSearches()
}

func (b *bench) memvault(want string, args ...string) sample {
	return b.exec(nil, want, append([]string{"memvault"}, args...)...)
}

// slowRuns is the number of samples for a step that reads every note.
func (b *bench) slowRuns() int {
	return min(b.runs, max(50_000/b.size, 3))
}

func (b *bench) indexing() {
	// They take turns, so that both meet the machine in the same state.
	var theirs []sample
	b.measure(stepReindex, b.slowRuns(), func(int) sample {
		theirs = append(theirs, b.fts5())
		return b.weighed(fmt.Sprint(b.size), "reindex")
	})
	b.record(stepFTS5, theirs[min(len(theirs), 1):]...)
}

func (b *bench) meaning() {
	pull := b.command("memvault", "model", "pull")
	if b.model != "default" {
		pull.Args = append(pull.Args, b.model)
	}
	// It needs the hub's variables, and must leave the embedding to reindex.
	pull.Env = slices.Concat(os.Environ(), b.env, []string{"MEMVAULT_NO_BACKGROUND=1"})
	if output, err := pull.CombinedOutput(); err != nil {
		b.fail(fmt.Errorf("model pull: %w: %s", err, output))
	}
	b.record("`reindex`, with new vectors", b.memvault("", "reindex"))
	b.measure("`search`, with meaning", b.runs, func(int) sample { return b.memvault("20", "search", "--", b.anyQuery()) })
	b.measure("MCP start to first result, with meaning", b.runs, func(int) sample { return b.firstResult() })
	b.recall(withModel)
}

func (b *bench) scratch(name string) string {
	return filepath.Join(b.work, fmt.Sprint(b.size, "-", name))
}

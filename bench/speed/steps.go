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
	stepAfterTool  = "Hook: after a tool"
	stepTurnEnd    = "Hook: turn end"
	stepDistiller  = "Detached distiller, a turn"
	stepPrompt     = "Hook: prompt, with recall"
	stepStart      = "Hook: session start"
	stepKeyword    = "`search --keyword`"
	stepMeaning    = "`search`, with meaning"
	stepFirstMCP   = "MCP start to first keyword result"
	stepMCPMeaning = "MCP start to first result, with meaning"
	stepReindex    = "`reindex`, keywords"
	stepFTS5       = "SQLite FTS5 indexing the same notes"
	stepEmbed      = "`reindex`, with new vectors"
	stepSession    = "MCP `search`"
)

func (b *bench) run() error {
	b.measure("An empty Go program", b.runs, func(int) sample { return b.exec(nil, "", "empty") })
	b.measure("`version`", b.runs, func(int) sample { return b.memvault("memvault", "version") })
	b.memvault("", "init", "--agent", "claude")
	b.indexing()
	for _, group := range []struct {
		name string
		time func()
		// anySize is false for what is slow, and says no more at another size.
		anySize bool
	}{
		{"hooks", b.hooks, true}, {"agents", b.agents, false}, {"cli", b.commands, true}, {"mcp", b.mcp, true},
		{"viewer", b.viewer, true}, {"long", b.longSession, false}, {"import", b.imports, false},
	} {
		if strings.Contains(b.only, group.name) || b.only == "" && (group.anySize || b.size == budgetSize) {
			group.time()
		}
	}
	if b.model != "" && b.size <= budgetSize {
		b.meaning()
	}
	return b.err
}

func (b *bench) memvault(want string, args ...string) sample {
	return b.exec(nil, want, append([]string{"memvault"}, args...)...)
}

// slowRuns is the number of samples for a step that reads every note.
func (b *bench) slowRuns() int {
	return min(b.runs, max(30_000/b.size, 1))
}

func (b *bench) indexing() {
	b.measure(stepFTS5, b.slowRuns(), func(int) sample { return b.fts5() })
	b.measure(stepReindex, b.slowRuns(), func(int) sample { return b.memvault(fmt.Sprint(b.size), "reindex") })
}

func (b *bench) commands() {
	quick := func(name, want string, args func() []string) {
		b.measure(name, b.runs, func(int) sample { return b.memvault(want, args()...) })
	}
	fixed := func(args ...string) func() []string { return func() []string { return args } }
	quick(stepKeyword, "20", func() []string { return []string{"search", "--keyword", "--", b.anyQuery()} })
	quick("`show`", "20", func() []string { return []string{"show", b.anyNote().ID} })
	quick("`timeline`", "20", func() []string { return []string{"timeline", b.anyNote().ID} })
	quick("`why`", "20", func() []string { return []string{"why", b.anyNote().Files[0] + ":10"} })
	quick("`context`", "memvault-context", fixed("context"))
	quick("`stats`", "notes", fixed("stats"))
	quick("`status`", "", fixed("status"))
	quick("`config`", "recall.mode", fixed("config"))
	quick("`code outline`", "", func() []string { return []string{"code", "outline", b.anyNote().Files[0]} })
	quick("`note add`", "", func() []string { return []string{"note", "add", "--", b.anyQuery()} })
	b.measure("`note edit`", b.runs, func(i int) sample {
		return b.memvault("", "note", "edit", b.anyNote().ID, "--tag", fmt.Sprint("t", i))
	})
	b.measure("`note remove`", min(b.runs, 5), func(int) sample {
		last := b.Notes[len(b.Notes)-1]
		b.Notes = b.Notes[:len(b.Notes)-1]
		return b.memvault("Removed", "note", "remove", last.ID)
	})
	b.exec(nil, "", "sh", "-c", "git checkout -qb work && git add -A && git commit -qm Work")
	for _, args := range [][]string{
		{"review"}, {"doctor"}, {"check"}, {"export"}, {"reflect"}, {"prune", "--dry-run"}, {"search", "--at", "main", "cache"},
	} {
		b.measure("`"+strings.Join(args[:min(len(args), 2)], " ")+"`", b.slowRuns(), func(int) sample {
			// Status 3, for problems found, is an answer too.
			return b.exec(nil, "", append([]string{"sh", "-c", `memvault "$@" >/dev/null || [ $? = 3 ]`, "sh"}, args...)...)
		})
	}
	b.exec(nil, "", "git", "checkout", "-q", "main")
	b.exec(nil, "", "git", "merge", "-q", "work")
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
	b.record(stepEmbed, b.memvault("", "reindex"))
	b.measure(stepMeaning, b.runs, func(int) sample { return b.memvault("20", "search", "--", b.anyQuery()) })
	b.measure(stepMCPMeaning, b.runs, func(int) sample { return b.firstResult() })
	b.measure(stepPrompt+" and a model", b.runs, func(i int) sample { return b.prompt(fmt.Sprint("meaning-", i)) })
}

func (b *bench) scratch(name string) string {
	return filepath.Join(b.work, fmt.Sprint(b.size, "-", name))
}

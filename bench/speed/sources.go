//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"memvault/bench/corpus"
)

// sources times reading beside a folder of documents, with ten sections each,
// that is a tenth of the vault's size.
func (b *bench) sources() {
	const sections = 10
	folder := filepath.Join(b.Dir, "design")
	b.fail(os.Mkdir(folder, 0o755))
	for i := range b.size / sections / 10 {
		text := "# " + b.anyQuery() + "\n"
		for range sections {
			passage := b.prose.Passage(b.random, 11)
			text += "\n## " + corpus.Phrase(passage[0], 6) + "\n\n" + strings.Join(passage[1:], " ") + "\n"
		}
		b.fail(os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".md")), []byte(text), 0o644))
	}
	b.memvault("", "config", "set", "sources", "design")
	b.exec(nil, "", "sh", "-c", "git add design .memory/config.yaml && git commit -qm Documents")
	b.record("Sources: the first search", b.memvault("design/", "search", "--keyword", "--json", "--type", "document"))
	b.memvault("", "distill", "--background")
	b.measure("Sources: `search --keyword`", b.runs, func(int) sample { return b.memvault("20", "search", "--keyword", "--", b.anyQuery()) })
	b.measure("Hook with sources: session start", b.runs, func(i int) sample { return b.start("sources-start", i) })
	b.measure("Hook with sources: prompt", b.runs, func(i int) sample { return b.prompt(fmt.Sprint("sources-prompt-", i)) })
	b.exec(nil, "", "git", "revert", "--no-edit", "HEAD")
}

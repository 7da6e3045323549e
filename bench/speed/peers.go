//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// peerFigures is what bench/claude-mem/bench.sh prints.
type peerFigures struct {
	Version     string   `json:"claude_mem"`
	CommonWord  peerStep `json:"mcp_search_common_word"`
	RareWord    peerStep `json:"mcp_search_rare_word"`
	Prompt      peerStep `json:"user_prompt_submit"`
	ResidentMiB float64  `json:"resident_mib"`
}

type peerStep struct {
	Wall float64 `json:"wall_ms"`
}

func timePeer(runs int) (figures peerFigures, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return figures, err
	}
	cmd := exec.Command("bench/claude-mem/bench.sh", filepath.Join(cache, "memvault-bench"), strconv.Itoa(budgetSize))
	cmd.Env, cmd.Stderr = append(os.Environ(), fmt.Sprint("RUNS=", runs)), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return figures, fmt.Errorf("claude-mem's benchmark: %w; -peer=false leaves it out", err)
	}
	err = json.Unmarshal(output, &figures)
	return figures, err
}

// fts5Script prints the seconds that it takes to index rows that are already
// in memory, so SQLite is not charged for reading or parsing files.
const fts5Script = `
import json, sqlite3, sys, time
rows = json.load(sys.stdin)
start = time.perf_counter()
db = sqlite3.connect(sys.argv[1])
db.execute("CREATE VIRTUAL TABLE notes USING fts5(title, text, tokenize='porter unicode61')")
db.executemany("INSERT INTO notes VALUES (?, ?)", rows)
db.commit()
print(time.perf_counter() - start)
`

func (b *bench) fts5() sample {
	rows := make([][2]string, len(b.Notes))
	for i, n := range b.Notes {
		text := []string{n.Description, strings.Join(n.Tags, " "), strings.Join(n.Files, " "), n.Body}
		rows[i] = [2]string{n.Title, strings.Join(text, "\n")}
	}
	input, _ := json.Marshal(rows)
	cmd := exec.Command("python3", "-c", fts5Script, b.scratch("fts5.db"))
	cmd.Stdin, cmd.Stderr = strings.NewReader(string(input)), os.Stderr
	output, err := cmd.Output()
	b.fail(err)
	b.fail(os.Remove(b.scratch("fts5.db")))
	seconds, err := time.ParseDuration(strings.TrimSpace(string(output)) + "s")
	b.fail(err)
	return sample{wall: seconds}
}

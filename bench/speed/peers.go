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
	Start       peerStep `json:"session_start"`
	FirstResult peerStep `json:"mcp_first_result"`
	AfterTool   peerStep `json:"post_tool_use"`
	Prompt      peerStep `json:"user_prompt_submit"`
	TurnEnd     peerStep `json:"stop"`
	ResidentMiB float64  `json:"resident_mib"`
}

type peerStep struct {
	Wall float64 `json:"wall_ms"`
	CPU  float64 `json:"cpu_ms"`
}

func timePeer() (*peerFigures, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("bench/claude-mem/bench.sh", filepath.Join(cache, "memvault-bench"), strconv.Itoa(budgetSize))
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("claude-mem's benchmark: %w; -peer=false leaves it out", err)
	}
	var figures peerFigures
	return &figures, json.Unmarshal(output, &figures)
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
		rows[i] = [2]string{n.Title, strings.Join([]string{n.Description, strings.Join(n.Tags, " "), strings.Join(n.Files, " "), n.Body}, "\n")}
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

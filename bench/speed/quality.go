//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// A searchScore is how well one system searched one set, as bench/search prints it.
type searchScore struct {
	Set, System              string
	Queries                  int
	Recall, Hits, Reciprocal float64
}

func (s searchScore) String() string {
	return fmt.Sprintf("%.3f, %.3f, %.3f", s.Recall, s.Hits, s.Reciprocal)
}

func measureQuality(data, model string) (scores []searchScore, err error) {
	cmd := exec.Command("go", "run", "./bench/search", "-json", "-data", data)
	if model == "" {
		cmd.Args = append(cmd.Args, "-model", "none")
	} else if model != "default" {
		cmd.Args = append(cmd.Args, "-model", model)
	}
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("bench/search: %w", err)
	}
	return scores, json.Unmarshal(output, &scores)
}

// printQuality adds rows to the table of budgets. Each set starts with FTS5.
func printQuality(scores []searchScore) {
	var (
		baseline     searchScore
		theirs, ours float64
	)
	for _, s := range scores {
		name := fmt.Sprintf("%s, %d queries, %s", s.Set, s.Queries, s.System)
		switch {
		case s.System == "FTS5":
			baseline = s
		case s.System == "keywords":
			printRow(name, s.String(), "FTS5: "+baseline.String(), "", "its recall", verdict(s.Recall >= baseline.Recall))
		case strings.HasPrefix(s.Set, "cmrc"): // Chinese, which the default model does not know
			printRow(name, s.String(), "", "", "recall 0.99", verdict(s.Recall > 0.99))
		default:
			printRow(name, s.String(), "", "", "", "")
			theirs, ours = theirs+float64(s.Queries)*(1-baseline.Recall), ours+float64(s.Queries)*(1-s.Recall)
		}
	}
	if theirs > 0 {
		printRow("Misses at 10 in the English sets, with meaning", figure(ours), "FTS5: "+figure(theirs),
			fmt.Sprintf("%.2f×", ours/theirs), "0.75×", verdict(ours <= 0.75*theirs))
	}
}

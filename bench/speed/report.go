//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memvault/internal/textutil"
)

func printReport(results []*result, peer *peerFigures) {
	at := func(size int) *result {
		if i := slices.IndexFunc(results, func(r *result) bool { return r.size == size }); i >= 0 {
			return results[i]
		}
		return nil
	}
	base, large := at(budgetSize), at(10*budgetSize)
	if base != nil && peer != nil {
		printBudgets(base, peer)
	}
	heading := []string{"Wall (CPU), ms"}
	var steps []string
	for _, r := range results {
		heading, steps = append(heading, fmt.Sprint(r.size, " notes")), append(steps, r.steps...)
	}
	if base != nil && large != nil {
		heading = append(heading, "Growth")
	}
	printHeading(heading...)
	for _, step := range textutil.Unique(steps) {
		row := []string{step}
		for _, r := range results {
			row = append(row, cell(r.samples[step]))
		}
		if base != nil && large != nil {
			row = append(row, growth(base.samples[step], large.samples[step]))
		}
		printRow(row...)
	}
}

func printBudgets(r *result, peer *peerFigures) {
	printHeading("At 10,000 notes", "Peer", "memvault", "Ratio", "Budget", "Holds")
	row := func(step, unit string, theirs, ours, budget float64) {
		if ours == 0 {
			return
		}
		holds := "yes"
		if ours > theirs*budget {
			holds = "**no**"
		}
		printRow(step, figure(theirs)+unit, figure(ours)+unit, ratio(ours/theirs), ratio(budget), holds)
	}
	cpu := func(step string, theirs peerStep, budget float64) {
		row(step+", CPU", " ms", theirs.CPU, ms(r.samples[step].cpu), budget)
	}
	wall := func(step string, theirs, budget float64) { row(step, " ms", theirs, ms(r.samples[step].wall), budget) }
	cpu(stepAfterTool, peer.AfterTool, 1.0/30)
	cpu(stepTurnEnd, peer.TurnEnd, 1.0/30)
	cpu(stepDistiller, peer.TurnEnd, 1.0/3)
	wall(stepPrompt, peer.Prompt.Wall, 1.0/20)
	wall(stepPrompt+" and a model", peer.Prompt.Wall, 1.0/20)
	wall(stepStart, peer.Start.Wall, 1.0/25)
	wall(stepKeyword, peer.FirstResult.Wall, 1.0/5)
	wall(stepFirstMCP, peer.FirstResult.Wall, 1.0/5)
	wall(stepMeaning, peer.FirstResult.Wall, 1)
	wall(stepMCPMeaning, peer.FirstResult.Wall, 1)
	row("Memory held in a session", " MiB", peer.ResidentMiB, r.samples[stepSession].peakMiB, 1.0/6)
	wall(stepReindex, ms(r.samples[stepFTS5].wall), 5)
	wall(stepImport, ms(r.samples[stepReindex].wall), 3)
	wall(stepEmbed, ms(r.samples[stepReindex].wall), 150)
	fmt.Printf("\nThe peer is claude-mem %s. For keywords `reindex` it is SQLite FTS5, and for importing and vectors our own keyword `reindex`.\n\n", peer.Version)
}

func printHeading(cells ...string) {
	printRow(cells...)
	fmt.Println("|---" + strings.Repeat("|---:", len(cells)-1) + "|")
}

func printRow(cells ...string) {
	fmt.Println("| " + strings.Join(cells, " | ") + " |")
}

func cell(s sample) string {
	if s.wall == 0 {
		return ""
	}
	text := figure(ms(s.wall))
	if s.cpu > 0 {
		text += " (" + figure(ms(s.cpu)) + ")"
	}
	if s.peakMiB > 0 {
		text += fmt.Sprintf(", %.0f MiB", s.peakMiB)
	}
	return text
}

func growth(from, to sample) string {
	if from.wall == 0 || to.wall == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f×", ms(to.wall)/ms(from.wall))
}

func ms(d time.Duration) float64 {
	return d.Seconds() * 1000
}

func figure(value float64) string {
	if value < 100 {
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

func ratio(value float64) string {
	if value < 0.5 {
		return "1/" + strings.TrimSuffix(fmt.Sprintf("%.1f", 1/value), ".0")
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + "×"
}

//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memvault/internal/textutil"
)

func printReport(results []*result, peer peerFigures, scores []searchScore) {
	at := func(size int) *result {
		if i := slices.IndexFunc(results, func(r *result) bool { return r.size == size }); i >= 0 {
			return results[i]
		}
		return nil
	}
	base, large := at(budgetSize), at(10*budgetSize)
	if base != nil {
		printHeading("Measure", "memvault", "Beside", "Ratio", "Budget", "Holds")
		printBudgets(base, peer)
		if large != nil {
			printGrowth(base, large)
		}
		printQuality(scores)
		fmt.Println()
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

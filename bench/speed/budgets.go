//go:build linux

package main

import (
	"cmp"
	"slices"
	"strings"
)

// printBudgets prints the rows that are judged at 10,000 notes.
func printBudgets(r *result, peer *peerFigures) {
	wallOf := func(step string) float64 { return ms(r.samples[step].wall) }
	row := func(name, claudeMem, fts5, unit string, theirs, ours, budget float64, of string) {
		if ours > 0 && theirs > 0 {
			printRow(name, claudeMem, fts5, figure(ours)+unit, ratio(ours/theirs), ratio(budget)+of, verdict(ours <= theirs*budget))
		}
	}
	beside := func(name, unit string, theirs, ours, budget float64) {
		row(name, figure(theirs)+unit, "", unit, theirs, ours, budget, "")
	}
	cpu := func(step string, theirs peerStep, budget float64) {
		beside(step+", CPU", " ms", theirs.CPU, ms(r.samples[step].cpu), budget)
	}
	wall := func(step string, theirs peerStep, budget float64) {
		beside(step, " ms", theirs.Wall, wallOf(step), budget)
	}
	own := func(step string, theirs, budget float64, of string) {
		row(step, "", "", " ms", theirs, wallOf(step), budget, " "+of)
	}
	cpu(stepAfterTool, peer.AfterTool, 1.0/30)
	cpu(stepTurnEnd, peer.TurnEnd, 1.0/30)
	cpu(stepDistiller, peer.TurnEnd, 1.0/3)
	wall(stepPrompt, peer.Prompt, 1.0/20)
	wall(stepPrompt+" and a model", peer.Prompt, 1.0/20)
	wall(stepStart, peer.Start, 1.0/25)
	wall(stepKeyword, peer.FirstResult, 1.0/5)
	wall(stepFirstMCP, peer.FirstResult, 1.0/5)
	wall(stepMeaning, peer.FirstResult, 1)
	wall(stepMCPMeaning, peer.FirstResult, 1)
	beside("Memory held in a session", " MiB", peer.ResidentMiB, r.samples[stepSession].heldMiB, 1.0/6)
	row(stepReindex, "", figure(wallOf(stepFTS5))+" ms", " ms", wallOf(stepFTS5), wallOf(stepReindex), 5, "")
	own(stepEmbed, wallOf(stepReindex), 150, "`reindex`")
	own(stepImport, wallOf(stepReindex), 3, "`reindex`")
	own(stepWhy, wallOf(stepBlame)+2*wallOf(stepKeyword), 1, "`git blame` and 2 searches")
	own(stepReview, wallOf(stepDiff)+10*wallOf(stepKeyword), 1, "`git diff` and 10 searches")
}

// printGrowth prints the rows that are judged at 100,000 notes: the worst step
// of each kind, and any other that is over its budget.
func printGrowth(base, large *result) {
	steps := slices.DeleteFunc(slices.Clone(large.steps), func(step string) bool { return step == stepFTS5 })
	judge := func(steps []string, measure func(string) float64, budget float64, report func(step, holds string)) {
		slices.SortStableFunc(steps, func(a, b string) int { return cmp.Compare(measure(b), measure(a)) })
		for i, step := range steps {
			if holds := measure(step) <= budget; i == 0 || !holds {
				report(step, verdict(holds))
			}
		}
	}
	grown := func(step string) float64 { return ms(large.samples[step].wall) / ms(base.samples[step].wall) }
	for i, budget := range []float64{2, 12} {
		kind := slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return strings.HasPrefix(step, "Hook") != (i == 0) })
		judge(kind, grown, budget, func(step, holds string) {
			printRow("100,000 notes: "+step, "", "", figure(ms(large.samples[step].wall))+" ms", ratio(grown(step)), ratio(budget)+" its time at 10,000", holds)
		})
	}
	megabytes := func(step string) float64 { return large.samples[step].peakMiB * (1 << 20) / 1e6 }
	judge(steps, megabytes, 400, func(step, holds string) {
		printRow("100,000 notes, memory: "+step, "", "", figure(megabytes(step))+" MB", "", "400 MB", holds)
	})
}

func verdict(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}

//go:build linux

package main

import (
	"cmp"
	"slices"
	"strings"
)

// printBudgets prints the rows that are judged at 10,000 notes. One that lacks
// either of its figures is left out.
func printBudgets(r *result, peer peerFigures) {
	row := func(name string, ours float64, rival string, theirs float64, unit string, budget float64) {
		if ours > 0 && theirs > 0 {
			printRow(name, figure(ours)+unit, rival+": "+figure(theirs)+unit, ratio(ours/theirs), ratio(budget), verdict(ours <= theirs*budget))
		}
	}
	beside := func(rival string, theirs, budget float64, steps ...string) {
		for _, step := range steps {
			row(step, ms(r.samples[step].wall), rival, theirs, " ms", budget)
		}
	}
	overFloor := func(budget float64, steps ...string) {
		for _, step := range steps {
			beside("the floor", ms(r.samples[step].floor), budget, step)
		}
	}
	claudeMem := "claude-mem " + peer.Version
	overFloor(2, stepAfterCommand, stepAfterEdit, stepTurnEnd)
	overFloor(3, stepStart)
	overFloor(4, stepPrompt, stepFile, stepError)
	beside(claudeMem+"'s prompt hook", peer.Prompt.Wall, 1.0/10, stepPrompt+withModel, stepFile+withModel, stepError+withModel)
	overFloor(5, stepKeyword)
	beside(claudeMem, peer.CommonWord.Wall, 1.0/2, stepMCPCommon, stepViewerCommon)
	beside(claudeMem, peer.RareWord.Wall, 1.0/2, stepMCPRare, stepViewerRare)
	row("Memory held in a session", r.heldMiB, claudeMem, peer.ResidentMiB, " MiB", 1.0/8)
	beside("SQLite FTS5", ms(r.samples[stepFTS5].wall), 5, stepReindex)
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
	for i, budget := range []float64{2, 15} {
		kind := slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return strings.HasPrefix(step, "Hook") != (i == 0) })
		judge(kind, grown, budget, func(step, holds string) {
			now, before := figure(ms(large.samples[step].wall)), figure(ms(base.samples[step].wall))
			printRow("100,000 notes: "+step, now+" ms", "at 10,000: "+before+" ms", ratio(grown(step)), ratio(budget), holds)
		})
	}
	megabytes := func(step string) float64 { return large.samples[step].peakMiB * (1 << 20) / 1e6 }
	judge(steps, megabytes, 400, func(step, holds string) {
		printRow("100,000 notes, memory: "+step, figure(megabytes(step))+" MB", "", "", "400 MB", holds)
	})
}

func verdict(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}

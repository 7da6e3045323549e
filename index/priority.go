package index

import (
	"slices"
	"strings"
)

// byPriority puts first what a session start shows: the newest decisions, plans
// and other notes, then the older decisions. Names start with their date.
func byPriority(names []string) []string {
	var decisions, plans, others []string
	for _, name := range names {
		switch {
		case strings.HasPrefix(name, "decisions/"):
			decisions = append(decisions, name)
		case strings.HasPrefix(name, "plans/"):
			plans = append(plans, name)
		default:
			others = append(others, name)
		}
	}
	var urgent, rest []string
	for _, kind := range [][]string{decisions, plans, others} {
		newest := topK(slices.Values(kind), minNotes/3, func(a, b string) int {
			return strings.Compare(b[strings.LastIndexByte(b, '/')+1:], a[strings.LastIndexByte(a, '/')+1:])
		})
		slices.Sort(kind)
		for _, name := range newest {
			at, _ := slices.BinarySearch(kind, name)
			kind = slices.Delete(kind, at, at+1)
		}
		slices.Reverse(kind)
		urgent = append(urgent, newest...)
		rest = append(rest, kind...)
	}
	return append(urgent, rest...)
}

package recall

import (
	"cmp"
	"fmt"
	"slices"

	"memvault/index"
	"memvault/internal/activity"
)

// The constants of recall at a prompt. bench/README.md says how they were chosen.
const (
	notesAtPrompt = 3
	// Meaning is asked about this many of the best by keywords. It cannot lift a note from lower down.
	candidatesAtPrompt = 12
	// What the note of this rank has, any note may have by chance, and that share of it is taken off.
	// A long prompt has a chance in each passage, and loses it all.
	chanceRank, chanceShare = 10, 0.7
	// The best note gains this share of its lead over the next, or over what one shared word gives.
	leadShare, oneWord = 0.5, 0.28
	// It gains this much if the prompt names its subject.
	namedGain = 0.25
	// The others must have this share of the best one's evidence.
	bestShare = 0.75
	// meaningGain makes up for what chanceShare takes: even unrelated texts are a little alike.
	meaningGain = 1.05
)

// A candidate is a note with its evidence.
type candidate struct {
	index.Doc
	evidence float64
}

// atPrompt returns the notes that stand out as bearing on a prompt, which is usually none.
func (r *recaller) atPrompt(prompt index.Cue, meaning index.Similarity) Injection {
	bearing := r.view.Notes().Bearing(prompt)
	var ranked []candidate
	for _, hit := range first(bearing.Best(pushable()), mostLookedAt) {
		if !r.isStaleInInbox(hit.Doc) && len(ranked) < candidatesAtPrompt {
			evidence := hit.Evidence(meaning)
			if hit.Similarity != 0 {
				evidence *= meaningGain
			}
			ranked = append(ranked, candidate{hit.Doc, evidence})
		}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.evidence, a.evidence) })
	evidenceAt := func(rank int) float64 {
		if rank > len(ranked) {
			return 0
		}
		return ranked[rank-1].evidence
	}

	chance := evidenceAt(chanceRank)
	if !prompt.IsLong() {
		chance *= chanceShare
	}

	var chosen []choice
	for i, note := range ranked {
		lead := note.evidence - chance
		if i == 0 {
			lead += leadShare * max(0, note.evidence-max(evidenceAt(2), oneWord))
		}
		if i == 0 && r.view.Notes().Named(prompt, note.Doc) {
			lead += namedGain
		}
		score := index.Score(max(lead, 0) * r.discount(note.Doc))
		if score < r.settings.MinScore || note.evidence < bestShare*evidenceAt(1) || len(chosen) == notesAtPrompt {
			if i < notesAtPrompt {
				r.leaveOut(note.ID(), r.shortfall(note.Doc, score))
			}
			continue
		}
		if c, ok := r.choose(note.Doc, activity.Why{Rule: activity.Request, Score: score}); ok && !isAmong(chosen, c) {
			chosen = append(chosen, c)
		}
	}
	if r.explain {
		for _, hit := range first(bearing.Best(index.Filter{}), notesAtPrompt) {
			r.explainWithheld([]index.Doc{hit.Doc})
		}
	}
	return r.tell(r.labels.AtPrompt, chosen)
}

// shortfall says why a match was not enough.
func (r *recaller) shortfall(d index.Doc, score float64) string {
	switch {
	case r.discount(d) < 1:
		return fmt.Sprintf("score %.2f, lowered because it was said to be no help", score)
	case score < r.settings.MinScore:
		return fmt.Sprintf("score %.2f, under recall.min_score", score)
	}
	return fmt.Sprintf("score %.2f, but others match better", score)
}

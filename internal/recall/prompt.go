package recall

import (
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	notesAtPrompt = 3
	// A note must also come this near the best one's score.
	scoreSpread = 0.15
	// A pasted plan or log says what it is about near its start.
	promptBytes = 1500
	// Meaning is asked about this many of the best by keywords, if they reach
	// this share of the least score. It cannot lift a note from lower down.
	candidatesAtPrompt = 12
	hopefulShare       = 0.25
	mostLookedAt       = 200
)

// Subject returns the part of a prompt to recall notes by, or "" if it is
// small talk.
func Subject(prompt string) string {
	prompt = textutil.Clip(prompt, promptBytes)
	if index.HasSubject(prompt) {
		return prompt
	}
	return ""
}

// AtPrompt returns the notes that clearly bear on a prompt's Subject, which is
// usually none. Meaning may be nil.
func (r *Recaller) AtPrompt(subject string, meaning index.Similarity) Injection {
	var hits []index.Hit
	looked := 0
	for hit := range r.View.Notes().Search(subject, index.Filter{}) {
		if looked++; looked > mostLookedAt || len(hits) == candidatesAtPrompt || hit.Score < hopefulShare*r.Settings.MinScore {
			break
		}
		if !r.agedOut(hit.Doc) {
			hits = append(hits, hit)
		}
	}
	index.Rescore(hits, meaning)

	var (
		chosen  []choice
		reasons []string
		best    float64
	)
	for _, hit := range hits {
		if len(chosen) == notesAtPrompt || hit.Score < max(r.Settings.MinScore, best-scoreSpread) {
			isChosen := slices.ContainsFunc(chosen, func(c choice) bool { return c.note.ID == hit.ID() })
			if r.Explain && len(reasons) < notesAtPrompt && !isChosen {
				reasons = append(reasons, fmt.Sprintf("%s left out: %s", hit.ID(), r.whyAtPrompt(hit, subject)))
			}
			continue
		}
		n := r.current(hit.Doc)
		if n == nil || slices.ContainsFunc(chosen, func(c choice) bool { return repeats(n, c.note) }) {
			continue
		}
		c := choice{note: n}
		if r.Explain {
			c.why = r.whyAtPrompt(hit, subject)
			if n.Name != hit.Name() {
				c.why = "replaces " + hit.ID() + ", which has " + c.why
			}
		}
		chosen = append(chosen, c)
		best = max(best, hit.Score)
	}
	injection := r.tell(r.Labels.AtPrompt, chosen, 0)
	injection.Reasons = append(injection.Reasons, reasons...)
	return injection
}

// repeats reports whether n adds nothing to a note that was chosen before it.
func repeats(n, chosen *memory.Result) bool {
	return n.ID == chosen.ID || n.Type == vault.Summary && n.ID == chosen.Session
}

func (r *Recaller) whyAtPrompt(hit index.Hit, subject string) string {
	why := fmt.Sprintf("score %.2f", hit.Score)
	if hit.Similarity != 0 {
		why += fmt.Sprintf(", closeness in meaning %.2f", hit.Similarity)
	}
	if n := hit.Note(); n != nil {
		prose := index.WithoutLinkTargets(r.body(hit.Doc))
		text := strings.Join(slices.Concat([]string{n.Title, n.Description, prose}, n.Tags, n.Files), "\n")
		why += ", words " + strings.Join(index.NewMatcher(subject).Words(text), " ")
	}
	return why
}

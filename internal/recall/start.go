package recall

import (
	"fmt"
	"slices"

	"memvault/internal/activity"
	"memvault/internal/config"
	"memvault/internal/memory"
)

// A section is one part of what a session starts with.
type section struct {
	heading string
	// percent is its share of the budget, beside what those before it leave.
	percent int
	items   []item
}

// atStart returns what holds for any work, and where this branch's stopped. It is
// short, to leave the agent's attention for the moment when a note bears on the work.
func (r *recaller) atStart() Injection {
	var here memory.BranchContext
	if !r.isReplay {
		here = r.view.BranchContext()
	}
	total := r.view.Notes().Count() + len(here.Merged)
	isFirst := len(r.injected.keys) == 0
	if total == 0 || r.settings.Mode == config.RecallSemiAuto {
		return r.hint(total, isFirst)
	}
	left, fits := r.room(r.labels.Tools, fmt.Sprintf(r.labels.LeftOut, total))
	if !fits {
		return Injection{}
	}
	p := picker{recaller: r, taken: map[string]string{}}
	for _, draft := range here.OtherBranchDrafts {
		p.taken[draft.ID] = "it is a draft of the branch " + draft.Branch
	}
	items := r.fill(left, []section{
		{r.labels.MergedSince, 20, p.merged(here.Merged)},
		{r.labels.Lessons, 15, p.lessons()},
		{r.labels.Rules, 30, p.rules()},
		{r.labels.Plans, 10, p.plans()},
		{r.labels.LastSession, 25, p.lastSession()},
		{r.labels.Recent, 0, p.titles(here.Focus)},
	})
	if isFirst {
		return r.render([]string{r.labels.Tools}, items, total-len(items))
	}
	// A resumed session is told only what is new among the same choice.
	items = slices.DeleteFunc(items, func(it item) bool {
		return r.injected.has(it.note.ID) || it.why.Rule == activity.Listed && r.injected.has(listedKey(it.note.ID))
	})
	if len(items) == 0 {
		return Injection{}
	}
	return r.render(nil, items, 0)
}

// fill gives each section its share, and then, in order, what is left.
func (r *recaller) fill(left budget, sections []section) []item {
	var all []item
	placed := make([][]item, len(sections))
	take := func(i int, room *budget) {
		s := sections[i]
		for _, it := range s.items[len(placed[i]):] {
			it.heading = s.heading
			if !r.place(&it, room, all) {
				return
			}
			all = append(all, it)
			placed[i] = append(placed[i], it)
		}
	}
	whole := left
	for i, s := range sections {
		share := left.split(whole, s.percent)
		take(i, &share)
		left.add(share)
	}
	for i, s := range sections {
		take(i, &left)
		for _, it := range s.items[len(placed[i]):] {
			r.leaveOut(it.note.ID, "there is no room within recall.max_memory_tokens")
		}
	}
	return slices.Concat(placed...)
}

// hint names the tools, and leaves it to the agent to use them.
func (r *recaller) hint(total int, isFirst bool) Injection {
	if !isFirst {
		return Injection{}
	}
	lines := []string{r.labels.Tools}
	if total > 0 {
		lines = append(lines, fmt.Sprintf(r.labels.Hint, total))
	}
	r.injected.add(hintKey)
	return Injection{Text: Enclose(lines...)}
}

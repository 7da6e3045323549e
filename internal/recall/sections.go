package recall

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// The most notes of each section.
const (
	maxMerged  = 8
	maxLessons = 5
	maxRules   = 8
	maxPlans   = 5
)

// A picker chooses the notes of a session's start, each for one section.
type picker struct {
	*recaller
	// taken has the notes that no later section may have, some with a cause.
	taken map[string]string
}

// pick returns up to most choices among docs, in their order.
func (p picker) pick(docs []index.Doc, rule activity.Rule, most int) []choice {
	var chosen []choice
	for _, d := range docs {
		if len(chosen) == most {
			p.leaveOut(d.ID(), "a session starts with only a few of its kind")
			continue
		}
		c, ok := p.choose(d, activity.Why{Rule: rule})
		// Of a successor, only a lesson says that it belongs here.
		if !ok || c.doc != d && rule != activity.Relearnt || p.isUnhelpful(c.doc) {
			continue
		}
		if cause, taken := p.taken[c.note.ID]; !taken {
			p.taken[c.note.ID] = ""
			chosen = append(chosen, c)
		} else if cause != "" {
			p.leaveOut(c.note.ID, cause)
		}
	}
	return chosen
}

// newest returns the latest notes that pass a filter, and are neither raw nor retired.
func (p picker) newest(f index.Filter, count int) []index.Doc {
	f.Until = vault.LatestDate(p.now)
	f.ExceptTypes = append(f.ExceptTypes, vault.Document) // they wait for a subject
	unfiltered := f
	f.ExceptStates = append(f.ExceptStates, index.StateRaw, index.StateRetired)
	docs := first(p.view.Notes().Newest(f), count)
	if p.explain {
		p.explainWithheld(first(p.view.Notes().Newest(unfiltered), count))
	}
	return docs
}

func (p picker) describeAll(chosen []choice) []item {
	items := make([]item, len(chosen))
	for i, c := range chosen {
		items[i] = p.described(c)
	}
	return items
}

// merged returns the decisions that the default branch has, and this one lacks or has altered.
func (p picker) merged(notes []*memory.Result) []item {
	var chosen []choice
	for _, n := range notes[:min(len(notes), maxMerged)] {
		p.taken[n.ID] = ""
		chosen = append(chosen, choice{note: n, why: activity.Why{Rule: activity.MergedSince}})
	}
	return p.describeAll(chosen)
}

// lessons returns what sessions had to learn again, the most often first.
func (p picker) lessons() []item {
	again := p.home().Values(index.FieldRelearnt, "")
	ids := slices.SortedFunc(maps.Keys(again), func(a, b string) int { return cmp.Or(again[b]-again[a], cmp.Compare(a, b)) })
	docs := p.home().Having(index.FieldID, ids[:min(len(ids), mostLookedAt)]...)
	slices.Reverse(docs)
	slices.SortStableFunc(docs, func(a, b index.Doc) int { return again[strings.ToLower(b.ID())] - again[strings.ToLower(a.ID())] })
	chosen := p.pick(docs, activity.Relearnt, maxLessons)
	for _, c := range chosen {
		c.note.TimesLearnt = memory.TimesLearnt(c.doc)
	}
	return p.describeAll(chosen)
}

// rules returns the decisions that name no file. Merged ones come first, so that
// no branch can crowd them out.
func (p picker) rules() []item {
	docs := p.newest(index.Filter{Types: []string{vault.Decision}, State: index.StateGeneral}, mostLookedAt)
	var merged, others []index.Doc
	for _, d := range docs {
		if len(merged) < 2*maxRules && p.view.Trust(d) == vault.TrustMerged {
			merged = append(merged, d)
		} else {
			others = append(others, d)
		}
	}
	// The latest that are not merged yet are the likeliest to be about this branch's work.
	const unmergedRules = 3
	chosen := p.pick(merged, activity.Everywhere, maxRules-min(len(others), unmergedRules))
	return p.describeAll(append(chosen, p.pick(others, activity.Everywhere, maxRules-len(chosen))...))
}

func (p picker) plans() []item {
	chosen := p.pick(p.newest(index.Filter{Types: []string{vault.Plan}}, mostLookedAt), activity.OpenPlan, maxPlans)
	for _, c := range chosen {
		c.note.Body = p.view.Body(c.doc) // whole, for any phase may be the next
		if phase, _ := c.note.NextPhase(); phase != "" {
			c.note.Description = p.labels.Next + ": " + phase
		}
	}
	return p.describeAll(chosen)
}

// lastSession returns the latest summary of this branch, whole unless work has gone on since.
func (p picker) lastSession() []item {
	if p.settings.Sessions == 0 {
		return nil
	}
	filter := index.Filter{Types: []string{vault.Summary}, Branch: p.branch, Since: p.horizon(), Until: vault.LatestDate(p.now)}
	var chosen []choice
	for _, d := range first(p.home().Newest(filter), 3) {
		if len(chosen) == 0 {
			chosen = p.pick([]index.Doc{d}, activity.LastSession, 1)
		}
	}
	items := p.describeAll(chosen)
	if len(items) > 0 && !p.isOvertaken(items[0].doc) {
		it := &items[0]
		line, text := Line(it.note, "", p.labels), index.WithoutLinkTargets(p.body(it.doc))
		it.forms = append([]string{line + summaryLines(text, 500), line + summaryLines(text, 160)}, it.forms...)
	}
	return items
}

// isOvertaken reports whether another session has made a note on the branch since the summary.
func (p picker) isOvertaken(summary index.Doc) bool {
	const mostRead = 10
	later := index.Filter{
		ExceptTypes: []string{vault.Summary, vault.Plan}, Since: summary.Created().Add(time.Millisecond), Until: vault.LatestDate(p.now),
	}
	for _, d := range first(p.home()[:1].Newest(later), mostRead) { // a document is no session's
		if n := d.Note(); n != nil && (n.Branch == "" || n.Branch == p.branch) {
			return n.Session != summary.ID()
		}
	}
	return false
}

// summaryLines puts each section of a summary on one line of a given length.
func summaryLines(body string, limit int) string {
	var out strings.Builder
	for section := range strings.SplitSeq("\n"+body, "\n## ") {
		heading, text, _ := strings.Cut(section, "\n")
		if heading != "" {
			heading = textutil.Clip(heading, 40) + ": "
		}
		if text = textutil.OneLine(text); text != "" {
			out.WriteString("\n  " + heading + textutil.Clip(text, limit))
		}
	}
	return out.String()
}

// titles lists a few more notes, which does not count as telling them: the
// decisions on the files in focus, the newest notes, and earlier summaries.
func (p picker) titles(focus []string) []item {
	most := p.settings.Observations
	var docs []index.Doc
	if len(focus) > 0 {
		docs = p.newest(index.Filter{Types: []string{vault.Decision}, Files: focus}, 2*most)
	}
	docs = append(docs, p.newest(index.Filter{ExceptTypes: []string{vault.Summary, vault.Plan}}, 2*most+len(p.taken))...)
	chosen := p.pick(docs, activity.Listed, most)
	if earlier := p.settings.Sessions - 1; earlier > 0 {
		summaries := p.newest(index.Filter{Types: []string{vault.Summary}, Since: p.horizon()}, 2*earlier+1)
		chosen = append(chosen, p.pick(summaries, activity.Listed, earlier)...)
	}
	items := make([]item, len(chosen))
	for i, c := range chosen {
		items[i] = item{choice: c, forms: []string{Line(c.note, "", p.labels)}}
	}
	return items
}

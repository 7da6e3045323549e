package viewer

import (
	"cmp"
	"slices"
	"strconv"

	"memvault/index"
	"memvault/internal/curate"
	"memvault/internal/diag"
	"memvault/internal/review"
	"memvault/vault"
)

// A problem is one that `check` reports.
type problem struct {
	diag.Diagnostic
	// rivals are the names of the notes in a fork or a cycle.
	rivals []string
}

// covers reports whether settling the problem settles the overlap too.
func (p problem) covers(o curate.Overlap) bool {
	for _, n := range o.Notes {
		if !slices.Contains(p.rivals, n.Name) {
			return false
		}
	}
	return true
}

func (b *browser) problems() (errs, warnings []problem, err error) {
	found, _, err := review.CheckWorkspace(b.env.Workspace)
	for _, d := range found {
		if p := (problem{d, b.rivals(d)}); d.Level == diag.Error {
			errs = append(errs, p)
		} else {
			warnings = append(warnings, p)
		}
	}
	return errs, warnings, err
}

func (b *browser) rivals(problem diag.Diagnostic) (names []string) {
	d, found := b.docCalled(b.nameOf(problem.Path))
	if !found || problem.Kind != "fork" && problem.Kind != "cycle" {
		return nil
	}
	graph, n := d.Index().Graph(), d.Note()
	if problem.Kind == "cycle" {
		for _, other := range graph.Predecessors(n) {
			if slices.Contains(graph.Successors(n), other) {
				names = append(names, other.Name())
			}
		}
		return append(names, n.Name)
	}
	own := index.Set{d.Index()}
	var superseding []*vault.Note
	for key := range own.Values(index.FieldSupersedes, "") {
		for _, other := range own.Having(index.FieldSupersedes, key) {
			superseding = append(superseding, other.Note())
		}
	}
	slices.SortFunc(superseding, oldestFirst)
	superseding = slices.CompactFunc(superseding, func(a, b *vault.Note) bool { return a.Name == b.Name })
	for _, fork := range graph.Forks(slices.DeleteFunc(superseding, (*vault.Note).InInbox)) {
		if slices.ContainsFunc(fork.Rivals, func(rival *vault.Note) bool { return rival.Name == n.Name }) {
			for _, rival := range fork.Rivals {
				names = append(names, rival.Name)
			}
			break
		}
	}
	return names
}

func oldestFirst(a, b *vault.Note) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name))
}

func (b *browser) problemItem(p problem) (it item) {
	if len(p.rivals) > 1 {
		it = b.dispute(p.Path, p.rivals, p.Kind == "fork")
	} else if n := b.called(b.nameOf(p.Path)); n != nil {
		e := b.entry(p.String(), n)
		switch {
		case e.Ref == "" || n.Locked:
		case p.Kind == "plain-text":
			e.Buttons = []button{{Action: encryptVerb, Label: "Encrypt", Refs: []string{e.Ref}}}
		default:
			e.Buttons = []button{{Action: overwriteVerb, Label: "Edit the file", Refs: []string{e.Ref}}}
		}
		it.Entries = []entry{e.offering(dropVerb)}
	}
	it.Place, it.Problem = p.Path, p.Message
	if p.Line > 0 {
		it.Place += ":" + strconv.Itoa(p.Line)
	}
	return it
}

package viewer

import (
	"html/template"
	"slices"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// longestLine is more than the style sheet shows of a title or a description.
const longestLine = 400

// An entry is a note as a list shows it.
type entry struct {
	*memory.Result
	// Key tells it from every other entry of its page.
	Key, Address  string
	Heading, Gist template.HTML
	// Dated is for lists that have no dates in their margin.
	Dated bool
	// Upstream says that the default branch has the note, and this one does not.
	Upstream bool
	Lineage  []relation
	// Prose is its text, for lists that unfold to show it.
	Prose template.HTML
	// Ref names it to an action, and Can lists the verbs that apply. Buttons are for those that are on show.
	Ref     string
	Can     []verb
	Buttons []button
}

// entry returns a note as the list with the given name shows it.
func (b *browser) entry(list string, n *memory.Result) entry {
	e := entry{
		Result: n, Key: "n" + digest([]string{list, n.Project, n.Path, n.ID}), Address: noteAddress(n.ID), Dated: true,
		Heading: inline(textutil.Clip(n.Title, longestLine), nil),
		Gist:    inline(textutil.Clip(n.Description, longestLine), nil),
	}
	sharingID := b.view.Notes().Having(index.FieldID, n.ID)
	if len(sharingID) > 1 {
		e.Address = noteAddress(byFile(n.Name))
	}
	here := slices.IndexFunc(sharingID, func(d index.Doc) bool { return d.Digest() == n.Digest && d.Name() == n.Name })
	e.Upstream = here < 0 && n.Trust == vault.TrustMerged
	if b.Writable() && here >= 0 && b.view.Owns(sharingID[here]) && !n.ReadOnly {
		e.Ref = refOf(n.Note)
		e.Can = slices.DeleteFunc(verbs(), func(v verb) bool { return v.applies == nil || !v.applies(n) })
	}
	return e
}

func (b *browser) entries(list string, notes []*memory.Result) []entry {
	entries := make([]entry, len(notes))
	for i, n := range notes {
		entries[i] = b.entry(list, n)
	}
	return entries
}

// offering returns the entry with a button for each of the verbs that applies to it.
func (e entry) offering(names ...string) entry {
	for _, v := range e.Can {
		if slices.Contains(names, v.Name) {
			e.Buttons = append(e.Buttons, button{Action: v.Name, Label: v.Label, Refs: []string{e.Ref}})
		}
	}
	return e
}

// stands reports whether agents are told that a note holds, or would be if it were not
// locked, or a file of instructions that they read anyway.
func stands(n *memory.Result) bool {
	return n.Recallable || n.InForce && (n.Locked || n.Type == vault.Instructions)
}

// Outdated reports whether the note no longer holds.
func (e entry) Outdated() bool {
	return !stands(e.Result) && !e.Upstream
}

// A relation is a note that replaces another or is replaced by it, and the words that say which.
type relation struct {
	Words string
	Note  *memory.Result
}

// Successors returns the notes that replace n, and those that are proposed in its place.
func (b *browser) Successors(n *memory.Result) (relations []relation) {
	words := "Replaced by"
	if stands(n) {
		words = "Stands until this is merged:"
	}
	for _, id := range n.SupersededBy {
		if found, err := b.view.Show(id); err == nil {
			relations = append(relations, relation{words, found[0]})
		}
	}
	for _, other := range b.headers(b.view.Notes().Having(index.FieldSupersedes, n.Keys()...)) {
		if other.Proposed() && other.ID != n.ID {
			relations = append(relations, relation{"Proposed in its place:", other})
		}
	}
	return relations
}

// Predecessors returns the notes that n replaces, or would.
func (b *browser) Predecessors(n *memory.Result) (relations []relation) {
	for _, old := range slices.Backward(b.headers(referredTo(b.view.Notes(), n.Supersedes))) {
		replaced := slices.Contains(old.SupersededBy, n.ID)
		switch {
		case old.ID == n.ID || !slices.ContainsFunc(n.Supersedes, old.IsCalled):
		case n.Rejected():
			relations = append(relations, relation{"Would have replaced", old})
		case n.Proposed():
			relations = append(relations, relation{"Would replace", old})
		case replaced && stands(old):
			relations = append(relations, relation{"Once merged, replaces", old})
		case replaced:
			relations = append(relations, relation{"Replaces", old})
		}
	}
	return relations
}

// withLineage returns entries that name all that they replace and are replaced by.
func (b *browser) withLineage(entries []entry) []entry {
	for i, e := range entries {
		entries[i].Lineage = append(b.Successors(e.Result), b.Predecessors(e.Result)...)
	}
	return entries
}

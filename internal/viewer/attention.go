package viewer

import (
	"net/http"
	"slices"

	"memvault/index"
	"memvault/internal/curate"
	"memvault/internal/drafts"
	"memvault/internal/memory"
	"memvault/internal/workspace"
	"memvault/vault"
)

// pileSize is how much of each kind is shown at first: enough to start on.
const pileSize = 6

// A pile is the items that need one kind of attention.
type pile struct {
	Kind, Title, Advice string
	Count               int
	// Bulk acts on all of it, shown or not.
	Bulk []button
	// All is the address of the whole pile.
	All   string
	Items []item
	// item makes one, which takes too long to do for all.
	item func(i int) item
}

// An item is one thing to settle: a note, some that are at odds, or a file.
type item struct {
	// Place and Problem say what is wrong and where, if the pile's title does not.
	Place, Problem string
	Entries        []entry
	Buttons        []button
}

func pileOf[T any](kind, title, advice string, things []T, itemOf func(T) item) pile {
	return pile{
		Kind: kind, Title: title, Advice: advice, Count: len(things), All: "/attention?kind=" + kind,
		item: func(i int) item { return itemOf(things[i]) },
	}
}

// attentionPage shows the start of each pile, or with ?kind all of one.
func attentionPage(b *browser, r *http.Request) (page, error) {
	piles, err := b.piles(r)
	if err != nil {
		return page{}, err
	}
	kind := r.URL.Query().Get("kind")
	piles = slices.DeleteFunc(piles, func(p pile) bool { return p.Count == 0 || kind != "" && p.Kind != kind })
	var whole pager
	for i := range piles {
		p := &piles[i]
		shown := make([]int, p.Count)
		for at := range shown {
			shown[at] = at
		}
		if kind == "" {
			shown = shown[:min(p.Count, pileSize)]
		} else if shown, whole, err = paginate(r, shown, total{Count: p.Count}, pageSize, func(int) string { return "" }); err != nil {
			return page{}, err
		}
		for _, at := range shown {
			p.Items = append(p.Items, p.item(at))
		}
	}
	return page{Title: "Needs attention", template: "attention", Content: struct {
		Piles []pile
		Kind  string
		Pager pager
	}{piles, kind, whole}}, nil
}

// piles returns what `check`, `reflect` and `status` report, and the notes whose code has changed, the gravest first.
func (b *browser) piles(r *http.Request) ([]pile, error) {
	if b.env.NoVault != nil {
		return nil, badRequest{b.env.NoVault}
	}
	status, err := drafts.StatusOf(r.Context(), b.env)
	if err != nil {
		return nil, err
	}
	// The audit may change the version that the problems are kept for.
	b.library.apart(r.Context(), func(own *browser) { own.audit() })
	errs, warnings, err := b.problems(r.Context(), status.Files)
	if err != nil {
		return nil, err
	}
	overlaps, err := b.Overlaps(r.Context())
	if err != nil {
		return nil, err
	}
	var conflicts, duplicates []curate.Group
	for _, o := range slices.Backward(overlaps) {
		switch {
		case slices.ContainsFunc(errs, func(p problem) bool { return p.covers(o) }):
		case o.Kind == curate.Conflicting:
			conflicts = append(conflicts, o)
		default:
			duplicates = append(duplicates, o)
		}
	}
	return slices.Concat(
		[]pile{
			pileOf("errors", "Errors", "`memvault check` fails on these.", errs, b.problemItem),
			pileOf("contradictions", "Contradictions",
				"These are all in force, and seem to disagree. Say which holds, or that they all do.", conflicts, b.overlapItem),
			b.stalePile("doubts", "Decisions in doubt", index.Filter{Types: []string{vault.Decision}}),
			b.stalePile("stale", "Code changed", index.Filter{ExceptTypes: []string{vault.Decision, vault.Summary}}),
		},
		b.statusPiles(status),
		[]pile{
			pileOf("duplicates", "Duplicates", "One note could stand for each group.", duplicates, b.overlapItem),
			pileOf("warnings", "Warnings", "`memvault check` warns of these, and passes.", warnings, b.problemItem),
		},
	), nil
}

func (b *browser) stalePile(kind, title string, filter index.Filter) pile {
	const advice = "Their code has been edited or deleted, and agents are told so. Confirm a note that is still true, " +
		"correct one that is not, or retire it. In a terminal, that is `memvault note edit ID --confirm`."
	docs := slices.Collect(b.Select(selection{Query: memory.Query{Filter: filter}, Code: codeStale}))
	docs = slices.DeleteFunc(docs, func(d index.Doc) bool { return !b.view.Owns(d) })
	return pileOf(kind, title, advice, docs, func(d index.Doc) item {
		return b.noteItem(kind, d.Name(), confirmVerb, editVerb, retireVerb)
	})
}

func (b *browser) statusPiles(status *drafts.Status) []pile {
	notePile := func(kind, title, advice string, notes []*memory.Result, offered ...string) pile {
		return pileOf(kind, title, advice, notes, func(n *memory.Result) item { return b.noteItem(kind, n.Name, offered...) })
	}
	lost := pileOf("lost", "Lost", "These were never committed, and have vanished. Their copies can be brought back.", status.Lost,
		func(n *memory.Result) item {
			return item{Place: n.Path, Problem: n.Title, Buttons: b.forFile(restoreVerb, "Restore", n.Path)}
		})
	deleted := pileOf("deleted", "Deleted", "The deletion of these notes is not committed.", status.Deleted, func(path string) item {
		buttons := append(b.forFile(commitVerb, "Commit the deletion", path), b.forFile(undeleteVerb, "Bring back", path)...)
		return item{Place: path, Buttons: buttons}
	})
	uncommitted := notePile("drafts", "Drafts", "Not committed yet. Commit them with the code, or by themselves.",
		status.Drafts, commitVerb, editVerb, dropVerb)
	uncommitted.Bulk = b.forAll(commitVerb, "Commit all", status.Drafts)
	elsewhere := notePile("elsewhere", "Other branches", "These drafts were written on another branch, and wait to be committed there.",
		status.OtherBranches, commitVerb, dropVerb)
	files := pileOf("files", "Other files", "These files of the vault are not committed.", status.Files, b.fileItem)
	inbox := notePile("inbox", "Inbox", "Only on this machine. Keep the good ones, to share them.",
		curate.InboxOf(b.view, index.Filter{}).All(), keepVerb, editVerb, dropVerb)
	inbox.All = "/inbox"
	return []pile{lost, deleted, uncommitted, elsewhere, files, inbox}
}

func (b *browser) noteItem(list, name string, offered ...string) item {
	n := b.called(name)
	if n == nil {
		return item{Place: b.env.PathOf(name)}
	}
	if n.Fault != nil {
		if _, err := b.env.Vault.ReadStored(name); err != nil {
			return item{Place: n.Path, Problem: n.Fault.Reason, Buttons: b.settingAside(name)}
		}
	}
	return item{Entries: []entry{b.entry(list, n).offering(offered...)}}
}

// fileItem offers to commit a file or, if that would be refused, says why and offers a way out.
func (b *browser) fileItem(path string) item {
	name := b.nameOf(path)
	switch reasons := drafts.Unfit(b.env, path); {
	case len(reasons) == 0:
		return item{Place: path, Buttons: b.forFile(commitVerb, "Commit", path)}
	case workspace.IsMendable(name):
		return item{Place: path, Problem: reasons[0].Message, Buttons: b.forFile(overwriteVerb, "Edit the file", path)}
	default:
		return item{Place: path, Problem: reasons[0].Message, Buttons: b.settingAside(name)}
	}
}

func (b *browser) overlapItem(o curate.Group) item {
	it := b.dispute(o.Kind, o.Names, true)
	it.Problem = o.Reason
	return it
}

// dispute offers each of the notes as the one that holds, and perhaps that all do.
func (b *browser) dispute(list string, names []string, mayAllHold bool) (it item) {
	var refs []string
	for _, name := range names {
		if n := b.called(name); n != nil {
			it.Entries = append(it.Entries, b.entry(list+names[0], n))
			refs = append(refs, refOf(n.Note))
		}
	}
	if !b.Writable() {
		return it
	}
	for i, e := range it.Entries {
		it.Entries[i].Buttons = []button{{Action: supersedeVerb, Label: "This one holds", Refs: refs, By: e.Ref}}
	}
	if label := "Both hold"; mayAllHold {
		if len(refs) > 2 {
			label = "They all hold"
		}
		it.Buttons = []button{{Action: reconcileVerb, Label: label, Refs: refs}}
	}
	return it
}

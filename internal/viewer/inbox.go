package viewer

import (
	"net/http"
	"slices"

	"memvault/internal/curate"
	"memvault/internal/memory"
)

// inboxPage lists the inbox as `memvault keep` does. With ?routine it lists the summaries, which are otherwise only counted.
func inboxPage(b *browser, r *http.Request) (page, error) {
	s, err := selectionOf(b, r.URL.Query())
	if err != nil {
		return page{}, badRequest{err}
	}
	inbox := curate.InboxOf(b.view, s.Filter)
	content := struct {
		Notes, Routine int
		Unfolded       bool
		// Other is the address of the notes if the summaries are listed, and else of the summaries.
		Other         string
		Fields        []field
		Filtered      bool
		Entries       []entry
		Bulk, DropAll []button
		Pager         pager
	}{Notes: len(inbox.Notes), Routine: len(inbox.Routine), Unfolded: r.URL.Query().Has("routine")}
	content.Fields = filterFields(b, r.URL, "type", "tag", "file", "since", "until")
	for _, f := range content.Fields {
		content.Filtered = content.Filtered || f.Value != ""
	}
	listed := inbox.Notes
	content.Other = withParameter(r.URL, "routine", "1")
	if content.Unfolded {
		listed, content.Other = inbox.Routine, withParameter(r.URL, "routine", "")
	}
	shareable := slices.DeleteFunc(slices.Clone(listed), func(n *memory.Result) bool { return n.IsSensitive() })
	keepAll := "Keep all"
	if len(shareable) < len(listed) {
		keepAll = "Keep all but the sensitive:"
	}
	content.Bulk = append(b.forAll(keepVerb, keepAll, shareable), b.forAll(dropVerb, "Drop all", listed)...)
	content.DropAll = b.forAll(dropVerb, "Drop all", inbox.Routine)
	listed, content.Pager, err = paginate(r, listed, total{Count: len(listed)}, pageSize, func(n *memory.Result) string { return n.ID })
	for _, n := range listed {
		content.Entries = append(content.Entries, b.unfolding(b.entry("", n)).offering(keepVerb, editVerb, dropVerb))
	}
	return page{Title: "Inbox", template: "inbox", Content: content}, err
}

// unfolding returns the entry with its text.
func (b *browser) unfolding(e entry) entry {
	if d, found := b.docCalled(e.Name); found {
		if n, err := b.view.Load(d); err == nil {
			e.Prose, _ = b.renderer(n).inList(n.Note) // the note's own page says what is wrong
		}
	}
	return e
}

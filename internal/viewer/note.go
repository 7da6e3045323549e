package viewer

import (
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/markdown"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

// mostLinks is how many of a note's links, and of its backlinks, its page lists.
const mostLinks = 500

// A listing is the start of a list, and the length of all of it.
type listing struct {
	Title   string
	Entries []entry
	Total   int
}

type property struct {
	Name   string
	Values []template.HTML
}

func notePage(b *browser, r *http.Request) (page, error) {
	d, err := b.Detail(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	content := struct {
		entry
		Lede, History string
		Chain         []entry
		Excerpts      []excerpt
		Links         []listing
		Properties    []property
	}{entry: b.entry("page", d.note), Lede: lede(d.note), Chain: b.entries("chain", d.chain), Excerpts: d.excerpts}
	content.History = "/history/" + strings.TrimPrefix(content.Address, noteAddress(""))
	content.Lineage = b.Successors(d.note)
	if !d.note.Adopted() {
		content.Lineage = append(content.Lineage, b.Predecessors(d.note)...)
	}
	content.entry = content.offering(keepVerb, confirmVerb, commitVerb, editVerb, supersedeVerb, retireVerb, dropVerb)
	content.Links = []listing{
		b.listing("The rest of this document:", d.sections), b.listing("Links to", d.outgoing), b.listing("Linked from", d.incoming),
	}
	renderer := b.renderer(d.note)
	content.Properties = properties(renderer, d.note.Note)
	content.Prose, err = renderer.onPage(d.note.Note)
	return page{Title: d.note.Title, template: "note", Content: content}, err
}

// listing returns the newest of some notes, oldest first.
func (b *browser) listing(title string, docs []index.Doc) listing {
	return listing{title, b.entries(title, b.headers(docs[max(len(docs)-mostLinks, 0):])), len(docs)}
}

// properties returns those that the page has no other place for.
func properties(renderer *proseRenderer, n *vault.Note) (all []property) {
	add := func(name string, values []string) {
		p := property{Name: name}
		for _, value := range values {
			p.Values = append(p.Values, renderer.property(n, value))
		}
		all = append(all, p)
	}
	if len(n.When) > 0 {
		add("When", n.When)
	}
	if len(n.HoldsWith) > 0 {
		var links []string
		for _, reference := range n.HoldsWith {
			links = append(links, "[["+vault.LinkKey(reference)+"]]")
		}
		add("Holds with", links)
	}
	for _, name := range slices.Sorted(maps.Keys(n.Properties)) {
		add(name, vault.Strings(map[string]any{"": n.Properties[name]}))
	}
	return all
}

// historyPage is apart from the note's, which would otherwise wait for git to
// walk a long history.
func historyPage(b *browser, r *http.Request) (page, error) {
	notes, err := b.view.Show(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	n := notes[0]
	commits, err := b.History(r.Context(), n.Note)
	return page{Title: "History", template: "history", Content: struct {
		Note    *memory.Result
		Commits []repo.Revision
	}{n, commits}}, err
}

// lede returns the description, unless the body opens with the same words.
func lede(n *memory.Result) string {
	opening := markdown.Plain([]byte(textutil.Clip(n.Body, 2*longestLine)), n.Title)
	if strings.Contains(textutil.OneLine(opening), strings.TrimRight(strings.ReplaceAll(n.Description, "`", ""), ".…")) {
		return ""
	}
	return n.Description
}

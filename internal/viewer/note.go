package viewer

import (
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"memvault/internal/markdown"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/textutil"
)

func notePage(b *browser, r *http.Request) (page, error) {
	d, err := b.Detail(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	text, err := prose(d.Note, func(destination string) string {
		if unescaped, err := url.PathUnescape(destination); err == nil {
			destination = unescaped
		}
		if target := b.Follow(d.Name, destination); target != "" {
			return noteAddress(target)
		}
		return ""
	})
	return page{Title: d.Title, template: "note", Content: struct {
		*Detail
		Lede                string
		Prose               template.HTML
		LinksTo, LinkedFrom []entry
	}{d, lede(d.Result), text, newEntries(d.Outgoing), newEntries(d.Incoming)}}, err
}

// historyPage is apart from the note's, which would otherwise wait for git to
// walk a long history.
func historyPage(b *browser, r *http.Request) (page, error) {
	notes, err := b.Around(r.PathValue("id"), 1)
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

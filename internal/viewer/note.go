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
	"memvault/vault"
)

func notePage(b *memory.Browser, r *http.Request) (page, error) {
	d, err := b.Detail(r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	text, err := prose(d.Note, func(destination string) string {
		if unescaped, err := url.PathUnescape(destination); err == nil {
			destination = unescaped
		}
		if target := b.Follow(d.Note, destination); target != "" {
			return noteAddress(&vault.Note{ID: target})
		}
		return ""
	})
	return page{Title: d.Title, template: "note", Content: struct {
		*memory.Detail
		Lede                string
		Prose               template.HTML
		LinksTo, LinkedFrom []entry
	}{d, lede(d.Note), text, newEntries(d.Outgoing), newEntries(d.Incoming)}}, err
}

// historyPage is apart from the note's, which would otherwise wait for git to
// walk a long history.
func historyPage(b *memory.Browser, r *http.Request) (page, error) {
	n, commits, err := b.History(r.PathValue("id"))
	return page{Title: "History", template: "history", Content: struct {
		Note    *vault.Note
		Commits []repo.Revision
	}{n, commits}}, err
}

// lede returns the description, unless the body opens with the same words.
func lede(n *vault.Note) string {
	opening := markdown.Plain([]byte(textutil.Clip(n.Body, 2*longestLine)), n.Title)
	if strings.Contains(textutil.OneLine(opening), strings.TrimRight(strings.ReplaceAll(n.Description, "`", ""), ".…")) {
		return ""
	}
	return n.Description
}

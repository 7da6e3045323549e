package viewer

import (
	"html/template"
	"net/http"
	"net/url"

	"memvault/internal/memory"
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
		Prose               template.HTML
		LinksTo, LinkedFrom []entry
	}{d, text, newEntries(d.Outgoing), newEntries(d.Incoming)}}, err
}

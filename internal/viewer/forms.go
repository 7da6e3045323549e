package viewer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// The forms are pages, which the script shows in a dialog over the one that is being read.

// formNotes returns the whole notes that a form is about, as they are now.
func formNotes(b *browser, r *http.Request) (notes []*memory.Result, err error) {
	names, _, err := parseRefs(r.URL.Query()["note"])
	if err != nil {
		return nil, badRequest{err}
	}
	for _, name := range names {
		d, found := b.docCalled(name)
		if !found {
			return nil, badRequest{&memory.ChangedError{Path: b.env.PathOf(name), Gone: true}}
		}
		n, err := b.view.Load(d)
		if err != nil {
			return nil, err
		}
		notes = append(notes, n)
	}
	return notes, nil
}

// An editForm has either a note's properties and text or, without a note, the Source of a file.
type editForm struct {
	*memory.Result
	Ref, File, Source string
	IsStale           bool
	Types             []string
}

// editPage has a field for each property that people change. With ?source, or
// if those cannot be read, it has the file's text instead.
func editPage(b *browser, r *http.Request) (page, error) {
	_, name, _ := strings.Cut(r.URL.Query().Get("note"), "/")
	if workspace.IsMendable(name) {
		data, err := workspace.ReadMendable(b.env.Workspace, name)
		return b.sourcePage(name, data), err
	}
	// The view need not have it: it hides the copy of a document.
	if r.URL.Query().Has("source") && vault.IsNote(name) && b.env.NoVault == nil && b.env.Vault.HasFile(name) {
		data, err := b.env.Vault.ReadFile(name)
		return b.sourcePage(name, data), err
	}
	notes, err := formNotes(b, r)
	if err != nil {
		return page{}, err
	}
	n := notes[0]
	if n.Fault != nil || n.Locked {
		data, err := b.env.Vault.ReadFile(n.Name)
		return b.sourcePage(n.Name, data), err
	}
	form := editForm{Result: n, Ref: refOf(n.Note), File: n.Path, IsStale: codeDiffers(n.Code), Types: vault.Types()}
	return page{Title: "Edit", template: "edit", Content: form}, nil
}

func (b *browser) sourcePage(name string, data []byte) page {
	ref := refTo(name, vault.DigestOf(data))
	return page{Title: "Edit", template: "edit", Content: editForm{Ref: ref, File: b.env.PathOf(name), Source: textutil.Decode(data)}}
}

// supersedePage asks which of several notes holds or, of one, which other note replaces it.
func supersedePage(b *browser, r *http.Request) (page, error) {
	const mostOffered = 8
	notes, err := formNotes(b, r)
	if err != nil {
		return page{}, err
	}
	content := struct {
		Replaced *memory.Result
		Choices  []entry
	}{Choices: b.entries("choice", notes)}
	if len(notes) == 1 {
		content.Replaced = notes[0]
		var s selection
		s.Text = b.view.Notes().Complete(textutil.Clip(cmp.Or(r.URL.Query().Get("q"), notes[0].Title), longestLine))
		s.ExceptTypes = []string{vault.Summary}
		hits := b.entries("choice", b.headers(take(b.Select(s), 3*mostOffered)))
		hits = slices.DeleteFunc(hits, func(e entry) bool {
			canHold := e.InForce || slices.Equal(e.SupersededBy, []string{notes[0].ID}) // by going back to it
			return e.Ref == "" || e.Name == notes[0].Name || !canHold
		})
		content.Choices = hits[:min(len(hits), mostOffered)]
	}
	return page{Title: "Supersede", template: "supersede", Content: content}, nil
}

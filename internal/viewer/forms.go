package viewer

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"memvault/internal/memory"
	"memvault/internal/textutil"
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

// editPage has a field for each property that people change. With ?source, or
// if those cannot be read, it has the file's text instead.
func editPage(b *browser, r *http.Request) (page, error) {
	notes, err := formNotes(b, r)
	if err != nil {
		return page{}, err
	}
	n := notes[0]
	if n.Locked {
		return page{}, badRequest{errors.New("this machine has no key for that note")}
	}
	content := struct {
		*memory.Result
		Ref, Source    string
		Whole, IsStale bool
		Types          []string
	}{Result: n, Ref: refOf(n.Note), IsStale: codeDiffers(n.Code), Types: vault.Types()}
	if r.URL.Query().Has("source") || n.Fault != nil {
		data, err := b.env.Vault.ReadFile(n.Name)
		if err != nil {
			return page{}, err
		}
		content.Whole, content.Source = true, textutil.Decode(data)
		content.Ref = refOf(&vault.Note{Name: n.Name, Digest: vault.DigestOf(data)})
	}
	return page{Title: "Edit", template: "edit", Content: content}, nil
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
		hits = slices.DeleteFunc(hits, func(e entry) bool { return e.Ref == "" || e.Name == notes[0].Name })
		content.Choices = hits[:min(len(hits), mostOffered)]
	}
	return page{Title: "Supersede", template: "supersede", Content: content}, nil
}

package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"memvault/index"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A ReadOnlyError says that what was to be changed is a document, not a note.
type ReadOnlyError struct {
	ID, Path string
}

func (e *ReadOnlyError) Error() string {
	return e.Path + " is one of the sources, which memvault only reads; edit the file itself"
}

// ReadWithDocuments is Read with the documents that the setting sources names.
func (e *Env) ReadWithDocuments(ctx context.Context, freshness index.Freshness, use func(*View) error) error {
	if e.NoVault != nil {
		return e.NoVault
	}
	return e.read(ctx, withDocuments([]Source{e.Source()}), freshness, use)
}

// withDocuments adds a source for the documents of each vault that has any.
func withDocuments(vaults []Source) []Source {
	all := slices.Clip(vaults)
	for _, source := range vaults {
		if len(source.Env.Config.Sources) > 0 && source.Mirrors == "" && !source.InboxOnly {
			source.documents = source.Env.Documents(source.Env.Config)
			all = append(all, source)
		}
	}
	return all
}

func (s Source) documentOptions(ctx context.Context, freshness index.Freshness) index.Options {
	e := s.Env
	options := index.Options{
		Documents: s.documents, Dir: e.State.DocumentsIndexDir(), Vectors: e.State.VectorsDir(), Freshness: freshness,
		Key:      fmt.Sprintf("%q %q", e.Config.Sources, e.Config.Capture.IgnorePaths),
		Progress: func(done, total int) { e.Progress("indexing sources", done, total) },
	}
	if e.Private() { // one vault serves all work trees
		options.Dir += "-" + vault.DeriveID(e.Repo.GitDir)
	}
	if e.Repo != nil {
		firstCommits := sync.OnceValue(func() map[string]time.Time {
			times, _ := e.Repo.Log().FirstCommitTimes(ctx, s.documents.Bases()...) // without them, files' own times serve
			return times
		})
		options.FirstCommit = func(file string) (time.Time, error) { return firstCommits()[file], ctx.Err() }
	}
	return options
}

// admitDocuments joins a source of documents to its vault, and hides what the
// audience may not see or would see twice.
func (v *View) admitDocuments(a *annotator) {
	owner := v.sources[slices.IndexFunc(v.sources, func(other *annotator) bool { return other.Env == a.Env })]
	index.Join(owner.notes[0], a.notes[0])
	if owner == v.home {
		v.homeDocuments = a.notes
	}
	audience := v.env.Options.Audience
	if err := errors.Join(a.documents.Invalid, a.notes[0].Refused); err != nil && !a.Foreign {
		v.env.Notify(err.Error())
	}
	if audience.Guest {
		for _, base := range a.documents.Unshared() {
			for _, d := range slices.Collect(a.notes.All(index.Filter{})) {
				if file, _ := vault.DocumentOf(d.Name()); textutil.IsAtOrBelow(file, base) {
					d.Hide()
				}
			}
		}
	}
	hideCopies(owner.notes, a.notes)
	if audience.Unasked {
		hide(a.notes.Having(index.FieldType, vault.Instructions))
	}
}

// hideCopies leaves one of each document that was also imported.
func hideCopies(notes, documents index.Set) {
	origins := notes.Values(index.FieldOrigin, "")
	for _, original := range documents.Having(index.FieldID, slices.Collect(maps.Keys(origins))...) {
		copies := notes.Having(index.FieldOrigin, original.ID())
		outweighs := slices.ContainsFunc(notes.Among(copies, index.Filter{State: index.StateChecked}), func(d index.Doc) bool {
			n := d.Note()
			return n != nil && n.Outweighs(original.Note())
		})
		if outweighs {
			hide(original.Sections())
		} else {
			hide(copies)
		}
	}
}

// ownNotes returns this vault's notes, and its documents if the view has them.
func (v *View) ownNotes() index.Set {
	return slices.Concat(v.home.notes, v.homeDocuments)
}

// annotateDocument is annotate for a document. The files that it names were
// there when it was read, so only its anchors say anything of its code.
func (a *annotator) annotateDocument(r *Result) {
	r.ReadOnly = true
	r.Path, r.Section = vault.DocumentOf(r.Name)
	if len(r.Anchors) > 0 {
		r.Code = a.git.Locator.Code(r.Note)
	}
}

// loadDocument gives the opening of a long document the text of all of it.
func (v *View) loadDocument(d index.Doc, r *Result) error {
	if d.IsSection() || len(d.Sections()) == 1 {
		return nil
	}
	whole, err := d.Index().Documents.Read(r.Path)
	if err == nil && whole == nil {
		err = &fs.PathError{Op: "read", Path: r.Path, Err: fs.ErrNotExist}
	}
	if err == nil {
		r.Body = whole.Body
	}
	return err
}

// refuseDocument returns a ReadOnlyError if id, which names no note, names a document.
func (v *View) refuseDocument(id string) (refusal error) {
	if len(v.env.Config.Sources) == 0 {
		return nil
	}
	_ = v.env.ReadWithDocuments(v.ctx, index.Hook, func(all *View) error { // without them, the id is merely unknown
		d, err := all.Resolve(id)
		if ambiguous, is := errors.AsType[*AmbiguousError](err); is {
			refusal = ambiguous
		} else if err == nil && d.IsDocument() {
			file, _ := vault.DocumentOf(d.Name())
			refusal = &ReadOnlyError{d.ID(), file}
		}
		return nil
	})
	return refusal
}

// findReplaced is Find for what a note is to supersede, which may be a document.
func (tx *Tx) findReplaced(ids ...string) ([]*Result, error) {
	var results []*Result
	for _, id := range ids {
		found, err := tx.Find(id)
		if readOnly, isDocument := errors.AsType[*ReadOnlyError](err); isDocument {
			err = tx.env.ReadWithDocuments(tx.ctx, index.Hook, func(v *View) (err error) {
				found, err = v.Show(readOnly.ID)
				return err
			})
		}
		if err != nil {
			return nil, err
		}
		results = append(results, found...)
	}
	return results, nil
}

// supersedeDocument is Supersede for a document, which stays as it is.
func (tx *Tx) supersedeDocument(n, document *vault.Note) {
	n.Supersedes = append(n.Supersedes, document.ID)
	link := document.Path
	if tx.env.TrackedDir() != "" {
		link = vault.Link(&vault.Note{Name: tx.env.PathOf(n.Name)}, &vault.Note{Name: document.Path, Title: document.Title})
	}
	n.AddParagraph(tx.env.Labels().Replaces + " " + link + ".")
}

// withoutSections lists each document once.
func withoutSections(docs iter.Seq[index.Doc]) iter.Seq[index.Doc] {
	return func(yield func(index.Doc) bool) {
		docs(func(d index.Doc) bool { return d.IsSection() || yield(d) })
	}
}

// bestSections keeps one long document from filling a page of results.
func bestSections(hits iter.Seq[index.Hit]) iter.Seq[index.Hit] {
	const perDocument = 3
	return func(yield func(index.Hit) bool) {
		shown := map[vault.Digest]int{}
		hits(func(hit index.Hit) bool {
			if !hit.IsSection() {
				return yield(hit)
			}
			shown[hit.Digest()]++
			return shown[hit.Digest()] > perDocument || yield(hit)
		})
	}
}

// NoteOrDocument is ByID that also finds the documents which the setting sources names.
func (tx *Tx) NoteOrDocument(id string) *vault.Note {
	if n := tx.ByID(id); n != nil || len(tx.env.Config.Sources) == 0 {
		return n
	}
	found, err := tx.findReplaced(id)
	if err != nil || found[0].ID != id {
		return nil
	}
	return found[0].Note
}

package memory

import (
	"context"
	"iter"
	"slices"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/redact"
	"memvault/vault"
)

// A View is the notes of some vaults, for one request and one audience. It
// changes no note. Every Result that it returns is masked as the audience needs.
type View struct {
	ctx   context.Context
	env   *Env
	notes index.Set
	gate  gate
	// sources has one for each of notes, and home is this vault's, whether or not it is among them.
	sources []*annotator
	home    *annotator
	// homeDocuments are those of home, if the view has them.
	homeDocuments index.Set
	// lacksVectors says that a search met more notes than it could embed.
	lacksVectors bool
}

func newView(ctx context.Context, e *Env, sources []Source, notes index.Set, freshness index.Freshness) *View {
	v := &View{ctx: ctx, env: e, notes: notes, gate: gate{env: e}}
	git := gitstate.Options{NoWait: freshness == index.Hook}
	for i, source := range sources {
		a := &annotator{Source: source, git: source.Env.git(ctx, git), notes: notes[i : i+1]}
		if source.Env.Vault == e.Vault && source.documents == nil {
			v.home = a
		}
		v.sources = append(v.sources, a)
	}
	if v.home == nil {
		v.home = &annotator{Source: e.Source(), git: e.git(ctx, git)}
	}
	v.hidePrivate()
	return v
}

func (v *View) close() {
	v.home.git.Close()
	for _, source := range v.sources {
		if source != v.home {
			source.git.Close()
		}
	}
}

// hidePrivate hides what the audience may not see, and the notes of a mirror
// that the same project's local vault has too.
func (v *View) hidePrivate() {
	audience := v.env.Options.Audience
	if audience.Guest {
		hide(v.notes.Having(index.FieldState, index.StateInbox))
	}
	if audience.Guest && !audience.Decrypt {
		hide(v.notes.Having(index.FieldState, index.StateEncrypted))
	}
	first := map[string]*annotator{}
	for _, source := range v.sources {
		if source.documents != nil {
			v.admitDocuments(source)
			continue
		}
		if audience.Unasked && source.Foreign {
			// Another project's work in progress is not this session's to continue.
			hide(source.notes.Having(index.FieldType, vault.Summary, vault.Plan))
		}
		if local := first[source.Project]; local != nil && source.InboxOnly {
			hide(slices.DeleteFunc(slices.Collect(source.notes.All(index.Filter{})), func(d index.Doc) bool {
				return len(local.notes.Having(index.FieldID, d.ID())) == 0
			}))
		} else if local != nil {
			hide(source.notes.Having(index.FieldID, idsOf(slices.Collect(local.notes.All(index.Filter{})))...))
		} else {
			first[source.Project] = source
		}
	}
}

func hide(docs []index.Doc) {
	for _, d := range docs {
		d.Hide()
	}
}

// Env returns what the view was opened from.
func (v *View) Env() *Env { return v.env }

// Notes returns the index of the notes that the audience may see. What is to be
// shown of one comes from Header, Load or Body.
func (v *View) Notes() index.Set { return v.notes }

// Git returns what asks git about this vault's notes and their code.
func (v *View) Git() *gitstate.Resolver { return v.home.git }

// Project returns the name that this vault's notes are shown under.
func (v *View) Project() string { return v.home.Project }

// NeedsUpkeep reports whether the view has left work for the background:
// notes to index, or to embed.
func (v *View) NeedsUpkeep() bool {
	return v.lacksVectors || slices.ContainsFunc(v.ownNotes(), func(ix *index.Index) bool { return ix.Behind })
}

// Owns reports whether a note is in this work tree's own vault, where it can be changed.
func (v *View) Owns(d index.Doc) bool { return d.Index().Vault == v.env.Vault }

func (v *View) sourceOf(d index.Doc) *annotator {
	return v.sources[slices.Index(v.notes, d.Index())]
}

// Present returns the result for a note that the caller has read from d.
func (v *View) Present(d index.Doc, n *vault.Note) *Result {
	return v.gate.disclose(v.sourceOf(d).annotate(d, n))
}

// PresentIf is Present for a note that is wanted, and nil for any other, which
// the audience then has not seen.
func (v *View) PresentIf(d index.Doc, n *vault.Note, wanted func(*Result) bool) *Result {
	r := v.sourceOf(d).annotate(d, n)
	if !wanted(r) {
		return nil
	}
	return v.gate.disclose(r)
}

// Header returns a note without its body, or nil if it has just been deleted.
func (v *View) Header(d index.Doc) *Result {
	n := d.Note()
	if n == nil {
		return nil
	}
	return v.Present(d, n)
}

// Headers returns the first notes of docs, or with a limit of 0 all.
func (v *View) Headers(docs iter.Seq[index.Doc], limit int) []*Result {
	results := []*Result{}
	for d := range docs {
		if r := v.Header(d); r != nil {
			results = append(results, r)
		}
		if limit > 0 && len(results) == limit {
			break
		}
	}
	return results
}

// Recall is Header for a note that a hook may inject, and nil for any other.
func (v *View) Recall(d index.Doc) *Result {
	n := d.Note()
	if n == nil {
		return nil
	}
	return v.PresentIf(d, n, func(r *Result) bool { return r.Recallable })
}

// Load returns a note with its body.
func (v *View) Load(d index.Doc) (*Result, error) {
	n, err := d.Read()
	if err != nil {
		return nil, err
	}
	return v.Present(d, n), nil
}

// Body returns the text below a note's frontmatter, or "" if its file has just
// gone. It is masked whole, since a piece may lack what gives a secret away.
func (v *View) Body(d index.Doc) string {
	return v.mask(d.Body())
}

// Excerpt is Body in about limit bytes, and in a time that hardly depends on the note's size.
func (v *View) Excerpt(d index.Doc, limit int) string {
	return new(redact.Session).Excerpt(d.Body(), limit)
}

func (v *View) mask(text string) string {
	if v.env.Options.Audience.Masked {
		return redact.Text(text)
	}
	return text
}

// Trust says how far a note has come through git, or "" if git cannot say.
func (v *View) Trust(d index.Doc) string {
	return v.sourceOf(d).trust(d, d.Digest())
}

// Prefetch makes it quick to show these notes, however many they are.
func (v *View) Prefetch(docs iter.Seq[index.Doc]) {
	var all []anchor.Anchor
	for _, cites := range index.ReadAhead(docs, func(d index.Doc) []anchor.Anchor { return gitstate.Cites(d.Note()) }) {
		all = append(all, slices.DeleteFunc(cites, func(a anchor.Anchor) bool { return a.First == 0 })...)
	}
	v.home.git.Locator.Prefetch(all)
}

func idsOf(docs []index.Doc) []string {
	var ids []string
	for _, d := range docs {
		ids = append(ids, d.ID())
	}
	return ids
}

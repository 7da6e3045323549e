package viewer

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/vault"
)

// A detail is a whole note with all that surrounds it.
type detail struct {
	note *memory.Result
	// outgoing are the notes that it links to, and incoming those that link to it.
	outgoing, incoming []index.Doc
	// sections are the other parts of a document.
	sections []index.Doc
	// chain is the notes that it supersedes or is superseded by and so on, with
	// itself, oldest first. It is empty if there are no others.
	chain    []*memory.Result
	excerpts []excerpt
}

// Detail returns the note that id stands for, which may be on the default branch alone.
func (b *browser) Detail(id string) (*detail, error) {
	d, err := b.view.Resolve(id)
	if errors.As(err, new(*memory.NotFoundError)) {
		if merged, err := b.view.Show(id); err == nil {
			return &detail{note: merged[0]}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	n, err := b.view.Load(d)
	if err != nil {
		return nil, err
	}
	found := &detail{note: n}
	found.outgoing, found.incoming = memory.Links(d, n.Note)
	if d.IsDocument() {
		found.sections = slices.DeleteFunc(d.Sections(), func(other index.Doc) bool { return other == d })
	} else if b.view.Owns(d) {
		found.excerpts = b.excerpts(n.Note)
	}
	if chain := reach(d, b.view.Notes().Count(), kin); len(chain) > 1 {
		slices.SortFunc(chain, index.Doc.Compare)
		found.chain = b.headers(chain)
	}
	return found, nil
}

// History returns the commits that changed a note's file, newest first. The
// last is the note's own commit: the one that added it.
func (b *browser) History(ctx context.Context, n *vault.Note) ([]repo.Revision, error) {
	env := b.view.Env()
	if env.TrackedDir() == "" || n.InInbox() {
		return nil, nil
	}
	tips, err := b.view.Git().Tips()
	if err != nil || tips.Head == "" {
		return nil, err
	}
	commits, _, err := env.Repo.Log().History(ctx, tips.Head, n.Path)
	// Notes are alike enough for git to take one for another, renamed.
	for i, commit := range commits {
		if was, is := vault.NameStem(commit.Path), vault.NameStem(n.Path); was != is && was != "" && is != "" {
			return commits[:i], err
		}
	}
	return commits, err
}

// Follow returns the note that a link in the note called from leads to. Of
// several with one name, it takes the one at the path given.
func (b *browser) Follow(from, target string) (index.Doc, bool) {
	docs := referredTo(b.view.Notes(), []string{target})
	if len(docs) == 0 || strings.Contains(target, "://") {
		return index.Doc{}, false
	}
	file := strings.TrimSuffix(target, ".md") + ".md"
	exact := slices.IndexFunc(docs, func(d index.Doc) bool {
		return d.Name() == path.Join(path.Dir(from), file) || d.Name() == strings.TrimPrefix(file, "/")
	})
	return docs[max(exact, 0)], true
}

// Around returns the note that id stands for, and then the nearest by links,
// supersession and session.
func (b *browser) Around(id string, limit int) ([]*memory.Result, error) {
	d, err := b.view.Resolve(id)
	if err != nil {
		return nil, err
	}
	docs := reach(d, limit, func(d index.Doc, n *vault.Note) []index.Doc {
		outgoing, incoming := memory.Links(d, n)
		return slices.Concat(kin(d, n), outgoing, incoming, b.view.Notes().Having(index.FieldSession, cmp.Or(n.Session, n.ID)))
	})
	if notes := b.view.Headers(slices.Values(docs), 0); len(notes) > 0 {
		return notes, nil
	}
	return nil, &memory.NotFoundError{ID: id}
}

// reach returns start and what can be reached from it, nearest first.
func reach(start index.Doc, limit int, next func(index.Doc, *vault.Note) []index.Doc) []index.Doc {
	docs := []index.Doc{start}
	for i := 0; i < len(docs) && len(docs) < limit; i++ {
		n := docs[i].Note()
		if n == nil {
			continue
		}
		for _, d := range next(docs[i], n) {
			if len(docs) < limit && !slices.Contains(docs, d) {
				docs = append(docs, d)
			}
		}
	}
	return docs
}

func kin(d index.Doc, n *vault.Note) []index.Doc {
	graph := d.Index().Graph()
	return append(graph.Predecessors(n), graph.Successors(n)...)
}

func referredTo(notes index.Set, references []string) []index.Doc {
	return notes.Having(index.FieldKey, vault.LinkKeys(references)...)
}

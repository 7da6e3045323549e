package viewer

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
	"memvault/vault"
)

// What one note's page shows at most.
const (
	mostRelated  = 30
	mostExcerpts = 8
	excerptLines = 80
	excerptBytes = 16 << 10
)

// A Detail is a whole note with all that surrounds it.
type Detail struct {
	*memory.Result
	// Outgoing are the notes that it links to, and Incoming those that link to it.
	Outgoing, Incoming []*memory.Result
	// Successors supersede it. Chain is those, the notes that it supersedes and
	// so on, with itself, oldest first; it is empty if there are no others.
	Successors, Chain []*memory.Result
	Excerpts          []excerpt
}

// An excerpt is a note's anchored lines as they are today.
type excerpt struct {
	anchor.Location
	Text string
}

// Detail returns the note that id stands for.
func (b *browser) Detail(id string) (*Detail, error) {
	d, err := b.view.Resolve(id)
	if err != nil {
		return nil, err
	}
	n, err := b.view.Load(d)
	if err != nil {
		return nil, err
	}
	outgoing, incoming := memory.Links(d, n.Note)
	detail := &Detail{
		Result: n, Outgoing: b.newest(outgoing, mostRelated), Incoming: b.newest(incoming, mostRelated),
		Successors: b.Named(n.SupersededBy, mostRelated), Excerpts: b.excerpts(n.Note),
	}
	if chain := reach(d, mostRelated, kin); len(chain) > 1 {
		slices.SortFunc(chain, index.Doc.Compare)
		detail.Chain = b.newest(chain, mostRelated)
	}
	return detail, nil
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
	commits, _, err := env.Repo.History(ctx, tips.Head, n.Path)
	// Notes are alike enough for git to take one for another, renamed.
	for i, commit := range commits {
		if was, is := vault.NameStem(commit.Path), vault.NameStem(n.Path); was != is && was != "" && is != "" {
			return commits[:i], err
		}
	}
	return commits, err
}

// Named returns the newest notes that go by any of the names, oldest first.
func (b *browser) Named(references []string, limit int) []*memory.Result {
	return b.newest(referredTo(b.view.Notes(), references), limit)
}

// Follow returns the id of the note that a link in the note called from leads
// to, or "". Of several with one name, it takes the one at the path given.
func (b *browser) Follow(from, destination string) string {
	docs := referredTo(b.view.Notes(), []string{destination})
	if len(docs) == 0 || strings.Contains(destination, "://") {
		return ""
	}
	file, _, _ := strings.Cut(destination, "#")
	file = strings.TrimSuffix(file, ".md") + ".md"
	exact := slices.IndexFunc(docs, func(d index.Doc) bool {
		return d.Name() == path.Join(path.Dir(from), file) || d.Name() == strings.TrimPrefix(file, "/")
	})
	return docs[max(exact, 0)].ID()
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

// Predecessors returns the newest notes that n supersedes, oldest first.
func (b *browser) Predecessors(n *vault.Note, limit int) []*memory.Result {
	var docs []index.Doc
	for _, ix := range b.view.Notes() {
		if ix.Documents == nil { // its vault's graph has them
			docs = append(docs, ix.Graph().Predecessors(n)...)
		}
	}
	return b.newest(docs, limit)
}

func referredTo(notes index.Set, references []string) []index.Doc {
	return notes.Having(index.FieldKey, vault.LinkKeys(references)...)
}

// newest returns the notes of the last few docs.
func (b *browser) newest(docs []index.Doc, limit int) []*memory.Result {
	return b.view.Headers(slices.Values(docs[max(len(docs)-limit, 0):]), 0)
}

func (b *browser) excerpts(n *vault.Note) []excerpt {
	var excerpts []excerpt
	for _, lines := range b.view.Git().LocateAll(n) {
		hasExcerpt := lines.First > 0 || lines.State == vault.CodeGone
		if hasExcerpt && len(excerpts) < mostExcerpts {
			excerpts = append(excerpts, excerpt{lines, textAt(b.view.Env(), lines)})
		}
	}
	return excerpts
}

// textAt returns the redacted text at a location. A stranger's note can name any
// file, so it returns "" for one that capture ignores, even through a symlink.
func textAt(env *memory.Env, at anchor.Location) string {
	target, err := fsutil.Resolve(filepath.Join(env.Root, filepath.FromSlash(at.Path)))
	if err != nil || at.First == 0 {
		return ""
	}
	file, inside := env.Rel(target)
	if !inside || scrub.IsPrivate(strings.ToLower(file), env.Config.Capture.IgnorePaths) {
		return ""
	}
	data, err := gitstate.ReadCode(env.Root, file)
	if err != nil {
		return ""
	}
	lines := strings.Split(textutil.Decode(data), "\n")
	last := min(at.Last, at.First+excerptLines-1, len(lines))
	return textutil.Clip(env.Redactor().Text(strings.Join(lines[min(at.First-1, last):last], "\n")), excerptBytes)
}

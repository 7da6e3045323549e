package memory

import (
	"context"
	"sync"
	"time"

	"memvault/index"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/internal/review"
	"memvault/vault"
)

// SearchAt is Search over the notes that a commit holds, marked by its code.
func (m *Memory) SearchAt(ctx context.Context, revision string, q Query) (hits []*vault.Note, err error) {
	if len(q.Text) > MaxQuerySize {
		return nil, ErrQueryTooLong
	}
	past, err := m.openPast(ctx, revision)
	if err != nil {
		return nil, err
	}
	defer past.objects.Close()
	digests := make(map[string]vault.Digest, len(past.files))
	for name, file := range past.files {
		digests[name] = vault.DigestIn(file.Hash)
	}
	// Bodies and snippets would be read from the work tree.
	q.Keyword, q.Whole, q.Snippets = true, false, false
	err = m.read(index.Stat, func(r *reader) (err error) {
		r.Set, r.marker = r.Set[:1], m.newMarker(false, past.commit)
		if err = r.Set[0].Rewind(digests, past.notes); err == nil {
			hits, err = r.search(q)
		}
		return err
	})
	if err != nil || q.Text == "" {
		return hits, err
	}
	matcher := index.NewMatcher(q.Text)
	for _, hit := range hits {
		data, err := past.objects.Blob(past.files[hit.Name].Hash)
		if err != nil {
			return nil, err
		}
		hit.Snippet = matcher.Snippet(hit.Description + "\n" + m.Vault.Open(hit.Name, data).Body)
	}
	return hits, nil
}

// A past is the vault as one commit holds it.
type past struct {
	m           *Memory
	commit, dir string
	objects     *repo.Objects
	files       map[string]repo.Entry // by the note's name
	firstTimes  func() map[string]time.Time
}

func (m *Memory) openPast(ctx context.Context, revision string) (p *past, err error) {
	p = &past{m: m, files: map[string]repo.Entry{}}
	if p.dir, err = m.tracked(); err != nil {
		return nil, err
	}
	if p.commit, err = m.Repo.Resolve(ctx, revision); err != nil {
		return nil, err
	}
	p.objects = m.Repo.Objects(ctx).Online()
	files, err := p.objects.Files(p.commit, p.dir)
	if err != nil {
		p.objects.Close()
		return nil, err
	}
	for _, file := range files {
		if name := gitstate.NoteName(p.dir, file.Path); name != "" {
			p.files[name] = file
		}
	}
	p.firstTimes = sync.OnceValue(func() map[string]time.Time {
		times, _ := m.Repo.FirstCommitTimesAt(p.commit, m.PathOf(""))
		return times
	})
	return p, nil
}

// notes reads notes, and gives those without a date that of their first commit.
func (p *past) notes(names []string) ([]*vault.Note, error) {
	files := make([]repo.Entry, len(names))
	for i, name := range names {
		files[i] = p.files[name]
	}
	notes, err := review.Notes(p.objects, p.dir, files, p.m.Vault.Open)
	for _, n := range notes {
		if n.Created.IsZero() {
			n.Created = p.firstTimes()[n.Path]
		}
	}
	return notes, err
}

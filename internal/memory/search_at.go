package memory

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"memvault/index"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/internal/review"
	"memvault/vault"
)

// SearchAt is Search over this vault's notes as a commit holds them, judged by
// its code. The view goes on showing that commit.
func (v *View) SearchAt(revision string, q Query) ([]*Result, error) {
	past, err := openSnapshot(v.ctx, v.env, revision)
	if err != nil {
		return nil, err
	}
	defer past.objects.Close()
	if len(v.home.notes) == 0 {
		return nil, errors.New("only this project's notes can be searched in a commit")
	}
	digests := make(map[string]vault.Digest, len(past.files))
	for name, file := range past.files {
		digests[name] = vault.DigestIn(file.Hash)
	}
	hide(slices.Collect(v.homeDocuments.All(index.Filter{}))) // they are today's
	v.close()
	v.home = &annotator{Source: v.home.Source, notes: v.home.notes, git: v.env.git(v.ctx, gitstate.Options{At: past.commit})}
	v.notes, v.sources = v.home.notes, []*annotator{v.home}
	if err := v.notes[0].Rewind(digests, past.notes); err != nil {
		return nil, err
	}
	// Bodies and snippets would be read from the work tree.
	q.Keyword, q.Whole, q.Snippets = true, false, false
	results, err := v.Search(q)
	if err != nil || q.Text == "" {
		return results, err
	}
	matcher := index.NewMatcher(q.Text)
	for _, r := range results {
		data, err := past.objects.Blob(past.files[r.Name].Hash)
		if err != nil {
			return nil, err
		}
		r.Snippet = matcher.Snippet(r.Description + "\n" + v.mask(v.env.Vault.Open(r.Name, data).Body))
	}
	return results, nil
}

// A snapshot is the vault as one commit holds it.
type snapshot struct {
	vault        *vault.Vault
	commit, dir  string
	objects      *repo.Objects
	files        map[string]repo.Entry // by the note's name
	firstCommits func() map[string]time.Time
}

func openSnapshot(ctx context.Context, e *Env, revision string) (*snapshot, error) {
	dir, err := e.RequireTracked()
	if err != nil {
		return nil, err
	}
	commit, err := e.Repo.Resolve(ctx, revision)
	if err != nil {
		return nil, err
	}
	s := &snapshot{vault: e.Vault, commit: commit, dir: dir, objects: e.Repo.Objects(ctx).Online(), files: map[string]repo.Entry{}}
	files, err := s.objects.Files(commit, dir)
	if err != nil {
		s.objects.Close()
		return nil, err
	}
	for _, file := range files {
		if name := vault.NoteName(dir, file.Path); name != "" {
			s.files[name] = file
		}
	}
	s.firstCommits = sync.OnceValue(func() map[string]time.Time {
		times, _ := e.Repo.Log().FirstCommitTimesAt(ctx, commit, dir)
		return times
	})
	return s, nil
}

// notes reads notes, and gives those without a date that of their first commit.
func (s *snapshot) notes(names []string) ([]*vault.Note, error) {
	files := make([]repo.Entry, len(names))
	for i, name := range names {
		files[i] = s.files[name]
	}
	notes, err := review.Notes(s.objects, s.dir, files, s.vault.Open)
	for _, n := range notes {
		if n.Created.IsZero() {
			n.Created = s.firstCommits()[n.Path]
		}
	}
	return notes, err
}

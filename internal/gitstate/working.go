package gitstate

import (
	"context"
	"path"
	"slices"

	"memvault/internal/anchor"
	"memvault/internal/repo"
)

// MaxUntracked is how many untracked files WorkingDiffs takes in.
const MaxUntracked = 5000

// What is spent on pairing files that were edited as they were renamed.
const (
	maxPairings     = 10_000
	maxPairingBytes = 32 << 20
)

// WorkingDiffs returns how the work tree differs from a commit, with each renamed file
// paired with its old name, staged or not. A file that git does not hold as it is has no hash.
func WorkingDiffs(ctx context.Context, r *repo.Repo, objects *repo.Objects, commit string) (diffs []repo.Diff, untracked int, err error) {
	if diffs, err = r.Worktree().DiffWorking(ctx, commit, objects.IsOnline()); err != nil {
		return nil, 0, err
	}
	paths, err := r.Worktree().Untracked(ctx)
	if err != nil {
		return nil, 0, err
	}
	p := pairer{ctx: ctx, repo: r, objects: objects, commit: commit, scans: map[repo.Entry]*anchor.File{}}
	for _, d := range diffs {
		if d.To.Path == "" {
			p.deleted = append(p.deleted, d.From)
		}
	}
	for _, path := range paths[:min(len(paths), MaxUntracked)] {
		p.added = append(p.added, repo.Entry{Path: path})
	}
	diffs = slices.DeleteFunc(diffs, func(d repo.Diff) bool { return d.To.Path == "" })
	return append(diffs, p.diffs()...), len(paths), ctx.Err()
}

// A pairer pairs deleted files with untracked ones, which git does not.
type pairer struct {
	ctx     context.Context
	repo    *repo.Repo
	objects *repo.Objects
	commit  string

	deleted, added  []repo.Entry
	scans           map[repo.Entry]*anchor.File
	pairings, bytes int
}

// diffs pairs the surest first, so that a look-alike takes no file's old name.
func (p *pairer) diffs() []repo.Diff {
	always := func(_, _ repo.Entry) bool { return true }
	diffs := p.pair(func(file repo.Entry) []string { return []string{file.Path} }, always)
	diffs = append(diffs, p.pair(p.hashes, always)...)
	diffs = append(diffs, p.pair(func(file repo.Entry) []string { return []string{path.Base(file.Path)} }, p.resembles)...)
	diffs = append(diffs, p.pair(func(repo.Entry) []string { return []string{""} }, p.resembles)...)
	for _, file := range p.deleted {
		diffs = append(diffs, repo.Diff{From: file})
	}
	for _, file := range p.added {
		diffs = append(diffs, repo.Diff{To: file})
	}
	return diffs
}

// pair takes out the files that share a key and are alike.
func (p *pairer) pair(keys func(repo.Entry) []string, alike func(old, now repo.Entry) bool) (pairs []repo.Diff) {
	byKey := map[string][]repo.Entry{}
	for _, old := range p.deleted {
		for _, key := range keys(old) {
			byKey[key] = append(byKey[key], old)
		}
	}
	taken := map[repo.Entry]bool{}
	for _, now := range p.added {
		if len(pairs) == len(p.deleted) || p.ctx.Err() != nil {
			break
		}
		for _, key := range keys(now) {
			at := slices.IndexFunc(byKey[key], func(old repo.Entry) bool { return !taken[old] && alike(old, now) })
			if at >= 0 {
				old := byKey[key][at]
				taken[old] = true
				taken[now] = true
				pairs = append(pairs, repo.Diff{From: old, To: now})
				break
			}
		}
	}
	isTaken := func(file repo.Entry) bool { return taken[file] }
	p.deleted = slices.DeleteFunc(p.deleted, isTaken)
	p.added = slices.DeleteFunc(p.added, isTaken)
	return pairs
}

func (p *pairer) hashes(file repo.Entry) []string {
	if file.Hash != "" {
		return []string{file.Hash}
	}
	hashes, _, err := p.repo.Worktree().HashFile(file.Path, p.commit)
	if err != nil {
		return nil
	}
	return hashes
}

func (p *pairer) resembles(old, now repo.Entry) bool {
	p.pairings++
	return p.pairings <= maxPairings && p.scan(old).Resembles(p.scan(now))
}

// scan takes a file that cannot be read, or is past the limit, to be empty.
func (p *pairer) scan(file repo.Entry) *anchor.File {
	if p.scans[file] == nil {
		var data []byte
		switch {
		case p.bytes > maxPairingBytes:
		case file.Hash != "":
			data, _ = p.objects.Blob(file.Hash)
		default:
			data, _ = ReadCode(p.repo.Root, file.Path)
		}
		p.bytes += len(data)
		if p.bytes > maxPairingBytes {
			data = nil
		}
		p.scans[file] = anchor.Scan(data)
	}
	return p.scans[file]
}

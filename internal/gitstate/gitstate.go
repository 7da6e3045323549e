// Package gitstate works out how far a note has come through git, and what has
// become of the code that it is about. Nothing is ever written back to a note.
//
// Hooks show both, so what git says is cached. Each entry is checked against
// git's own files before it is used, and the usual path starts no process.
package gitstate

import (
	"context"
	"time"

	"memvault/internal/anchor"
	"memvault/internal/repo"
)

// How long one Resolver may look for lines that have left their file. Those
// that it has no time for are never called current, and are looked for next time.
const (
	hookSearchTimeout    = 120 * time.Millisecond
	commandSearchTimeout = 3 * time.Second
)

// Options say which files a Resolver judges by.
type Options struct {
	// Root is the folder that notes' paths start from.
	Root string
	// Repo is nil outside a repository.
	Repo *repo.Repo
	// Vault is the vault's path in the work tree, or "" if it is elsewhere.
	Vault string
	// Documents, if set, are the files outside the vault that are read as notes.
	Documents Documents
	// Cache is a folder for this work tree alone. With "", nothing is cached.
	Cache string
	// DefaultBranch overrides the branch that git names as the default.
	DefaultBranch string
	// At is the full hash of a commit to judge by, in place of the work tree.
	At string
	// NoWait is for hooks, which must answer at once.
	NoWait bool
}

// A Resolver says how far notes have come through git. It remembers what it reads,
// so make one for each request and close it. It is not safe for concurrent use.
type Resolver struct {
	*request
	Locator *Locator

	trusts  map[string]string
	blobs   map[string]*blobSet
	folders map[string]committedFolder
	// mergeBase is where the branch, or At, parts from the default branch.
	mergeBase *string
	branch    *Branch
}

// A Locator says what has become of the code that notes cite.
type Locator struct {
	*request
	// Thorough is for callers that delete what is gone: no search for a copy is left for later.
	Thorough bool
	// spentOnCopies is how long those searches have taken.
	spentOnCopies time.Duration

	files map[string]*anchor.File
	// fileBytes is how many bytes are in files.
	fileBytes int
	// committed has the files that were last read from commits, by hash, and committedBytes their size.
	committed      map[string]*anchor.File
	committedBytes int
	// prefetched has the lines that were looked for ahead of the questions.
	prefetched map[string]anchor.Location
	// precomputed is what Prepare stored, and recording what it is gathering.
	precomputed, recording *precomputed

	touched map[string]map[string]bool
	logs    map[string][]repo.Revision
	renamed map[string]string
	status  *[]repo.FileStatus

	branchesSig string
	unmerged    *[]repo.Branch

	renameList    *string
	missedRenames bool
}

// A request is what a Resolver shares with its Locator.
type request struct {
	Options
	ctx   context.Context
	cache cache

	tips    *repo.Tips
	tipsErr error

	// These are set once git's objects have to be read.
	search     context.Context
	stopSearch func()
	objects    *repo.Objects
}

// New returns a Resolver. It reads nothing until it is asked something.
func New(ctx context.Context, o Options) *Resolver {
	shared := &request{Options: o, ctx: ctx, cache: cache(o.Cache)}
	locator := &Locator{
		request:   shared,
		files:     map[string]*anchor.File{},
		committed: map[string]*anchor.File{},
		touched:   map[string]map[string]bool{},
		logs:      map[string][]repo.Revision{},
		renamed:   map[string]string{},
	}
	return &Resolver{request: shared, Locator: locator, trusts: map[string]string{}, blobs: map[string]*blobSet{}}
}

// Close frees the files and processes that the Resolver holds.
func (r *Resolver) Close() {
	for _, set := range r.blobs {
		set.close()
	}
	if r.search != nil {
		r.objects.Close()
		r.stopSearch()
	}
}

// Tips returns the commit that is checked out, and that of the default branch.
func (r *request) Tips() (repo.Tips, error) {
	if r.Repo == nil {
		return repo.Tips{}, repo.ErrNotFound
	}
	if r.tips == nil {
		// The signature comes first: if git moves a ref meanwhile, it will not match again.
		tips, err := cached(r.cache, "tips", r.Repo.TipsSig(r.DefaultBranch), func() (repo.Tips, error) {
			return r.Repo.Tips(r.ctx, r.DefaultBranch)
		})
		if r.At != "" {
			tips.Head = r.At
		}
		r.tips, r.tipsErr = &tips, err
	}
	return *r.tips, r.tipsErr
}

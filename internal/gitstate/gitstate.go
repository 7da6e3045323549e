// Package gitstate works out how far a note has come through git, and what has
// become of the code that it is about. Nothing is ever written back to a note.
//
// Hooks show marks, so what git says is cached. Each entry is checked against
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
	hurriedSearch = 120 * time.Millisecond
	patientSearch = 3 * time.Second
)

// Options say which files a Resolver judges by.
type Options struct {
	// Root is the folder that notes' paths start from.
	Root string
	// Repo is nil outside a repository.
	Repo *repo.Repo
	// Vault is the vault's path in the work tree, or "" if it is elsewhere.
	Vault string
	// Cache is a folder for this work tree alone. With "", nothing is cached.
	Cache string
	// DefaultBranch overrides the branch that git names as the default.
	DefaultBranch string
	// At is the full hash of a commit to judge by, in place of the work tree.
	At string
	// NoWait is for hooks, which must answer at once.
	NoWait bool
}

// A Resolver remembers what it reads, so make one for each request and close it.
// It is not safe for concurrent use.
type Resolver struct {
	Options
	cache cache

	tips    *repo.Tips
	tipsErr error
	trusts  map[string]string
	blobs   map[string]*blobSet
	files   map[string]*anchor.File
	// held is how many bytes are in files.
	held int
	// foreseen has the lines that were looked for ahead of the questions.
	foreseen map[string]anchor.Location
	// cut is where At parts from the default branch.
	cut    *string
	branch *Branch
	// ready is what was prepared, and preparing what is being.
	ready, preparing *ready

	// These are set once some lines have to be looked for.
	search     context.Context
	stopSearch func()
	objects    *repo.Objects
	touched    map[string]map[string]bool
	logs       map[string][]repo.Revision
	renamed    map[string]string
	pending    *[]repo.FileStatus
}

// New returns a Resolver. It reads nothing until it is asked something.
func New(o Options) *Resolver {
	return &Resolver{
		Options: o,
		cache:   cache(o.Cache),
		trusts:  map[string]string{},
		logs:    map[string][]repo.Revision{},
		renamed: map[string]string{},
		blobs:   map[string]*blobSet{},
		files:   map[string]*anchor.File{},
		touched: map[string]map[string]bool{},
	}
}

// Close frees the files and processes that the Resolver holds.
func (m *Resolver) Close() {
	for _, set := range m.blobs {
		set.close()
	}
	if m.search != nil {
		m.objects.Close()
		m.stopSearch()
	}
}

// Tips returns the commit that is checked out, and that of the default branch.
func (m *Resolver) Tips() (repo.Tips, error) {
	if m.Repo == nil {
		return repo.Tips{}, repo.ErrNotFound
	}
	if m.tips == nil {
		// The stamp comes first: if git moves a ref meanwhile, it will not match again.
		tips, err := remember(m.cache, "tips", m.Repo.TipsSig(m.DefaultBranch), func() (repo.Tips, error) {
			return m.Repo.Tips(context.Background(), m.DefaultBranch)
		})
		if m.At != "" {
			tips.Head = m.At
		}
		m.tips, m.tipsErr = &tips, err
	}
	return *m.tips, m.tipsErr
}

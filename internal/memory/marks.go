package memory

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/recall"
	"memvault/internal/repo"
	"memvault/vault"
)

// newMarker returns what asks git about notes, for one request. With at, a
// commit's hash, it judges by that commit and not by the work tree.
func (m *Memory) newMarker(hurried bool, at string) *gitstate.Resolver {
	cache := filepath.Join(m.State.Worktree, "git")
	if m.Private() { // one vault serves all work trees
		cache = filepath.Join(cache, vault.DeriveID(filepath.Base(m.Repo.GitDir)))
	}
	return gitstate.New(gitstate.Options{
		Root: m.Root, Repo: m.Repo, Vault: m.trackedPath(), At: at, NoWait: hurried,
		Cache: cache, DefaultBranch: m.Config.DefaultBranch,
	})
}

// meetGit starts, in a fresh clone, to list the notes that are merged, which
// takes as long as listing those on disk. Call wait before asking a marker.
func (m *Memory) meetGit() (wait func()) {
	var meeting sync.WaitGroup
	if git := m.newMarker(true, ""); m.Repo != nil && !fsutil.Exists(git.Cache) {
		meeting.Go(func() {
			defer func() { _ = recover() }() // the hook meets the same damage itself, and outlives it
			defer git.Close()
			git.OnDefault("")
		})
	}
	return meeting.Wait
}

// trackedPath returns the vault's path in the work tree, or "" if git does not
// see the vault.
func (p Place) trackedPath() string {
	if p.Repo == nil || p.Private() {
		return ""
	}
	path, _ := p.relative(p.Vault.Dir)
	return path
}

// git returns the reader's marker, which costs nothing until it is used.
func (r *reader) git() *gitstate.Resolver {
	if r.marker == nil {
		r.marker = r.m.newMarker(r.Set[0].Freshness == index.Hook, "")
	}
	return r.marker
}

// close frees what the reader, and those of other projects, opened to ask git.
func (r *reader) close() {
	if r.marker != nil {
		r.marker.Close()
	}
	for _, other := range r.others {
		other.close()
	}
}

// trust says how far a note has come through git, or "" if git cannot say.
func (r *reader) trust(d index.Doc) string {
	return r.trustOfBytes(d, d.Digest())
}

// trustOfBytes is trust for a note that was read again, and may be newer than the index.
func (r *reader) trustOfBytes(d index.Doc, digest vault.Digest) string {
	if strings.HasPrefix(d.Name(), vault.Inbox+"/") {
		return vault.TrustInbox
	}
	if r.m.mirror != nil {
		return vault.TrustMerged
	}
	trust, err := r.git().TrustOf(r.m.Vault, d.Name(), digest)
	r.doubt(err)
	return trust
}

// doubt logs, once a request, why git could not be asked. The notes are still
// worth showing without their marks.
func (r *reader) doubt(err error) {
	if err != nil && !r.doubted {
		r.doubted = true
		r.m.Log.Info("notes are shown without some of their marks", "error", err)
	}
}

// places returns where the lines and files that a note cites are today.
func (r *reader) places(n *vault.Note) []anchor.Location {
	return r.git().LocateAll(n)
}

// foresee makes it quick to mark these notes, however many they are.
func (r *reader) foresee(docs iter.Seq[index.Doc]) {
	var all []anchor.Anchor
	for _, cites := range index.ReadAhead(docs, func(d index.Doc) []anchor.Anchor { return gitstate.Cites(d.Note()) }) {
		all = append(all, slices.DeleteFunc(cites, func(a anchor.Anchor) bool { return a.First == 0 })...)
	}
	r.git().Prefetch(all)
}

// branch returns how this branch stands to the default one.
func (r *reader) branch() gitstate.Branch {
	b, err := r.git().Branch()
	r.doubt(err)
	return b
}

// markFromGit adds the marks that git and the code give a note.
func (r *reader) markFromGit(d index.Doc, n *vault.Note) {
	if n.Trust = r.trustOfBytes(d, n.Digest); r.m.mirror != nil {
		return // it is the default branch, without its code
	}
	n.Code = r.git().Code(n)
	for _, successor := range r.incomingSuccessors(n) {
		if !slices.Contains(n.SupersededBy, successor.ID) {
			n.SupersededBy = append(n.SupersededBy, successor.ID)
		}
	}
}

// incomingSuccessors returns the notes that supersede n on the default branch,
// and were merged after this branch was cut.
func (r *reader) incomingSuccessors(n *vault.Note) []*vault.Note {
	var found []*vault.Note
	for _, other := range r.branch().Incoming {
		if other.ID != n.ID && !strings.HasPrefix(other.Status, "rejected") && slices.ContainsFunc(other.Supersedes, func(reference string) bool {
			return slices.Contains(n.Keys(), vault.LinkKey(reference))
		}) {
			found = append(found, other)
		}
	}
	return found
}

// displaced reports whether other notes take a marked note out of automatic
// recall. Only a merged note does that to a merged decision: anyone can open a
// branch, and until it is merged the team has not changed its mind.
func (r *reader) displaced(d index.Doc, n *vault.Note) bool {
	for source, other := range r.others {
		if source.Vault == d.Index().Vault {
			return other.displaced(d, n)
		}
	}
	if slices.ContainsFunc(r.branch().Incoming, func(newer *vault.Note) bool { return newer.ID == n.ID && amends(newer, n) }) {
		return true
	}
	if len(n.SupersededBy) == 0 {
		return false
	}
	if n.Type != vault.Decision || n.Trust != vault.TrustMerged && !r.git().OnDefault(n.Path) {
		return true
	}
	return len(r.incomingSuccessors(n)) > 0 ||
		slices.ContainsFunc(successors(d, n), func(s index.Doc) bool { return r.trust(s) == vault.TrustMerged })
}

// amends reports whether the default branch's version of a committed note says
// something else than this branch's.
func amends(newer, n *vault.Note) bool {
	return n.Trust == vault.TrustBranch && (newer.Title != n.Title || newer.Description != n.Description || newer.Status != n.Status)
}

// mergedSince returns the decisions in force on the default branch that this
// branch lacks, newest first.
func (r *reader) mergedSince() []*vault.Note {
	return slices.DeleteFunc(slices.Clone(r.branch().Incoming), func(n *vault.Note) bool {
		if n.Type != vault.Decision || n.Retired() || len(r.incomingSuccessors(n)) > 0 {
			return true
		}
		return slices.ContainsFunc(r.Set[:1].Having(index.FieldID, n.ID), func(d index.Doc) bool {
			own := r.card(d)
			return own != nil && !amends(n, own)
		})
	})
}

// showMerged returns, whole, a note that was merged since this branch was cut,
// so that an id which recall has given can be read. It returns nil for any other.
func (r *reader) showMerged(id string) *vault.Note {
	i := slices.IndexFunc(r.branch().Incoming, func(n *vault.Note) bool {
		return n.ID == id || len(id) >= vault.MinPrefix && strings.HasPrefix(n.ID, id)
	})
	if i < 0 {
		return nil
	}
	incoming := r.branch().Incoming[i]
	tips, _ := r.git().Tips()
	objects := r.m.Repo.Objects(context.Background()).Online()
	defer objects.Close()
	data, err := objects.File(tips.Default, incoming.Path)
	if err != nil {
		return nil
	}
	n := vault.Parse(r.m.nameOf(incoming.Path), data)
	n.Path, n.Project, n.Trust = incoming.Path, r.m.Project(), vault.TrustMerged
	return n
}

// History returns the commits that changed a note's file, newest first. The
// last is the note's own commit: the one that added it.
func (m *Memory) History(n *vault.Note) ([]repo.Revision, error) {
	git := m.newMarker(false, "")
	defer git.Close()
	if git.Vault == "" || n.InInbox() {
		return nil, nil
	}
	tips, err := git.Tips()
	if err != nil || tips.Head == "" {
		return nil, err
	}
	commits, _, err := m.Repo.History(context.Background(), tips.Head, n.Path)
	// Notes are alike enough for git to take one for another, renamed.
	for i, commit := range commits {
		if was, is := vault.NameStem(commit.Path), vault.NameStem(n.Path); was != is && was != "" && is != "" {
			return commits[:i], err
		}
	}
	return commits, err
}

// warmMarks asks git, at leisure, what the next session's first hook will need.
func (m *Memory) warmMarks() error {
	return m.read(index.Hook, func(r *reader) error {
		r.marker = m.newMarker(false, "")
		r.marker.Prepare(func() { m.recaller(r, recall.Told{}).AtStart(r.situation()) })
		return nil
	})
}

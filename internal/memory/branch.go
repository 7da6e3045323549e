package memory

import (
	"slices"
	"strings"

	"memvault/index"
	"memvault/vault"
)

// A BranchContext is where in the repository a session starts.
type BranchContext struct {
	// Focus are the files and folders that it is likely to be about.
	Focus []string
	// Merged are the decisions in force on the default branch that this branch lacks, newest first.
	Merged []*Result
	// OtherBranchDrafts are recent drafts that were written on another branch.
	OtherBranchDrafts []*Result
}

// BranchContext returns what a session that starts here is likely to be about,
// and what its branch does not show.
func (v *View) BranchContext() BranchContext {
	e, home := v.env, v.home
	c := BranchContext{Focus: slices.Clone(home.branch().Changed)}
	if folder, inside := e.Rel(e.Dir); inside && folder != "." {
		c.Focus = append(c.Focus, folder)
	}
	for _, n := range home.branch().Incoming {
		if v.isMissing(n) {
			c.Merged = append(c.Merged, v.gate.disclose(AsMerged(n)))
		}
	}
	if e.Repo == nil {
		return c
	}
	owns := home.git.Locator.DraftOwner()
	for _, d := range v.RecentDrafts() {
		n := d.Note()
		if n != nil && !owns(n) && !home.git.Committed(e.PathOf(n.Name)) {
			c.OtherBranchDrafts = append(c.OtherBranchDrafts, v.gate.disclose(&Result{Note: n}))
		}
	}
	return c
}

// MergedVersion returns the decision in force on the default branch that this
// branch has retired or reworded as d, with an excerpt of its body at most. Otherwise it returns nil.
func (v *View) MergedVersion(d index.Doc) *Result {
	own := d.Note()
	if own == nil || own.Type != vault.Decision || !slices.Contains(v.ownNotes(), d.Index()) {
		return nil
	}
	for _, n := range v.home.branch().Incoming {
		if n.ID == own.ID && v.isMissing(n) {
			return v.gate.disclose(AsMerged(new(*n)))
		}
	}
	return nil
}

// AsMerged returns the result for a note or a document that was read from the default branch.
func AsMerged(n *vault.Note) *Result {
	return &Result{Note: n, Trust: vault.TrustMerged, ReadOnly: n.IsDocument()}
}

// isMissing reports whether a note of the default branch is a decision in force that this branch lacks.
func (v *View) isMissing(merged *vault.Note) bool {
	return merged.Type == vault.Decision && v.home.incoming().InForce(merged) && !v.has(merged)
}

// has reports whether the work tree has a merged note, as the default branch words it.
func (v *View) has(merged *vault.Note) bool {
	return slices.ContainsFunc(v.ownNotes().Having(index.FieldID, merged.ID), func(d index.Doc) bool {
		n := d.Note()
		return n != nil && !v.home.amendedUpstream(&Result{Note: n, Trust: v.home.trust(d, n.Digest)})
	})
}

// RecentDrafts returns the uncommitted notes among this vault's newest.
func (v *View) RecentDrafts() []index.Doc {
	const recent = 30 // `status` finds them all
	if v.env.TrackedDir() == "" {
		return nil
	}
	var drafts []index.Doc
	looked := 0
	for d := range v.home.notes.Newest(index.Filter{ExceptState: index.StateInbox}) {
		if looked++; looked > recent {
			break
		}
		if v.Trust(d) == vault.TrustDraft {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// loadMerged returns, whole, a note that was merged since this branch was cut,
// so that an id which recall has given can be read. It returns nil for any other.
func (v *View) loadMerged(id string) *Result {
	incoming := v.home.branch().Incoming
	i := slices.IndexFunc(incoming, func(n *vault.Note) bool {
		return n.ID == id || len(id) >= vault.MinPrefix && strings.HasPrefix(n.ID, id)
	})
	if i < 0 {
		return nil
	}
	path := incoming[i].Path
	tips, _ := v.home.git.Tips()
	objects := v.env.Repo.Objects(v.ctx).Online()
	defer objects.Close()
	data, err := objects.File(tips.Default, path)
	if err != nil {
		return nil
	}
	var n *vault.Note
	if incoming[i].IsDocument() {
		n = vault.ParseDocument(path, data)
	} else {
		n = v.env.Vault.Open(vault.NoteName(v.env.TrackedDir(), path), data)
	}
	if n == nil {
		return nil
	}
	n.Path = path
	merged := AsMerged(n)
	merged.Project = v.Project()
	return v.gate.disclose(merged)
}

package memory

import (
	"path"
	"slices"

	"memvault/index"
	"memvault/internal/gitstate"
	"memvault/vault"
)

// An annotator works out what one vault, its git history and its code say of its notes.
type annotator struct {
	Source
	notes index.Set
	git   *gitstate.Resolver
	// merged is the graph of the notes merged since this branch was cut, once it is needed.
	merged *vault.Graph[*vault.Note]
	// compared is what branch returns, once it is needed.
	compared *gitstate.Branch
	logged   bool
}

func (a *annotator) annotate(d index.Doc, n *vault.Note) *Result {
	r := &Result{Note: n, Project: a.Project, Foreign: a.Foreign, Trust: a.trust(d, n.Digest)}
	switch {
	case a.documents != nil:
		a.annotateDocument(r)
	case a.Mirrors != "": // it is the default branch, without its code
		n.Path = path.Join(a.Mirrors, n.Name)
	default:
		n.Path = a.Env.PathOf(n.Name)
		r.Unshared = a.Env.TrackedDir() == ""
		r.Code = a.git.Locator.Code(n)
		if r.Code != vault.CodeCurrent {
			r.TriedOn = a.git.Locator.TriedOn(n, r.Trust == vault.TrustMerged)
			r.Unlanded = r.TriedOn != ""
		}
	}
	here := d.Index().Graph().Replacements(n)
	var upstream []*vault.Note
	if len(a.branch().Incoming) > 0 {
		upstream = a.incoming().Successors(n)
	}
	r.SupersededBy = idsOf(here)
	for _, successor := range upstream {
		if !slices.Contains(r.SupersededBy, successor.ID) {
			r.SupersededBy = append(r.SupersededBy, successor.ID)
		}
	}
	r.InForce = !n.Retired() && len(r.SupersededBy) == 0
	stands := r.InForce || !n.Retired() && len(upstream) == 0 && (a.outranks(r, here) || a.noneLanded(here))
	r.Recallable = stands && !n.Locked && n.Type != vault.Instructions && !a.amendedUpstream(r)
	return r
}

// outranks reports whether a merged decision is superseded only by notes that
// are not merged. Anyone can open a branch, and until it is merged the team has
// not changed its mind.
func (a *annotator) outranks(r *Result, successors []index.Doc) bool {
	// A record's sections stand with it.
	if r.Type != vault.Decision && !r.ReadOnly || r.Trust != vault.TrustMerged && !a.git.OnDefault(r.Path) {
		return false
	}
	return !slices.ContainsFunc(successors, func(d index.Doc) bool { return a.trust(d, d.Digest()) == vault.TrustMerged })
}

// noneLanded reports whether the successors are all about another branch's work, which changes nothing here.
func (a *annotator) noneLanded(successors []index.Doc) bool {
	return !slices.ContainsFunc(successors, func(d index.Doc) bool {
		n := d.Note()
		if n == nil || a.Mirrors != "" || a.trust(d, n.Digest) == vault.TrustMerged {
			return true
		}
		n.Path = a.Env.PathOf(n.Name)
		return a.git.Locator.TriedOn(n, false) == ""
	})
}

// amendedUpstream reports whether the default branch's version of a committed
// note says something else than this branch's.
func (a *annotator) amendedUpstream(r *Result) bool {
	if r.Trust != vault.TrustBranch {
		return false
	}
	return slices.ContainsFunc(a.branch().Incoming, func(newer *vault.Note) bool {
		same := newer.Title == r.Title && newer.Description == r.Description && newer.Status == r.Status
		return newer.ID == r.ID && (!same || slices.Contains(a.branch().Rewritten, r.ID))
	})
}

// trust takes the digest of the note's bytes, which may be newer than the index.
func (a *annotator) trust(d index.Doc, digest vault.Digest) string {
	if vault.InInbox(d.Name()) {
		return vault.TrustInbox
	}
	if a.Mirrors != "" {
		return vault.TrustMerged
	}
	if d.IsDocument() {
		file, _ := vault.DocumentOf(d.Name())
		trust, err := a.git.TrustOfDocument(file, digest, d.Index().Documents.ReadFile)
		a.logGitError(err)
		return trust
	}
	trust, err := a.git.TrustOf(a.Env.Vault, d.Name(), digest)
	a.logGitError(err)
	return trust
}

// branch returns how this branch stands to the default one.
func (a *annotator) branch() gitstate.Branch {
	if a.compared == nil {
		b, err := a.git.Branch()
		a.logGitError(err)
		decisions, rewritten := a.decryptMerged(b.Encrypted)
		b.Incoming = append(decisions, b.Incoming...)
		b.Rewritten = append(rewritten, b.Rewritten...)
		a.compared = &b
	}
	return *a.compared
}

// decryptMerged returns the default branch's decisions among the encrypted notes at paths,
// and the ids of those that this branch has rewritten. Only these have an excerpt for a body.
func (a *annotator) decryptMerged(paths []string) (decisions []*vault.Note, rewritten []string) {
	if a.Env.Options.Audience.Guest {
		return nil, nil
	}
	for _, file := range paths {
		stored, err := a.git.MergedFile(file)
		if err != nil {
			continue
		}
		if n := a.Env.Vault.Open(vault.NoteName(a.Env.TrackedDir(), file), stored); !n.Locked && n.Type == vault.Decision {
			body := n.Body
			n.Path, n.Body = file, ""
			if own, err := a.Env.Vault.Read(n.Name); err == nil && gitstate.Rewrites(own.Body, body) {
				n.Body = gitstate.Excerpt(body)
				rewritten = append(rewritten, n.ID)
			}
			decisions = append(decisions, n)
		}
	}
	return decisions, rewritten
}

func (a *annotator) incoming() *vault.Graph[*vault.Note] {
	if a.merged == nil {
		a.merged = new(vault.GraphOf(a.branch().Incoming))
	}
	return a.merged
}

// logGitError logs, once a request, why git could not be asked. The notes are
// still worth showing without its answers.
func (a *annotator) logGitError(err error) {
	if err != nil && !a.logged {
		a.logged = true
		a.Env.Log.Info("notes are shown without some of their marks", "error", err)
	}
}

package drafts

import (
	"context"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// TendCopies copies the recent drafts that were written or edited by hand, and
// lets go of the copies that a commit now holds.
func TendCopies(ctx context.Context, e *memory.Env) error {
	defer releaseCopies(ctx, e)
	return e.Read(ctx, index.Hook, func(v *memory.View) error {
		for _, d := range v.RecentDrafts() {
			e.SaveCopies(d.Name())
		}
		return nil
	})
}

// releaseCopies drops the copies of committed notes, those of removed work trees too.
func releaseCopies(ctx context.Context, e *memory.Env) {
	if e.TrackedDir() == "" {
		return
	}
	git := e.Git(ctx)
	defer git.Close()
	isCommitted := func(stored []byte) bool {
		trust, _ := git.Trust(stored)
		// A commit on no branch is known only to this work tree's reflog.
		return len(stored) > 0 && (trust == vault.TrustMerged || trust == vault.TrustBranch && e.Repo.Branch() != "")
	}
	own := e.State.Copies(e.Vault)
	for _, copies := range append(own.Orphans(), own) {
		for _, name := range copies.List(false) {
			original, _ := copies.Vault.ReadStored(name)
			if isCommitted(original) || isCommitted(copies.Read(name)) {
				_ = copies.Drop(name) // the next time will try again
			}
		}
	}
}

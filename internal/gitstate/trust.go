package gitstate

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"memvault/internal/repo"
	"memvault/vault"
)

// TrustOf says whether a note outside the inbox is merged, on this branch or a
// draft. For a vault that git does not see, it returns "". If git cannot tell, the
// error comes with the least that is certain, which is never merged.
func (r *Resolver) TrustOf(v *vault.Vault, name string, digest vault.Digest) (string, error) {
	if trust, known := r.trusts[name]; known || r.Vault == "" {
		return trust, nil
	}
	// Most notes are merged, byte for byte, and need not be read.
	if !vault.IsEncrypted(name) {
		if held, _ := r.defaultHas(digest.String()); held {
			return vault.TrustMerged, nil
		}
	}
	var data []byte
	var err error
	if r.At != "" {
		if r.forkPoint() == r.At {
			return vault.TrustMerged, nil // though it may have been edited since
		}
		data, err = r.objectReader().File(r.At, path.Join(r.Vault, name))
	} else {
		data, err = v.ReadStored(name)
	}
	if err != nil {
		return vault.TrustDraft, err
	}
	r.trusts[name], err = r.Trust(data)
	return r.trusts[name], err
}

// forkPoint returns where this branch, or At, parts from the default branch, or "".
func (r *Resolver) forkPoint() string {
	if r.mergeBase == nil {
		r.mergeBase = new(string)
		if tips, _ := r.Tips(); tips.Head != "" && tips.Default != "" {
			*r.mergeBase, _ = r.Repo.MergeBase(r.ctx, tips.Head, tips.Default)
		}
	}
	return *r.mergeBase
}

// Trust is TrustOf for the bytes of a note, wherever they lie.
func (r *Resolver) Trust(data []byte) (string, error) {
	tips, err := r.Tips()
	if withoutGit(err) {
		return "", err
	} else if err != nil {
		return vault.TrustDraft, err
	}
	hashes := repo.BlobHashes(data, cmp.Or(tips.Head, tips.Default))
	merged, mergedErr := r.defaultHas(hashes...)
	if merged {
		return vault.TrustMerged, nil
	}
	committed, err := r.commitHas(tips.Head, hashes...)
	if committed {
		return vault.TrustBranch, mergedErr
	}
	return vault.TrustDraft, cmp.Or(mergedErr, err)
}

// OnDefault reports whether the default branch has a note at path, whatever this
// branch has done to its bytes. If git cannot tell, it may, and that counts.
func (r *Resolver) OnDefault(path string) bool {
	held, err := r.defaultHas(pathHash(path))
	return held || err != nil && !withoutGit(err)
}

// defaultHas is commitHas for the default branch. A fetch leaves a treeless clone without
// the files of that branch's tip. Then what it had where this branch left it is
// known to be merged, and of anything else the error says that it is not known.
func (r *Resolver) defaultHas(hashes ...string) (bool, error) {
	tips, err := r.Tips()
	if err != nil {
		return false, err
	}
	held, err := r.commitHas(tips.Default, hashes...)
	if err != nil {
		held, _ = r.commitHas(r.forkPoint(), hashes...)
	}
	if held {
		return true, nil
	}
	return false, err
}

// Committed is OnDefault for the branch that is checked out.
func (r *Resolver) Committed(path string) bool {
	tips, _ := r.Tips()
	held, _ := r.commitHas(tips.Head, pathHash(path))
	return held
}

// commitHas reports whether a commit's vault has any of the hashes of files or paths.
func (r *Resolver) commitHas(commit string, hashes ...string) (bool, error) {
	if commit == "" || r.Vault == "" {
		return false, nil
	}
	set, err := r.blobsOf(commit)
	return err == nil && slices.ContainsFunc(hashes, set.has), err
}

// withoutGit reports whether err says that notes have no trust here at all.
func withoutGit(err error) bool {
	return errors.Is(err, repo.ErrNotFound) || errors.Is(err, repo.ErrNoGit)
}

func pathHash(path string) string {
	return vault.DigestOf([]byte(path)).String()
}

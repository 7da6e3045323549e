package gitstate

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"memvault/internal/repo"
	"memvault/vault"
)

// TrustOf says whether a note outside the inbox is merged, on this branch or a
// draft. For a vault that git does not see, it returns "". If git cannot tell, the
// error comes with the least that is certain, which is never merged.
func (m *Resolver) TrustOf(v *vault.Vault, name string, digest vault.Digest) (string, error) {
	if trust, known := m.trusts[name]; known || m.Vault == "" {
		return trust, nil
	}
	// Most notes are merged, byte for byte, and need not be read.
	if !vault.IsEncrypted(name) {
		if held, _ := m.merged(digest.String()); held {
			return vault.TrustMerged, nil
		}
	}
	var data []byte
	var err error
	if m.At != "" {
		if m.forkPoint() == m.At {
			return vault.TrustMerged, nil // though it may have been edited since
		}
		data, err = m.history().File(m.At, path.Join(m.Vault, name))
	} else {
		data, err = v.ReadStored(name)
	}
	if err != nil {
		return vault.TrustDraft, err
	}
	m.trusts[name], err = m.Trust(data)
	return m.trusts[name], err
}

// forkPoint returns where this branch, or At, parts from the default branch, or "".
func (m *Resolver) forkPoint() string {
	if m.cut == nil {
		m.cut = new(string)
		if tips, _ := m.Tips(); tips.Head != "" && tips.Default != "" {
			*m.cut, _ = m.Repo.MergeBase(context.Background(), tips.Head, tips.Default)
		}
	}
	return *m.cut
}

// Trust is TrustOf for the bytes of a note, wherever they lie.
func (m *Resolver) Trust(data []byte) (string, error) {
	tips, err := m.Tips()
	if errors.Is(err, repo.ErrNotFound) || errors.Is(err, repo.ErrNoGit) {
		return "", err
	} else if err != nil {
		return vault.TrustDraft, err
	}
	hashes := repo.BlobHashes(data, cmp.Or(tips.Head, tips.Default))
	merged, mergedErr := m.merged(hashes...)
	if merged {
		return vault.TrustMerged, nil
	}
	committed, err := m.holds(tips.Head, hashes...)
	if committed {
		return vault.TrustBranch, mergedErr
	}
	return vault.TrustDraft, cmp.Or(mergedErr, err)
}

// OnDefault reports whether the default branch has a note at path, whatever this
// branch has done to its bytes. If git cannot tell, it may, and that counts.
func (m *Resolver) OnDefault(path string) bool {
	held, err := m.merged(pathHash(path))
	return held || err != nil && !errors.Is(err, repo.ErrNotFound) && !errors.Is(err, repo.ErrNoGit)
}

// merged is holds for the default branch. A fetch leaves a treeless clone without
// the files of that branch's tip. Then what it had where this branch left it is
// known to be merged, and of anything else the error says that it is not known.
func (m *Resolver) merged(hashes ...string) (bool, error) {
	tips, err := m.Tips()
	if err != nil {
		return false, err
	}
	held, err := m.holds(tips.Default, hashes...)
	if err != nil {
		held, _ = m.holds(m.forkPoint(), hashes...)
	}
	if held {
		return true, nil
	}
	return false, err
}

// Committed is OnDefault for the branch that is checked out.
func (m *Resolver) Committed(path string) bool {
	tips, _ := m.Tips()
	held, _ := m.holds(tips.Head, pathHash(path))
	return held
}

// holds reports whether a commit's vault has any of the hashes of files or paths.
func (m *Resolver) holds(commit string, hashes ...string) (bool, error) {
	if commit == "" || m.Vault == "" {
		return false, nil
	}
	set, err := m.blobsOf(commit)
	return err == nil && slices.ContainsFunc(hashes, set.has), err
}

func pathHash(path string) string {
	return vault.DigestOf([]byte(path)).String()
}

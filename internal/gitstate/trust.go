package gitstate

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"memvault/internal/repo"
	"memvault/vault"
)

// TrustOf says whether a note outside the inbox is merged, on this branch or a
// draft. For a vault that git does not see, it returns "".
func (m *Resolver) TrustOf(v *vault.Vault, name string, digest vault.Digest) (string, error) {
	if trust, known := m.trusts[name]; known || m.Vault == "" {
		return trust, nil
	}
	// Most notes are merged, byte for byte, and need not be read.
	if tips, _ := m.Tips(); !vault.IsEncrypted(name) {
		if held, _ := m.holds(tips.Default, digest.String()); held {
			return vault.TrustMerged, nil
		}
	}
	var data []byte
	var err error
	if m.At != "" {
		if m.atIsMerged() {
			return vault.TrustMerged, nil // though it may have been edited since
		}
		data, err = m.history().File(m.At, path.Join(m.Vault, name))
	} else {
		data, err = v.ReadStored(name)
	}
	if err == nil {
		m.trusts[name], err = m.Trust(data)
	}
	return m.trusts[name], err
}

// atIsMerged reports whether At is in the default branch's history.
func (m *Resolver) atIsMerged() bool {
	if m.cut == nil {
		m.cut = new(string)
		if tips, _ := m.Tips(); tips.Default != "" {
			*m.cut, _ = m.Repo.MergeBase(context.Background(), m.At, tips.Default)
		}
	}
	return *m.cut == m.At
}

// Trust is TrustOf for the bytes of a note, wherever they lie.
func (m *Resolver) Trust(data []byte) (string, error) {
	tips, err := m.Tips()
	if err != nil {
		return "", err
	}
	hashes := repo.BlobHashes(data, cmp.Or(tips.Head, tips.Default))
	for _, tip := range []struct{ commit, trust string }{{tips.Default, vault.TrustMerged}, {tips.Head, vault.TrustBranch}} {
		if held, err := m.holds(tip.commit, hashes...); err != nil {
			return "", err
		} else if held {
			return tip.trust, nil
		}
	}
	return vault.TrustDraft, nil
}

// OnDefault reports whether the default branch has a note at path, whatever
// this branch has done to its bytes.
func (m *Resolver) OnDefault(path string) bool {
	tips, _ := m.Tips()
	held, _ := m.holds(tips.Default, pathHash(path))
	return held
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

// NoteName returns the name of the note at path in the vault at vaultPath, or
// "" if no note can be there. Both paths start at the top of the work tree.
func NoteName(vaultPath, path string) string {
	name, inside := strings.CutPrefix(path, vaultPath+"/")
	if !inside && vaultPath != "." || !vault.IsNote(name) {
		return ""
	}
	return name
}

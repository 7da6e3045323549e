package gitstate

import (
	"cmp"
	"path"
	"slices"

	"memvault/internal/repo"
	"memvault/vault"
)

// committedFolder has the hash of each Markdown file of one folder, by its base name.
type committedFolder struct {
	Head, Default map[string]string
}

// TrustOfDocument is TrustOf for a file outside the vault. It calls read only if the digest does not tell.
func (r *Resolver) TrustOfDocument(file string, digest vault.Digest, read func(file string) ([]byte, error)) (string, error) {
	if r.Repo == nil {
		return "", nil
	}
	folder, err := r.committedFolder(path.Dir(file))
	if withoutGit(err) {
		return "", err
	}
	merged, committed := folder.Default[path.Base(file)], folder.Head[path.Base(file)]
	if merged == "" && committed == "" {
		return vault.TrustDraft, err
	}
	if merged != "" && vault.DigestIn(merged) == digest {
		return vault.TrustMerged, nil
	}
	data, err := read(file)
	switch hashes := repo.BlobHashes(data, cmp.Or(merged, committed)); {
	case slices.Contains(hashes, merged):
		return vault.TrustMerged, nil
	case slices.Contains(hashes, committed):
		return vault.TrustBranch, nil
	}
	return vault.TrustDraft, err
}

func (r *Resolver) committedFolder(folder string) (committedFolder, error) {
	if known, asked := r.folders[folder]; asked {
		return known, nil
	}
	tips, err := r.Tips()
	if err != nil {
		return committedFolder{}, err
	}
	answer, err := cached(r.cache, "folders/"+vault.DeriveID(folder), tips.Head+tips.Default, func() (c committedFolder, err error) {
		objects := r.Repo.Objects(r.ctx)
		defer objects.Close()
		if c.Head, err = markdownIn(objects, tips.Head, folder); err == nil {
			c.Default, err = markdownIn(objects, tips.Default, folder)
		}
		return c, err
	})
	if r.folders == nil {
		r.folders = map[string]committedFolder{}
	}
	r.folders[folder] = answer
	return answer, err
}

func markdownIn(objects *repo.Objects, commit, folder string) (map[string]string, error) {
	entries, err := objects.Folder(commit, folder)
	hashes := map[string]string{}
	for _, entry := range entries {
		if vault.IsMarkdown(entry.Path) {
			hashes[entry.Path] = entry.Hash
		}
	}
	return hashes, err
}

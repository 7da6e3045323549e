package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// A snapshot is the one commit in a mirror.
type snapshot struct {
	git     *repo.Mirror
	objects *repo.Objects
	files   []repo.Entry
	absent  map[string]bool // hashes that are not downloaded
}

// findVault returns the vault's folder in the commit.
func (s *snapshot) findVault(ctx context.Context) (string, error) {
	var downloadErr error
	folder := workspace.VaultIn(commitTree{s.files, func(file repo.Entry) []byte {
		err := s.download(ctx, []repo.Entry{file})
		data, unread := s.objects.Blob(file.Hash)
		downloadErr = cmp.Or(downloadErr, err, unread)
		return data
	}})
	if folder == "" && downloadErr == nil {
		return "", errors.New("its default branch has no vault; run `memvault init` there, commit and push")
	}
	return folder, downloadErr
}

// A commitTree is a commit's files as a workspace.Tree.
type commitTree struct {
	files []repo.Entry
	read  func(repo.Entry) []byte
}

func (t commitTree) Exists(name string) bool {
	return slices.ContainsFunc(t.files, func(f repo.Entry) bool { return textutil.IsAtOrBelow(f.Path, name) })
}

// Folders puts first those that have what init writes, which spares downloading other programs' settings.
func (t commitTree) Folders() iter.Seq[string] {
	var likely, others []string
	for _, file := range t.files {
		switch folder := path.Dir(file.Path); {
		case path.Base(file.Path) != config.FileName || !workspace.CanBeVisible(folder):
		case t.Exists(path.Join(folder, "decisions.base")):
			likely = append(likely, folder)
		default:
			others = append(others, folder)
		}
	}
	return slices.Values(append(likely, others...))
}

func (t commitTree) HasSettings(folder string) bool {
	i := slices.IndexFunc(t.files, func(f repo.Entry) bool { return f.Path == path.Join(folder, config.FileName) })
	return i >= 0 && config.IsVaultSettings(t.read(t.files[i]))
}

func (s *snapshot) download(ctx context.Context, files []repo.Entry) error {
	var hashes []string
	for _, file := range files {
		if s.absent[file.Hash] {
			hashes = append(hashes, file.Hash)
			delete(s.absent, file.Hash)
		}
	}
	// The reader must look for packs again afterwards.
	s.objects.Close()
	s.objects = s.git.Objects(ctx)
	return s.git.Download(ctx, hashes)
}

// copyVault makes dir hold the notes and settings in a folder of the commit.
// Unlike a checkout, it never shows a reader half a file, and runs no filter.
func (s *snapshot) copyVault(ctx context.Context, folder, dir string) error {
	wanted := map[string]bool{}
	var notes []repo.Entry
	for _, file := range s.files {
		name, inside := vault.NameOf(folder, file.Path)
		if !inside || !filepath.IsLocal(name) || !vault.IsNote(name) && name != config.FileName && name != vault.RecipientsFile {
			continue
		}
		target := filepath.Join(dir, name)
		wanted[target], notes = true, append(notes, repo.Entry{Path: target, Hash: file.Hash})
	}
	stale := func() []repo.Entry { return slices.DeleteFunc(slices.Clone(notes), isCopied) }
	if err := errors.Join(s.download(ctx, stale()), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	if err := removeOthers(dir, wanted); err != nil {
		return err
	}
	// Where names ignore letter case, a renamed note seemed to be there until now.
	changed := stale()
	if err := s.download(ctx, changed); err != nil {
		return err
	}
	for batch := range slices.Chunk(changed, 2000) {
		var files []fsutil.File
		for _, file := range batch {
			data, err := s.objects.Blob(file.Hash)
			if err = errors.Join(err, os.MkdirAll(filepath.Dir(file.Path), 0o700)); err != nil {
				return err
			}
			files = append(files, fsutil.File{Path: file.Path, Data: data})
		}
		if err := fsutil.WriteFiles(files, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func isCopied(file repo.Entry) bool {
	data, err := os.ReadFile(file.Path)
	return err == nil && slices.Contains(repo.BlobHashes(data, file.Hash), file.Hash)
}

func removeOthers(dir string, wanted map[string]bool) error {
	return filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() != wanted[file]:
			return err
		case entry.IsDir(): // a note has taken its name
			if err := os.RemoveAll(file); err != nil {
				return err
			}
			return fs.SkipDir
		}
		return fsutil.Remove(file)
	})
}

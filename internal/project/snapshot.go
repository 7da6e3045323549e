package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/vault"
)

// A snapshot is the one commit in a mirror.
type snapshot struct {
	git     *repo.Mirror
	objects *repo.Objects
	files   []repo.Entry
	absent  map[string]bool // hashes that are not downloaded
}

// findVault returns .memory, or else a folder whose settings mark it as a
// vault. It tries those in the folder scratch.
func (s *snapshot) findVault(ctx context.Context, scratch string) (string, error) {
	var likely, others []repo.Entry
	for _, file := range s.files {
		if strings.HasPrefix(file.Path, ".memory/") {
			return ".memory", nil
		}
	}
	for _, file := range s.files {
		folder := path.Dir(file.Path)
		if parent := path.Dir(folder); path.Base(file.Path) != config.FileName || parent != "." && parent != "docs" {
			continue
		}
		// Trying what init wrote first spares downloading other programs' settings.
		if slices.ContainsFunc(s.files, func(f repo.Entry) bool { return f.Path == path.Join(folder, "decisions.base") }) {
			likely = append(likely, file)
		} else {
			others = append(others, file)
		}
	}
	trial := filepath.Join(scratch, config.FileName)
	defer func() { _ = os.Remove(trial) }()
	for _, file := range append(likely, others...) {
		if err := s.download(ctx, []repo.Entry{file}); err != nil {
			return "", err
		}
		data, err := s.objects.Blob(file.Hash)
		if err = errors.Join(err, os.WriteFile(trial, data, 0o600)); err != nil {
			return "", err
		}
		if config.MarksVault(scratch) {
			return path.Dir(file.Path), nil
		}
	}
	return "", errors.New("its default branch has no vault; run `memvault init` there, commit and push")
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
		name, inside := strings.CutPrefix(file.Path, strings.TrimPrefix(folder+"/", "./"))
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

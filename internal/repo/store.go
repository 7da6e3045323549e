package repo

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// maxIndexBytes is how much of the packs' indexes a store loads. go-git reads
// an index whole, and past this size that takes longer than starting git.
const maxIndexBytes = 256 << 10

// A store reads loose objects and small packs with go-git, in this process. It
// leaves the rest to git: large packs and objects, alternates, SHA-256 and partial clones.
type store struct {
	dir    string
	opened bool
	packs  []*packfile.Packfile
}

func (s *store) read(hash string) ([]byte, error) {
	if !plumbing.IsHash(hash) {
		return nil, ErrMissingObject
	}
	if loose, err := os.Open(filepath.Join(s.dir, hash[:2], hash[2:])); err == nil {
		defer func() { _ = loose.Close() }()
		object, err := objfile.NewReader(loose)
		if err != nil {
			return nil, err
		}
		if _, size, err := object.Header(); err != nil || size > maxBlob {
			return nil, ErrMissingObject
		}
		return readAndClose(object)
	}
	if !s.opened {
		s.openPacks()
	}
	for _, pack := range s.packs {
		offset, err := pack.FindOffset(plumbing.NewHash(hash))
		if err != nil {
			continue
		}
		if size, err := pack.GetSizeByOffset(offset); err != nil || size > maxBlob {
			break
		}
		if object, err := pack.GetByOffset(offset); err == nil {
			content, err := object.Reader()
			if err != nil {
				return nil, err
			}
			return readAndClose(content)
		}
	}
	return nil, ErrMissingObject
}

func (s *store) openPacks() {
	s.opened = true
	folder := filepath.Join(s.dir, "pack")
	files, _ := os.ReadDir(folder)
	room := int64(maxIndexBytes)
	for _, file := range files {
		stem, isIndex := strings.CutSuffix(file.Name(), ".idx")
		if info, err := file.Info(); isIndex && err == nil && info.Size() <= room {
			room -= info.Size()
			if pack, err := openPack(folder, stem); err == nil {
				s.packs = append(s.packs, pack)
			}
		}
	}
}

func openPack(folder, stem string) (*packfile.Packfile, error) {
	files := osfs.New(folder)
	indexFile, err := files.Open(stem + ".idx")
	if err != nil {
		return nil, err
	}
	index := idxfile.NewMemoryIndex()
	if err := errors.Join(idxfile.NewDecoder(indexFile).Decode(index), indexFile.Close()); err != nil {
		return nil, err
	}
	file, err := files.Open(stem + ".pack")
	if err != nil {
		return nil, err
	}
	return packfile.NewPackfile(index, nil, file, 0), nil
}

func (s *store) close() {
	for _, pack := range s.packs {
		_ = pack.Close()
	}
	s.packs, s.opened = nil, false
}

func readAndClose(r io.ReadCloser) ([]byte, error) {
	data, err := io.ReadAll(r)
	return data, errors.Join(err, r.Close())
}

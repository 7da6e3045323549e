package repo

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ErrMissingObject says that this clone lacks part of the history, as a
// shallow or partial one does.
var ErrMissingObject = errors.New("not in this clone; fetch the missing history with `git fetch`")

// A reader returns the content of the object with a given hash.
type reader interface {
	read(hash string) ([]byte, error)
	close()
}

// Objects reads the files of any commit without checking it out. It is not
// safe for concurrent use.
type Objects struct {
	direct  reader
	catFile *catFile
	trees   map[string][]Entry
}

// An Entry is a file or folder in a commit.
type Entry struct {
	Path, Hash string
	IsDir      bool
}

// Objects returns a reader that never uses the network. Close it after use.
func (r *Repo) Objects(ctx context.Context) *Objects {
	return &Objects{
		direct:  &store{dir: filepath.Join(r.CommonDir, "objects")},
		catFile: &catFile{repo: r, ctx: ctx},
		trees:   map[string][]Entry{},
	}
}

// Online lets a partial clone fetch the objects that it lacks.
func (o *Objects) Online() *Objects {
	o.catFile.online = true
	return o
}

// IsOnline reports whether Online was called.
func (o *Objects) IsOnline() bool { return o.catFile.online }

// Close frees the open files, and ends git if it was started.
func (o *Objects) Close() {
	o.direct.close()
	o.catFile.close()
}

// Blob returns the content of the object with the given full hash.
func (o *Objects) Blob(hash string) ([]byte, error) {
	if data, err := o.direct.read(hash); err == nil {
		return data, nil
	}
	return o.catFile.read(hash)
}

// File returns the content of a file in a commit, or fs.ErrNotExist.
func (o *Objects) File(commit, name string) ([]byte, error) {
	entry, err := o.Stat(commit, name)
	if err != nil {
		return nil, err
	}
	if entry.IsDir {
		return nil, fs.ErrNotExist
	}
	return o.Blob(entry.Hash)
}

// Stat returns a file or folder of a commit, or fs.ErrNotExist. The commit is
// a full hash, or "" for the empty history before the first commit.
func (o *Objects) Stat(commit, name string) (Entry, error) {
	if commit == "" {
		return Entry{}, fs.ErrNotExist
	}
	entry, err := o.root(commit)
	if err != nil {
		return Entry{}, err
	}
	for part := range strings.SplitSeq(path.Clean(name), "/") {
		if part == "." {
			continue
		}
		if entry, err = o.child(entry, part); err != nil {
			return Entry{}, err
		}
	}
	entry.Path = name
	return entry, nil
}

func (o *Objects) child(folder Entry, name string) (Entry, error) {
	entries, err := o.list(folder)
	if err != nil {
		return Entry{}, err
	}
	for _, entry := range entries {
		if entry.Path == name {
			return entry, nil
		}
	}
	return Entry{}, fs.ErrNotExist
}

// Folder returns the regular files and folders in a commit's folder, by their base names.
func (o *Objects) Folder(commit, dir string) ([]Entry, error) {
	folder, err := o.Stat(commit, dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !folder.IsDir {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return o.list(folder)
}

// Files returns the files under dir in a commit, leaving out symlinks.
func (o *Objects) Files(commit, dir string) ([]Entry, error) {
	top, err := o.Stat(commit, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var files []Entry
	for folders := []Entry{top}; len(folders) > 0; folders = folders[1:] {
		entries, err := o.list(folders[0])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			entry.Path = strings.TrimPrefix(folders[0].Path+"/"+entry.Path, "./")
			if entry.IsDir {
				folders = append(folders, entry)
			} else {
				files = append(files, entry)
			}
		}
	}
	return files, nil
}

// FilesAt returns, once each, a commit's files that are at or under any of the paths.
func (o *Objects) FilesAt(commit string, paths ...string) ([]Entry, error) {
	var files []Entry
	for _, name := range paths {
		if file, err := o.Stat(commit, name); err == nil && !file.IsDir {
			files = append(files, file)
			continue
		}
		below, err := o.Files(commit, name)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	seen := map[string]bool{} // one path may lie in another
	return slices.DeleteFunc(files, func(file Entry) bool {
		isRepeat := seen[file.Path]
		seen[file.Path] = true
		return isRepeat
	}), nil
}

func isRegular(mode string) bool {
	return strings.HasPrefix(mode, "100")
}

// BlobHashes returns the hashes that a file with this content may have in a
// repository whose hashes look like like: as it is, and after git has turned
// its line ends to LF.
func BlobHashes(data []byte, like string) []string {
	hashOf := func(data []byte) string {
		h := sha1.New()
		if len(like) == 2*sha256.Size {
			h = sha256.New()
		}
		h.Write(fmt.Appendf(nil, "blob %d\x00", len(data)))
		h.Write(data)
		return hex.EncodeToString(h.Sum(nil))
	}
	if crlf := []byte("\r\n"); bytes.Contains(data, crlf) {
		return []string{hashOf(data), hashOf(bytes.ReplaceAll(data, crlf, crlf[1:]))}
	}
	return []string{hashOf(data)}
}

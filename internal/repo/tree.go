package repo

import (
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// root returns the top folder of a commit.
func (o *Objects) root(commit string) (Entry, error) {
	if !plumbing.IsHash(commit) {
		return Entry{Hash: commit, IsDir: true}, nil // git lists a commit as it does its tree
	}
	var c object.Commit
	if err := o.decode(commit, plumbing.CommitObject, &c); err != nil {
		return Entry{}, err
	}
	return Entry{Hash: c.TreeHash.String(), IsDir: true}, nil
}

// list returns the regular files and folders in a folder, by their base names.
func (o *Objects) list(folder Entry) ([]Entry, error) {
	entries, known := o.trees[folder.Hash]
	if known || !folder.IsDir {
		return entries, nil
	}
	read := o.decodeTree
	if !plumbing.IsHash(folder.Hash) {
		read = o.lsTree // go-git does not know SHA-256
	}
	entries, err := read(folder.Hash)
	if err == nil {
		o.trees[folder.Hash] = entries
	}
	return entries, err
}

func (o *Objects) decodeTree(hash string) ([]Entry, error) {
	var tree object.Tree
	if err := o.decode(hash, plumbing.TreeObject, &tree); err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(tree.Entries))
	for _, e := range tree.Entries {
		if isDir := e.Mode == filemode.Dir; isDir || e.Mode.IsRegular() || e.Mode == filemode.Executable {
			entries = append(entries, Entry{Path: e.Name, Hash: e.Hash.String(), IsDir: isDir})
		}
	}
	return entries, nil
}

func (o *Objects) lsTree(hash string) ([]Entry, error) {
	git := o.catFile
	out, err := git.repo.run(git.ctx, call{args: []string{"ls-tree", "-z", "--full-tree", hash}, online: git.online})
	var entries []Entry
	for _, record := range fields(out) {
		// "mode type hash", a tab, and the name.
		header, name, _ := strings.Cut(record, "\t")
		about := strings.Fields(header)
		if isDir := about[1] == "tree"; isDir || isRegular(about[0]) {
			entries = append(entries, Entry{Path: name, Hash: about[2], IsDir: isDir})
		}
	}
	return entries, err
}

func (o *Objects) decode(hash string, kind plumbing.ObjectType, into object.Object) error {
	data, err := o.Blob(hash)
	if err != nil {
		return err
	}
	encoded := &hashedObject{hash: plumbing.NewHash(hash)}
	encoded.SetType(kind)
	_, _ = encoded.Write(data) // to memory
	if err := into.Decode(encoded); err != nil {
		return fmt.Errorf("git %s %s is damaged; run `git fsck`: %w", kind, hash, err)
	}
	return nil
}

// A hashedObject spares go-git from hashing what was read by its hash.
type hashedObject struct {
	plumbing.MemoryObject
	hash plumbing.Hash
}

func (o *hashedObject) Hash() plumbing.Hash { return o.hash }

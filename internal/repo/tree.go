package repo

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"
)

// Commits and trees are decoded here, since go-git's decoder does not know
// SHA-256, and brings in OpenPGP. With gob, that added 0.4 ms to every hook.

// root returns the top folder of a commit, whose first line names it.
func (o *Objects) root(commit string) (Entry, error) {
	data, err := o.Blob(commit)
	if err != nil {
		return Entry{}, err
	}
	line, _, _ := bytes.Cut(data, []byte("\n"))
	tree, found := strings.CutPrefix(string(line), "tree ")
	if _, err := hex.DecodeString(tree); err != nil || !found || len(tree) != len(commit) {
		return Entry{}, damaged("commit", commit)
	}
	return Entry{Hash: tree, IsDir: true}, nil
}

// list returns the regular files and folders in a folder, by their base names.
func (o *Objects) list(folder Entry) ([]Entry, error) {
	entries, known := o.trees[folder.Hash]
	if known || !folder.IsDir {
		return entries, nil
	}
	data, err := o.Blob(folder.Hash)
	if err != nil {
		return nil, err
	}
	entries, ok := decodeTree(data, hex.DecodedLen(len(folder.Hash)))
	if !ok {
		return nil, damaged("tree", folder.Hash)
	}
	o.trees[folder.Hash] = entries
	return entries, nil
}

// decodeTree reads entries that are each a mode, a space, a name, a zero byte and a hash.
func decodeTree(data []byte, hashSize int) (entries []Entry, ok bool) {
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, found := strings.Cut(string(header), " ")
		if !found || name == "" || len(rest) < hashSize {
			return nil, false
		}
		if isDir := strings.TrimPrefix(mode, "0") == "40000"; isDir || isRegular(mode) {
			entries = append(entries, Entry{Path: name, Hash: hex.EncodeToString(rest[:hashSize]), IsDir: isDir})
		}
		data = rest[hashSize:]
	}
	return entries, true
}

func damaged(kind, hash string) error {
	return fmt.Errorf("git %s %s is damaged; run `git fsck`", kind, hash)
}

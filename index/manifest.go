package index

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"memvault/internal/fsutil"
)

// version changes whenever the files or the terms do. Other versions are rebuilt.
const version = 3

const (
	manifestName = "manifest"
	lockName     = "lock"
)

// A manifest names the parts that make up the index. Replacing it is the one
// step that changes the index, so readers need no lock and a crash loses
// nothing but work. Its file is a checksum followed by JSON.
type manifest struct {
	Version int
	Key     string
	Parts   []partRecord
	// Folders has the stamp of each folder of the vault when it was listed.
	Folders map[string]fsutil.FileSig
}

// load opens what is on disk. An index that is missing, outdated or damaged is
// left empty, which makes every note new.
func (ix *Index) load() {
	for {
		ix.close()
		ix.manifest = ix.readManifest()
		if ix.openParts() == nil {
			return
		}
		ix.close()
		// A writer may have merged parts away since the manifest was read.
		if !ix.replaced() {
			return
		}
	}
}

func (ix *Index) readManifest() []byte {
	if ix.Dir == "" {
		return nil
	}
	data, _ := fsutil.ReadFile(filepath.Join(ix.Dir, manifestName))
	return data
}

// replaced reports whether another process has changed the index since load.
func (ix *Index) replaced() bool {
	return !bytes.Equal(ix.readManifest(), ix.manifest)
}

func (ix *Index) openParts() error {
	data := ix.manifest
	if ix.Freshness == rebuild || len(data) < crc32.Size || le.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return errors.New("no manifest to use")
	}
	var m manifest
	if err := json.Unmarshal(data[crc32.Size:], &m); err != nil {
		return err
	}
	if m.Version != version || m.Key != ix.Key {
		return errors.New("outdated")
	}
	for _, record := range m.Parts {
		p, err := ix.openPart(record, ix.Freshness >= Verify)
		if err != nil {
			return err
		}
		ix.parts = append(ix.parts, p)
	}
	ix.folders = m.Folders
	return nil
}

// commit makes the index as it now is the one on disk, and removes the files
// that are no longer part of it.
func (ix *Index) commit() error {
	m := manifest{Version: version, Key: ix.Key, Folders: ix.folders}
	inUse := []string{manifestName, lockName}
	for _, p := range ix.parts {
		if p.mapped == nil {
			return errors.New("cannot write to " + ix.Dir + "; is the disk full?")
		}
		p.Deleted = p.deleted.ToArray()
		m.Parts = append(m.Parts, p.partRecord)
		inUse = append(inUse, p.File)
	}
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	ix.manifest = append(le.AppendUint32(nil, crc32.ChecksumIEEE(data)), data...)
	if err := fsutil.WriteCache(filepath.Join(ix.Dir, manifestName), ix.manifest); err != nil {
		return err
	}
	// Windows refuses while a reader has a part mapped, and the next commit tries
	// again. Only a removed note's text is worth waiting for.
	remove := os.Remove
	if ix.Freshness == purge {
		remove = fsutil.Remove
	}
	files, err := os.ReadDir(ix.Dir)
	for _, file := range files {
		if !slices.Contains(inUse, file.Name()) {
			_ = remove(filepath.Join(ix.Dir, file.Name()))
		}
	}
	return err
}

func (ix *Index) close() {
	for _, p := range ix.parts {
		p.close()
	}
	ix.parts, ix.folders = nil, nil
}

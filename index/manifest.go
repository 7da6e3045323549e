package index

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"memvault/index/internal/segment"
	"memvault/internal/fsutil"
)

// version changes whenever the files or the terms do. Other versions are rebuilt.
const version = 11

const (
	manifestName = "manifest"
	lockName     = "lock"
)

var le = binary.LittleEndian

// A manifest names the segments that make up the index. Replacing it is the one
// step that changes the index, so readers need no lock and a crash loses
// nothing but work. Its file is a checksum followed by JSON.
type manifest struct {
	Version  int
	Key      string
	Segments []segment.Record
	// Folders has the signature of each folder of the vault when it was listed.
	Folders map[string]fsutil.FileSig
}

// load opens what is on disk. An index that is missing, outdated or damaged is
// left empty, which makes every note new.
func (ix *Index) load() {
	for {
		ix.close()
		ix.manifest = ix.readManifest()
		if ix.openSegments() == nil {
			return
		}
		ix.close()
		// A writer may have merged segments away since the manifest was read.
		if !ix.manifestChanged() {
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

// Sigs returns the signatures of some files and folders. While each keeps its
// own, an open for a hook finds the same notes as this one.
func (s Set) Sigs() map[string]fsutil.FileSig {
	sigs := map[string]fsutil.FileSig{}
	for _, ix := range s {
		file := filepath.Join(ix.Dir, manifestName)
		sigs[file], _ = fsutil.SigOf(file)
		if ix.Behind || ix.manifestChanged() {
			sigs[file] = fsutil.UnknownSig
		}
		if ix.Documents == nil {
			for folder, sig := range ix.folders {
				sigs[ix.Vault.Path(folder)] = sig
			}
		}
	}
	return sigs
}

// manifestChanged reports whether another process has changed the index since load.
func (ix *Index) manifestChanged() bool {
	return !bytes.Equal(ix.readManifest(), ix.manifest)
}

func (ix *Index) openSegments() error {
	data := ix.manifest
	if ix.rebuild || len(data) < crc32.Size || le.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return errors.New("no manifest to use")
	}
	var m manifest
	if err := json.Unmarshal(data[crc32.Size:], &m); err != nil {
		return err
	}
	if m.Version != version || m.Key != ix.Key {
		return errors.New("outdated")
	}
	for _, record := range m.Segments {
		seg, err := segment.Open(ix.Dir, record, ix.Freshness == Verify)
		if err != nil {
			return err
		}
		ix.segments = append(ix.segments, &liveSegment{seg, ix})
	}
	ix.folders = m.Folders
	return nil
}

// commit makes the index as it now is the one on disk, and removes the files
// that are no longer part of it.
func (ix *Index) commit() error {
	m := manifest{Version: version, Key: ix.Key, Folders: ix.folders}
	inUse := []string{manifestName, lockName}
	for _, seg := range ix.segments {
		record, err := seg.Record()
		if err != nil {
			return fmt.Errorf("%s: %w", ix.Dir, err)
		}
		m.Segments = append(m.Segments, record)
		inUse = append(inUse, record.File)
	}
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	ix.manifest = append(le.AppendUint32(nil, crc32.ChecksumIEEE(data)), data...)
	if err := fsutil.WriteCache(filepath.Join(ix.Dir, manifestName), ix.manifest); err != nil {
		return err
	}
	// Windows refuses while a reader has a segment mapped, and the next commit tries
	// again. Only a removed note's text is worth waiting for.
	remove := os.Remove
	if ix.purge {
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
	for _, seg := range ix.segments {
		seg.Close()
	}
	ix.segments, ix.folders = nil, nil
}

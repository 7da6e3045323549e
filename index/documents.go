package index

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// In an index of documents, the manifest has a signature for each document and for
// all that their listing depends on. They are few, so every open checks them all.

// documentKey starts the manifest's key for a document, as it does its Name.
const documentKey = "/"

// sweepDocuments compares the documents with the index.
func (ix *Index) sweepDocuments() changes {
	c := changes{folders: map[string]fsutil.FileSig{}}
	listingStands := len(ix.folders) > 0
	for key, known := range ix.folders {
		c.folders[key], _ = fsutil.SigOf(ix.Documents.Path(key))
		if !strings.HasPrefix(key, documentKey) && (known == fsutil.UnknownSig || known != c.folders[key]) {
			listingStands = false
		}
	}
	if !listingStands {
		c.folders = ix.listDocuments()
	}
	unchanged := func(key string) bool { return c.folders[key] != fsutil.UnknownSig && c.folders[key] == ix.folders[key] }
	for key := range c.folders {
		if strings.HasPrefix(key, documentKey) && !unchanged(key) {
			c.toRead = append(c.toRead, key)
		}
	}
	c.foldersDiffer = len(c.toRead) > 0 || !maps.Equal(c.folders, ix.folders)
	if !c.foldersDiffer {
		return c
	}
	for d := range (Set{ix}).All(Filter{}) {
		if file, _ := vault.DocumentOf(d.Name()); !unchanged(documentKey + file) {
			c.outdated = append(c.outdated, d)
		}
	}
	return c
}

func (ix *Index) listDocuments() map[string]fsutil.FileSig {
	listing, err := ix.Documents.List()
	ix.Refused = err
	sigs := map[string]fsutil.FileSig{}
	maps.Copy(sigs, listing.Watched)
	for file := range listing.Files {
		sigs[documentKey+file], _ = fsutil.SigOf(ix.Documents.Path(file))
	}
	return sigs
}

// addDocuments indexes documents by their Names, the last in a numbered folder first.
func (ix *Index) addDocuments(names []string, deadline time.Time) error {
	slices.Sort(names)
	slices.Reverse(names)
	sigs := make([]fsutil.FileSig, len(names))
	err := ix.addFiles(len(names), func(i int) ([]*vault.Note, fsutil.FileSig) {
		// Documents may be long, so only a few are read whatever the deadline.
		isLate := i >= notesPerChunk/4 && time.Now().After(deadline)
		if !deadline.IsZero() && (isLate || ix.isTooLongForHook(names[i])) {
			return nil, fsutil.UnknownSig
		}
		var sections []*vault.Note
		sections, sigs[i] = ix.readDocument(names[i])
		return sections, sigs[i]
	}, deadline)
	for i, name := range names {
		ix.folders[name] = sigs[i]
		ix.Behind = ix.Behind || sigs[i] == fsutil.UnknownSig
	}
	return err
}

// isTooLongForHook reports whether a document alone could take all of HookBudget.
func (ix *Index) isTooLongForHook(name string) bool {
	const longest = 128 << 10
	info, err := os.Lstat(ix.Documents.Path(name))
	return err == nil && info.Size() > longest
}

// readDocument returns no sections for a file that cannot be read.
func (ix *Index) readDocument(name string) ([]*vault.Note, fsutil.FileSig) {
	file := strings.TrimPrefix(name, documentKey)
	sig := fsutil.SettledSig(ix.Documents.Path(file))
	n, _ := ix.Documents.Read(file)
	if n == nil {
		return nil, sig
	}
	if !ix.date(n, file, ix.Documents.Path(file)) {
		sig = fsutil.UnknownSig
	}
	return n.Sections(ix.Documents.Has), sig
}

// Join makes a vault's notes and its documents link to and supersede each other.
func Join(notes, documents *Index) {
	notes.joined = Set{notes, documents}
	documents.joined = notes.joined
}

// Joined returns the index, with any that it is joined to.
func (ix *Index) Joined() Set {
	if ix.joined == nil {
		return Set{ix}
	}
	return ix.joined
}

// IsDocument reports whether d is a document or a section of one, and so read-only.
func (d Doc) IsDocument() bool { return d.Index().Documents != nil }

// IsSection reports whether d is a section of a document, other than its opening.
func (d Doc) IsSection() bool {
	if !d.IsDocument() {
		return false
	}
	_, section := vault.DocumentOf(d.Name())
	return section != ""
}

// Sections returns all the parts of the document that d is one of, its opening first.
func (d Doc) Sections() []Doc {
	file, _ := vault.DocumentOf(d.Name())
	parts := slices.DeleteFunc(Set{d.Index()}.Having(FieldKey, vault.FileID(file)), func(other Doc) bool {
		own, _ := vault.DocumentOf(other.Name())
		return own != file
	})
	slices.SortFunc(parts, func(a, b Doc) int { return cmp.Compare(a.Name(), b.Name()) })
	return parts
}

package gitstate

import (
	"slices"

	"memvault/vault"
)

// MaxDocuments is how many documents are read at once.
const MaxDocuments = 5_000

// Documents says which files outside the vault are read as notes.
type Documents interface {
	// Bases returns the folders and files that hold them all.
	Bases() []string
	Matches(path string) bool
	// Key changes whenever the answers may.
	Key() string
}

// Binds reports whether a note can bind any change, or supersede one that can.
// A document that does is a record, and its own lines are not code.
func Binds(n *vault.Note) bool {
	return n != nil && (n.Type == vault.Decision || len(n.Supersedes) > 0 || len(n.Forbid) > 0)
}

// Standing returns the notes that are in force, and no longer only proposed.
func Standing(notes []*vault.Note, graph vault.Graph[*vault.Note]) []*vault.Note {
	return slices.DeleteFunc(slices.Clone(notes), func(n *vault.Note) bool { return n.Proposed() || !graph.InForce(n) })
}

// WithoutCopies leaves one of each record that was also imported.
func WithoutCopies(notes []*vault.Note) []*vault.Note {
	records := map[string]*vault.Note{}
	for _, n := range notes {
		if n.IsDocument() {
			records[n.Path] = n
		}
	}
	hidden := map[*vault.Note]bool{}
	for _, n := range notes {
		if original := records[n.Origin()]; original != nil && n.Outweighs(original) {
			hidden[original] = true
		} else if original != nil {
			hidden[n] = true
		}
	}
	return slices.DeleteFunc(notes, func(n *vault.Note) bool { return hidden[n] })
}

// places returns the paths under which commits hold notes and documents.
func (o Options) places() (paths []string) {
	if o.Vault != "" {
		paths = append(paths, o.Vault)
	}
	if o.Documents != nil {
		paths = append(paths, o.Documents.Bases()...)
	}
	return paths
}

func (o Options) placesKey() string {
	if o.Documents == nil {
		return o.Vault
	}
	return o.Vault + o.Documents.Key()
}

func (o Options) noteName(path string) string {
	if o.Vault == "" {
		return ""
	}
	return vault.NoteName(o.Vault, path)
}

func (o Options) isDocument(path string) bool {
	return o.Documents != nil && o.Documents.Matches(path)
}

// parse reads a commit's note or document. It returns nil for one that holds no knowledge.
func (o Options) parse(path string, data []byte) *vault.Note {
	if len(data) > vault.MaxNoteSize {
		return nil
	}
	if o.isDocument(path) {
		return vault.ParseDocument(path, data)
	}
	n := vault.Parse(o.noteName(path), data)
	n.Path = path
	return n
}

// IsRecord reports whether the file at path is a document that Binds.
func (o Options) IsRecord(path string, data []byte) bool {
	return o.isDocument(path) && Binds(o.parse(path, data))
}

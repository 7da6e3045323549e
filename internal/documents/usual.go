package documents

import (
	"path"
	"slices"
)

// A Collection is a folder of documents.
type Collection struct {
	Folder string
	Files  int
}

// RecordFolders returns the usual places for decision records.
func RecordFolders() []string {
	var folders []string
	for _, docs := range []string{"", "doc", "docs", "doc/architecture", "docs/architecture", "architecture"} {
		for _, name := range []string{"adr", "adrs", "decisions"} {
			folders = append(folders, path.Join(docs, name))
		}
	}
	return append(folders, "docs/architecture-decisions", "docs/decision-records", "backlog/decisions")
}

// Unlisted returns the usual folders of records and of other tools' memories
// that hold documents which are not in the set.
func (s *Set) Unlisted() []Collection {
	var found []Collection
	for _, folder := range slices.Concat(RecordFolders(), []string{"docs/solutions", "memory-bank", "cline_docs", ".serena/memories"}) {
		options := s.Options
		options.Patterns = []string{folder}
		listing, _ := New(options).List() // one that is too large is not offered
		for file := range listing.Files {
			if !s.Matches(file) && !s.excluded.Match(file, false) && !s.excluded.Match(folder, true) {
				found = append(found, Collection{folder, len(listing.Files)})
				break
			}
		}
	}
	return found
}

package review

import (
	"fmt"
	"slices"

	"memvault/internal/documents"
	"memvault/internal/repo"
	"memvault/vault"
)

// Records are the documents of the setting sources that can bind a change, such as ADRs.

func (c *change) isDocument(path string) bool {
	return c.documents != nil && c.documents.Matches(path)
}

// notesIn is Notes for the vault's notes and the records among files.
func (c *change) notesIn(blobs Blobs, files []repo.Entry, parse func(name string, data []byte) *vault.Note) ([]*vault.Note, error) {
	notes, err := Notes(blobs, c.vault, files, parse)
	if err != nil {
		return nil, err
	}
	records, err := c.recordsIn(blobs, files)
	return append(notes, records...), err
}

func (c *change) recordsIn(blobs Blobs, files []repo.Entry) ([]*vault.Note, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(file repo.Entry) bool { return !c.isDocument(file.Path) })
	if len(files) > documents.MaxFiles {
		c.limits = append(c.limits, fmt.Sprintf("Some sources were not read: they are over the limit of %d documents.", documents.MaxFiles))
		return nil, nil
	}
	records, err := parseAll(blobs, files, func(path string, data []byte) *vault.Note {
		if n := vault.ParseDocument(path, data); n != nil && bindsAnywhere(n) {
			return n
		}
		return nil
	})
	for _, n := range records {
		n.NameFiles(func(path string) bool {
			_, missing := c.objects.Stat(c.base, path)
			return missing == nil
		})
	}
	return records, err
}

// baseRecords returns the records as they were where the change starts.
func (c *change) baseRecords() ([]*vault.Note, error) {
	var files []repo.Entry
	for _, base := range c.documentBases() {
		if file, err := c.objects.Stat(c.base, base); err == nil && !file.IsDir {
			files = append(files, file)
			continue
		}
		below, err := c.objects.Files(c.base, base)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	seen := map[string]bool{} // one base may lie in another
	return c.recordsIn(c.objects, slices.DeleteFunc(files, func(file repo.Entry) bool {
		isRepeat := seen[file.Path]
		seen[file.Path] = true
		return isRepeat
	}))
}

func (c *change) documentBases() []string {
	if c.documents == nil {
		return nil
	}
	return c.documents.Bases()
}

// withoutCopies leaves one of each record that was also imported.
func withoutCopies(notes []*vault.Note) []*vault.Note {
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

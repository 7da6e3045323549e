package review

import (
	"fmt"
	"slices"

	"memvault/internal/documents"
	"memvault/internal/gitstate"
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
		if n := vault.ParseDocument(path, data); gitstate.Binds(n) {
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
	files, err := c.objects.FilesAt(c.base, c.documentBases()...)
	if err != nil {
		return nil, err
	}
	return c.recordsIn(c.objects, files)
}

// revived returns the records that come back into force by a mere rename, since what superseded them named their path.
func (c *change) revived() (findings []Finding) {
	for _, d := range c.diffs {
		if d.From.Hash != d.To.Hash || !c.isDocument(d.From.Path) || !c.isDocument(d.To.Path) {
			continue
		}
		was, now := c.merged.at(d.From.Path), c.proposed.at(d.To.Path)
		if was != nil && now != nil && !c.merged.graph.InForce(was) && c.proposed.graph.InForce(now) {
			findings = append(findings, Finding{Kind: DecisionAdded, Note: now})
		}
	}
	return findings
}

func (c *change) documentBases() []string {
	if c.documents == nil {
		return nil
	}
	return c.documents.Bases()
}

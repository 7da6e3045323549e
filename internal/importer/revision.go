package importer

import (
	"fmt"
	"maps"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// digestProperty is the digest of what a note took from its source. It tells a
// change of the source from an edit of the note, on every teammate's machine.
const digestProperty = "origin_digest"

// linkTarget matches what changes when a note that is linked to moves.
var linkTarget = textutil.LazyRegexp(`\]\([^):]*\.md[)#]`)

// contentDigest covers what an update replaces, as a reader of the file finds it.
func contentDigest(n *vault.Note) string {
	n = vault.Parse("", n.Render())
	return vault.DeriveID(n.Title, n.Description, n.Status, linkTarget().ReplaceAllString(n.Body, "]()"))
}

// stamp records in each note that has a source file what it will hold once it is stored.
func (b *Batch) stamp(redactor workspace.Redactor) {
	for _, n := range b.Notes {
		if b.Files[n.ID] != "" {
			stored := *n
			redactor.Note(&stored)
			setProperty(n, digestProperty, contentDigest(&stored))
		}
	}
}

// revise updates the notes in the vault whose source has changed, and returns
// them. It leaves one that has been edited too as it is, with a warning.
func (b *Batch) revise(tx *memory.Tx, dryRun bool) (updated []*vault.Note, err error) {
	err = tx.Read(index.Stat, func(v *memory.View) error {
		for _, fresh := range b.Notes {
			held := v.ByID(fresh.ID)
			if held == nil || held.Locked {
				continue
			}
			imported, source := property(held.Note, digestProperty), property(fresh, digestProperty)
			if source == imported {
				if origin := property(fresh, originProperty); origin != "" && origin != property(held.Note, originProperty) {
					setProperty(held.Note, originProperty, origin)
					updated = append(updated, held.Note)
				}
				continue
			}
			switch contentDigest(held.Note) {
			case source:
			case imported:
				update(held.Note, fresh)
				updated = append(updated, held.Note)
			default:
				b.Warnings = append(b.Warnings, divergence(b.Files[fresh.ID], held.Note, fresh))
			}
		}
		return nil
	})
	if err != nil || dryRun || len(updated) == 0 {
		return updated, err
	}
	return updated, tx.Put(updated...)
}

// update gives a note what its source says now. It keeps its place, its date, and what was added to it.
func update(held, fresh *vault.Note) {
	held.Title, held.Description, held.Status, held.Body = fresh.Title, fresh.Description, fresh.Status, fresh.Body
	held.Supersedes = textutil.Unique(append(held.Supersedes, fresh.Supersedes...))
	held.Tags = textutil.Unique(append(held.Tags, fresh.Tags...))
	maps.DeleteFunc(held.Properties, func(key string, _ any) bool { return vault.NamesSuccessors(key) && !fresh.Retired() })
	maps.Copy(held.Properties, fresh.Properties)
}

func divergence(file string, held, fresh *vault.Note) string {
	warning := fmt.Sprintf("%s differs from %s, which may have been edited and is left as it is", file, held.Path)
	if held.Status != fresh.Status {
		warning += fmt.Sprintf("; the source's status is %q, and the note's %q", fresh.Status, held.Status)
	}
	return warning
}

package gitstate

import (
	"slices"

	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

// MergedGuards returns the notes and documents that forbid lines on the default branch,
// whatever the work tree has done to them. They hold only what a warning needs.
func (r *request) MergedGuards() []*vault.Note {
	return mergedAnswer(r, "guards", func() Notes {
		notes := WithoutCopies(r.withOriginals(r.mergedNotes()))
		return slices.DeleteFunc(Standing(notes, vault.GraphOf(notes)), func(n *vault.Note) bool { return len(n.Forbid) == 0 })
	})
}

// withOriginals adds the documents that guards were imported from, which may since have been retired.
func (r *request) withOriginals(notes []*vault.Note) []*vault.Note {
	objects := r.Repo.Objects(r.ctx)
	defer objects.Close()
	for _, n := range notes {
		origin := n.Origin()
		if len(n.Forbid) == 0 || !r.isDocument(origin) || slices.ContainsFunc(notes, func(n *vault.Note) bool { return n.Path == origin }) {
			continue
		}
		data, _ := objects.File(r.tips.Default, origin)
		if original := r.parse(origin, data); Binds(original) {
			notes = append(notes, original)
		}
	}
	return notes
}

// MergedLiterals has the GuardKey of each of the MergedGuards under its literals, so that most edits need not read them.
func (r *request) MergedLiterals(literalsOf func(*vault.Note) []string) map[string][]string {
	return mergedAnswer(r, "literals", func() map[string][]string {
		keys := map[string][]string{}
		for _, n := range r.MergedGuards() {
			for _, literal := range literalsOf(n) {
				keys[literal] = append(keys[literal], GuardKey(n))
			}
		}
		return keys
	})
}

// GuardKey is the same for two versions of a note that forbid the same lines.
func GuardKey(n *vault.Note) string {
	return vault.DeriveID(slices.Concat([]string{n.ID}, n.Forbid, []string{""}, n.Files)...)
}

// mergedAnswer is cached for what depends on the default branch's notes alone.
func mergedAnswer[T any](r *request, name string, work func() T) (answer T) {
	tips, err := r.Tips()
	if err != nil || tips.Default == "" || len(r.places()) == 0 {
		return answer
	}
	answer, _ = cached(r.cache, "merged/"+name, tips.Default+r.placesKey()+r.Repo.PacksSig(), func() (T, error) {
		return work(), r.ctx.Err()
	})
	return answer
}

// mergedNotes returns the default branch's notes that forbid lines or supersede others. It reads
// only the files that have changed since it last did. One that a partial clone lacks stays as it was.
func (r *request) mergedNotes() []*vault.Note {
	const name = "merged/notes"
	tips, err := r.Tips()
	if err != nil || tips.Default == "" || len(r.places()) == 0 {
		return nil
	}
	var known struct {
		Commit, Places string
		Notes          Notes
	}
	if !r.cache.load(name, &known) || known.Places != r.placesKey() {
		known.Commit = ""
	}
	if known.Commit == tips.Default {
		return known.Notes
	}
	objects := r.Repo.Objects(r.ctx)
	defer objects.Close()
	diffs, err := r.placesDiff(objects, known.Commit, tips.Default)
	if err != nil && known.Commit != "" { // a forced push has taken that commit away
		known.Commit = ""
		diffs, err = r.placesDiff(objects, "", tips.Default)
	}
	if err != nil {
		return nil
	}
	if known.Commit == "" {
		known.Notes = nil
	}
	if known.Notes, err = r.notesAfter(objects, known.Notes, diffs); err == nil {
		known.Commit, known.Places = tips.Default, r.placesKey()
		r.cache.store(name, known)
	}
	return known.Notes
}

// placesDiff returns what differs in the places of notes. From no commit, that is all their files.
func (r *request) placesDiff(objects *repo.Objects, from, to string) (diffs []repo.Diff, err error) {
	if from != "" {
		return r.Repo.Diff(r.ctx, from, to, r.places()...)
	}
	files, err := objects.FilesAt(to, r.places()...)
	for _, file := range files {
		diffs = append(diffs, repo.Diff{To: file})
	}
	return diffs, err
}

// notesAfter returns what diffs make of the notes that mergedNotes keeps.
func (r *request) notesAfter(objects *repo.Objects, notes []*vault.Note, diffs []repo.Diff) ([]*vault.Note, error) {
	var files []repo.Entry
	replaced := map[string]bool{}
	documents := 0
	for _, d := range diffs {
		switch {
		case d.To.Path == "":
			replaced[d.From.Path] = true
		case r.noteName(d.To.Path) != "":
			files = append(files, d.To)
		case r.isDocument(d.To.Path) && documents < MaxDocuments:
			documents++
			files = append(files, d.To)
		}
	}
	var added []*vault.Note
	err := objects.EachBlob(files, func(file repo.Entry, data []byte) {
		replaced[file.Path] = true
		if !r.isDocument(file.Path) && !mayHold(data, "forbid", "supersede") {
			return
		}
		if n := r.parse(file.Path, data); n != nil && len(n.Forbid)+len(n.Supersedes) > 0 {
			added = append(added, abridged(n))
		}
	})
	return append(slices.DeleteFunc(notes, func(n *vault.Note) bool { return replaced[n.Path] }), added...), err
}

// abridged returns what says whether a note stands, what it forbids and why.
func abridged(n *vault.Note) *vault.Note {
	const reasonBytes = 600
	short := &vault.Note{ID: n.ID, Name: n.Name, Path: n.Path, Aliases: n.Aliases, Status: n.Status, Supersedes: n.Supersedes}
	if origin := n.Origin(); origin != "" {
		short.Properties = map[string]any{"origin": origin}
	}
	if len(n.Forbid) > 0 {
		short.Type, short.Title, short.Description = n.Type, n.Title, n.Description
		short.Forbid, short.Files, short.Body = n.Forbid, n.Files, textutil.Clip(n.Body, reasonBytes)
	}
	return short
}

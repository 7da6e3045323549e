package gitstate

import (
	"errors"
	"slices"
	"strings"

	"memvault/internal/repo"
	"memvault/vault"
)

// A Branch is how the branch that is checked out stands to the default one.
type Branch struct {
	// Changed are the files that its commits have changed.
	Changed []string
	// Incoming are the decisions, and the notes that supersede any, that the default
	// branch has and this one lacks or has otherwise, whichever of the two changed.
	// Documents count too. They are newest first, and hold only what a line about them needs.
	Incoming Notes
	// Rewritten are the ids of those whose body this branch's version Rewrites.
	Rewritten []string
	// Encrypted are the paths of the encrypted notes that its commits have edited or deleted.
	// A Branch is cached on disk, so it has nothing of what they say.
	Encrypted []string
}

// A hook reads a Branch whole, so it holds no more than these.
const (
	maxChanged   = 200
	maxIncoming  = 100
	maxExamined  = 2000
	maxEncrypted = 20
)

// Branch compares this branch with the default one. It is empty where there is
// nothing to compare, as in a shallow clone that lacks their common commit.
func (r *Resolver) Branch() (Branch, error) {
	if r.branch != nil {
		return *r.branch, nil
	}
	b, err := r.compare()
	r.branch = &b
	return b, err
}

func (r *Resolver) compare() (Branch, error) {
	if r.Repo == nil || r.At != "" {
		return Branch{}, nil
	}
	tips, err := r.Tips()
	apart := tips.Head != "" && tips.Default != "" && tips.Head != tips.Default
	if err != nil || !apart {
		return Branch{}, err
	}
	return cached(r.cache, "branch", tips.Head+tips.Default+r.Repo.Branch()+r.placesKey()+r.Repo.PacksSig(), func() (b Branch, err error) {
		cut, err := r.Repo.MergeBase(r.ctx, tips.Head, tips.Default)
		if errors.Is(err, repo.ErrUnrelated) {
			return b, nil
		} else if err != nil {
			return b, err
		}
		b.Changed, b.Encrypted, err = r.changed(cut, tips.Head)
		// What is committed to the default branch itself only waits for a push.
		from := tips.Head
		if r.Repo.Branch() == tips.DefaultName {
			from = cut
			b.Encrypted = nil
		}
		if err == nil && len(r.places()) > 0 && from != tips.Default {
			b.Incoming, b.Rewritten, err = r.incoming(from, tips.Default)
		}
		return b, err
	})
}

func (r *Resolver) changed(cut, head string) (paths, encrypted []string, err error) {
	diffs, err := r.Repo.Diff(r.ctx, cut, head)
	for _, d := range diffs {
		path := max(d.From.Path, d.To.Path)
		if vault.NoteName(r.Vault, path) == "" && len(paths) < maxChanged {
			paths = append(paths, path)
		}
		if vault.IsEncrypted(vault.NoteName(r.Vault, d.From.Path)) && len(encrypted) < maxEncrypted {
			encrypted = append(encrypted, d.From.Path)
		}
	}
	return paths, encrypted, err
}

func (r *Resolver) incoming(from, tip string) (incoming []*vault.Note, rewritten []string, err error) {
	diffs, err := r.Repo.Diff(r.ctx, from, tip, r.places()...)
	if err != nil {
		return nil, nil, err
	}
	// Names start with their date, so going backwards takes the newest first.
	var filed, documents, others []repo.Entry
	for i := len(diffs) - 1; i >= 0; i-- {
		switch name := r.noteName(diffs[i].To.Path); {
		case r.isDocument(diffs[i].To.Path):
			documents = append(documents, diffs[i].To)
		case name == "":
		case strings.HasPrefix(name, "decisions/"):
			filed = append(filed, diffs[i].To)
		default:
			others = append(others, diffs[i].To)
		}
	}
	objects := r.Repo.Objects(r.ctx)
	defer objects.Close()
	bodies := map[string]string{}
	take := func(file repo.Entry, n *vault.Note) {
		if n != nil && len(incoming) < maxIncoming && (n.Type == vault.Decision || len(n.Supersedes) > 0) {
			incoming = append(incoming, &vault.Note{
				ID: n.ID, Type: n.Type, Title: n.Title, Description: n.Description, Created: n.Created, Status: n.Status,
				Supersedes: n.Supersedes, Name: n.Name, Path: file.Path,
			})
			bodies[file.Path] = n.Body
		}
	}
	read := 0
	files := slices.Concat(filed, documents[:min(len(documents), maxExamined)], others[:min(len(others), maxExamined)])
	err = objects.EachBlob(files, func(file repo.Entry, data []byte) {
		read++
		if len(incoming) < maxIncoming && (r.isDocument(file.Path) || MayDecide(data)) {
			take(file, r.parse(file.Path, data))
		}
	})
	if err != nil && r.Repo.Partial() {
		// Nothing may wait for the network, so what was not fetched goes by its name.
		unread := filed[min(read, len(filed)):]
		for _, file := range unread[:min(len(unread), maxIncoming)] {
			name := vault.NoteName(r.Vault, file.Path)
			if data, err := objects.Blob(file.Hash); err == nil {
				take(file, vault.Parse(name, data))
			} else if stem := vault.NameStem(name); stem != "" && !r.Committed(file.Path) {
				take(file, decisionFromName(name, stem))
			}
		}
		err = r.ctx.Err()
	}
	slices.SortStableFunc(incoming, func(a, b *vault.Note) int { return b.Created.Compare(a.Created) })
	own := r.ownBodies(diffs, incoming)
	for _, n := range incoming {
		if body, has := own[n.ID]; has && Rewrites(body, bodies[n.Path]) {
			n.Body = Excerpt(bodies[n.Path])
			rewritten = append(rewritten, n.ID)
		}
	}
	return incoming, rewritten, err
}

// ownBodies returns, by id, the bodies of this branch's versions of the incoming notes, which it may have renamed.
func (r *Resolver) ownBodies(diffs []repo.Diff, incoming []*vault.Note) map[string]string {
	var files []repo.Entry
	for _, d := range diffs {
		isIncoming := slices.ContainsFunc(incoming, func(n *vault.Note) bool { return n.Path == d.From.Path })
		mayBeRenamed := len(incoming) > 0 && d.To.Path == "" && r.noteName(d.From.Path) != "" && len(files) < maxExamined
		if isIncoming || mayBeRenamed {
			files = append(files, d.From)
		}
	}
	bodies := map[string]string{}
	if len(files) == 0 {
		return bodies
	}
	objects := r.Repo.Objects(r.ctx)
	defer objects.Close()
	// What a partial clone lacks is not known to differ.
	_ = objects.EachBlob(files, func(file repo.Entry, data []byte) {
		if n := r.parse(file.Path, data); n != nil && !vault.IsEncrypted(file.Path) {
			bodies[n.ID] = n.Body
		}
	})
	return bodies
}

// decisionFromName returns what a name such as 2027-01-02-ship-daily-k7f3q9.md tells.
func decisionFromName(name, stem string) *vault.Note {
	n := vault.Parse(name, nil)
	at := strings.LastIndexByte(stem, '-')
	words := strings.TrimSuffix(strings.TrimPrefix(n.Title, stem[:at]), stem[at:])
	n.ID = stem[at+1:]
	n.Type = vault.Decision
	n.Title = strings.TrimSpace(strings.ReplaceAll(words, "-", " "))
	return n
}

// MayDecide reports whether a file may be a decision, supersede one or forbid lines. It is
// far quicker than parsing the file.
func MayDecide(data []byte) bool {
	return mayHold(data, "decision", "supersedes", "forbid")
}

func mayHold(data []byte, words ...string) bool {
	if len(data) > vault.MaxNoteSize {
		return false
	}
	text := strings.ToLower(string(data))
	has := func(word string) bool { return strings.Contains(text, word) }
	return slices.ContainsFunc(words, has) || has("\x00") // UTF-16
}

// MergedFile returns a file as the default branch has it. It does not wait for the network.
func (r *Resolver) MergedFile(path string) ([]byte, error) {
	tips, err := r.Tips()
	if err != nil {
		return nil, err
	}
	return r.objectReader().File(tips.Default, path)
}

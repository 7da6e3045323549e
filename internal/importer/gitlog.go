package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memvault/internal/anchor"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	gitLogSource = "import/git-log"

	maxAnchors     = 3
	maxAnchorLines = 40
	// Runs of new lines that are this close belong to one anchor.
	anchorGap = 5

	skipHousekeeping = "housekeeping"
	skipUnexplained  = "explain nothing"
	skipHasNotes     = "came with notes of their own"
)

var (
	// Coding agents commit as bots too, and they do explain themselves.
	routineBot = textutil.LazyRegexp(`(?i)^(dependabot|renovate|github-actions|pre-commit-ci|snyk` +
		`|greenkeeper|release-please|semantic-release|allcontributors|imgbot)\b`)
)

// GitLog imports the commits whose messages explain something.
type GitLog struct {
	// Revisions is a commit, for its whole history, or a range such as v1..main.
	Revisions string
	Since     time.Time
	Into      *Destination
}

// Read returns a note for each such commit, anchored to the lines that it wrote.
func (g GitLog) Read(ctx context.Context) (*Batch, error) {
	r := g.Into.repo
	if r == nil {
		return nil, errors.New("there is no history to import: this is not a git repository")
	}
	messages, err := r.Log().Messages(ctx, g.Revisions)
	batch := &Batch{}
	if err != nil || len(messages) == 0 {
		return batch, err
	}
	reverted, err := r.Log().Reverted(ctx, "", messages[0].Hash)
	if err != nil {
		return nil, err
	}
	notes, hashes := g.choose(messages, reverted, batch)
	if len(notes) == 0 {
		return batch, nil
	}
	patches, err := r.Log().Patches(ctx, hashes)
	if err != nil {
		return nil, err
	}
	objects := r.Objects(ctx).Online()
	defer objects.Close()
	for i, n := range slices.Backward(notes) {
		g.Into.Progress(len(notes)-i, len(notes))
		if g.Into.documents(patches[hashes[i]]) {
			batch.skip(skipHasNotes)
			continue
		}
		main := g.Into.mainPatches(patches[hashes[i]])
		n.Files = paths(main)
		if n.Type == vault.Change && len(main) > 0 && main[0].IsNew && !supporting().MatchString(main[0].Path) {
			n.Type = vault.Feature
		}
		for j, p := range main[:min(len(main), maxAnchors)] {
			if len(p.Added) == 0 || j > 0 && supporting().MatchString(p.Path) {
				continue
			}
			data, err := objects.Blob(p.Blob)
			if err != nil {
				return nil, fmt.Errorf("reading %s of commit %s: %w", p.Path, shortHash(hashes[i]), err)
			}
			first, last := mainLines(p.Added)
			// A change of blank lines alone has nothing to anchor to.
			if a, err := anchor.New(p.Path, data, first, last); err == nil {
				n.Anchors = append(n.Anchors, a.String())
			}
		}
		batch.Notes = append(batch.Notes, n)
	}
	return batch, nil
}

// choose returns the new notes that the messages make, and their commits.
func (g GitLog) choose(messages []repo.Message, reverted []string, batch *Batch) (notes []*vault.Note, hashes []string) {
	for _, m := range messages {
		if m.Written.Before(g.Since) {
			continue
		}
		n := changeNote(m.Subject, stripBoilerplate(m.Body), nil)
		// Unlike the hash, these survive a rebase or a cherry-pick.
		n.ID = vault.DeriveID(gitLogSource, m.Written.Format(time.RFC3339), m.Subject, firstLine(m.Body))
		switch held := cmp.Or(g.Into.notes[n.ID], g.Into.commits[shortHash(m.Hash)]); {
		case held != nil:
			batch.Notes = append(batch.Notes, held)
		case routineBot().MatchString(m.Author) || housekeeping().MatchString(m.Subject):
			batch.skip(skipHousekeeping)
		case n.Description == "":
			batch.skip(skipUnexplained)
		case slices.Contains(reverted, m.Hash):
			batch.skip("later reverted")
		default:
			n.Created, n.Author, n.Source = m.Written, m.Author, gitLogSource
			setProperty(n, commitProperty, shortHash(m.Hash))
			notes, hashes = append(notes, n), append(hashes, m.Hash)
		}
	}
	return notes, hashes
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

// mainLines returns the range in which a patch added the most lines.
func mainLines(runs [][2]int) (first, last int) {
	var best, start, lines int
	for i, run := range runs {
		if i == 0 || run[0]-runs[i-1][1] > anchorGap {
			start, lines = run[0], 0
		}
		lines += run[1] - run[0] + 1
		if lines > best {
			best, first, last = lines, start, run[1]
		}
	}
	return first, min(last, first+maxAnchorLines-1)
}

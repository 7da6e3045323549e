package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/internal/repo"
	"memvault/internal/review"
	"memvault/internal/textutil"
	"memvault/vault"
)

// selection returns what a commit takes, and why it must not take some files.
func (m *Memory) selection(s *Status) (repo.Pathspec, []review.Problem) {
	selection := repo.Pathspec{Dir: m.trackedPath()}
	var taken []string
	for _, n := range s.Drafts {
		taken = append(taken, n.Path)
	}
	for _, n := range s.OtherBranches {
		selection.Except = append(selection.Except, n.Path)
	}
	if selection.Dir == "." { // the rest of the repository is not ours to commit
		selection.Only = slices.Concat(s.Deleted, taken)
	} else {
		taken, selection.Except = append(taken, s.Files...), append(selection.Except, s.foreign...)
	}
	// A file that was written in an editor has not been redacted.
	var problems []review.Problem
	for _, file := range taken {
		name := strings.TrimPrefix(file, selection.Dir+"/")
		if info, err := os.Lstat(m.Vault.Path(name)); err != nil || !info.Mode().IsRegular() || isAttachment(name) {
			continue
		}
		if unfit := review.Unfit(m.Vault, name, file, m.Config.Encrypt); len(unfit) > 0 {
			problems, selection.Except = append(problems, unfit...), append(selection.Except, file)
		}
	}
	return selection, problems
}

// isVaultFile tells what belongs in a vault from what merely lies in its folder,
// such as an editor's backup, a .env or source code.
func isVaultFile(name string) bool {
	return slices.Contains([]string{config.FileName, vault.RecipientsFile, ".gitignore", ".gitattributes"}, name) ||
		!strings.HasPrefix(path.Base(name), ".") && (hasExtension(name, ".md", ".mdc", ".base", ".canvas") || isAttachment(name))
}

func isAttachment(name string) bool {
	return hasExtension(name, ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".pdf")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// A Committed is a commit of notes.
type Committed struct {
	// Commit is "" if there was nothing to commit.
	Commit  string `json:"commit"`
	Message string `json:"message,omitempty"`
	// Notes are those added or edited, and LeftOut other branches' drafts.
	Notes   []*vault.Note `json:"notes"`
	Deleted []string      `json:"deleted"`
	LeftOut []*vault.Note `json:"left_out"`
}

// Commit commits this branch's notes, or with all every draft, and nothing else.
func (m *Memory) Commit(ctx context.Context, message string, all bool) (*Committed, error) {
	if m.Config.ReadOnly != nil {
		return nil, m.Config.ReadOnly
	}
	if _, err := m.tracked(); err != nil {
		return nil, err
	}
	s, err := m.pending(ctx)
	if err != nil {
		return nil, err
	}
	if all {
		s.Drafts, s.OtherBranches = append(s.Drafts, s.OtherBranches...), []*vault.Note{}
	}
	c := &Committed{Notes: s.Drafts, Deleted: s.Deleted, LeftOut: s.OtherBranches}
	selection, problems := m.selection(s)
	if len(problems) > 0 {
		var failures []error
		for _, p := range problems {
			failures = append(failures, errors.New(p.String()))
		}
		return nil, errors.Join(append(failures, errors.New("nothing was committed"))...)
	}
	if len(s.Drafts)+len(s.Deleted) == 0 && (len(s.Files) == 0 || selection.Dir == ".") {
		return c, nil
	}
	c.Message = cmp.Or(message, commitMessage(s))
	if c.Commit, err = m.Repo.Commit(ctx, selection, c.Message); err != nil {
		return nil, err
	}
	m.releaseCopies()
	git := m.newMarker(false, "")
	defer git.Close()
	for _, n := range c.Notes {
		n.Trust, _ = git.TrustOf(m.Vault, n.Name, n.Digest)
	}
	return c, nil
}

func commitMessage(s *Status) string {
	const listed = 20
	var titles []string
	for _, n := range s.Drafts[:min(len(s.Drafts), listed)] {
		if !n.Encrypted {
			titles = append(titles, "- "+textutil.Clip(n.Title, 200))
		}
	}
	switch count := len(s.Drafts) + len(s.Deleted); {
	case count == 0:
		return "Update the vault's files"
	case count == 1 && len(titles) == 1:
		return "Note: " + titles[0][2:]
	case count == 1:
		return "Update a note"
	default:
		return strings.TrimSpace(fmt.Sprintf("Update %d notes\n\n%s", count, strings.Join(titles, "\n")))
	}
}

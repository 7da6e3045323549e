package memory

import (
	"context"
	"slices"

	"memvault/internal/anchor"
	"memvault/internal/workspace"
	"memvault/vault"
)

// attachFiles adds files, as users type them, to a note, and anchors their lines.
func attachFiles(w workspace.Workspace, n *vault.Note, typed []string) error {
	for _, text := range typed {
		lines, err := workspace.ParseLines(w, text)
		if err != nil {
			return err
		}
		n.Files = append(n.Files, lines.Path)
		if lines.First == 0 {
			continue
		}
		a, err := lines.Anchor(w.Root)
		if err != nil {
			return err
		}
		n.Anchors = append(n.Anchors, a.String())
	}
	return nil
}

// confirm ties a note that is still true to its code as it is now: it anchors
// edited and moved lines afresh, and lets go of what is gone. Lines that the
// user names replace the old anchors of their files.
func confirm(ctx context.Context, e *Env, n *vault.Note, typed []string) (notices []string, err error) {
	named := map[string]bool{}
	for _, text := range typed {
		if lines, err := workspace.ParseLines(e.Workspace, text); err == nil && lines.First > 0 {
			named[lines.Path] = true
		}
	}
	git := e.Git(ctx)
	defer git.Close()
	git.Locator.Thorough = true
	locate := func(anchors, files []string) (anchor.Location, bool) {
		found := git.Locator.LocateAll(&vault.Note{Name: n.Name, Path: e.PathOf(n.Name), Anchors: anchors, Files: files})
		if len(found) == 0 || found[0].State == "" {
			return anchor.Location{}, false // not a path that can be judged here
		}
		return found[0], true
	}

	var anchors, files []string
	for _, file := range n.Files {
		if now, known := locate(nil, []string{file}); !known {
			files = append(files, file)
		} else if now.State != vault.CodeGone {
			files = append(files, now.Path)
		}
	}
	for _, text := range n.Anchors {
		old, unreadable := anchor.Parse(text)
		now, known := locate([]string{text}, nil)
		if unreadable != nil { // typed by hand as PATH:LINES, perhaps
			now.First, now.Last = old.First, old.Last
		}
		switch {
		case !known, now.State == vault.CodeChanged && now.First == 0: // git could not tell where they went
			anchors = append(anchors, text)
		case named[now.Path]:
		case now.State == vault.CodeGone:
			notices = append(notices, "dropped the anchor on "+old.Path+", whose lines are gone; add new ones with --file PATH:A-B")
		default:
			a, err := workspace.Lines{Path: now.Path, First: now.First, Last: now.Last}.Anchor(e.Root)
			if err != nil {
				return nil, err
			}
			anchors = append(anchors, a.String())
			if now.Path != old.Path && !slices.Contains(files, now.Path) {
				files = append(files, now.Path)
			}
		}
	}
	n.Anchors, n.Files = anchors, files
	return notices, nil
}

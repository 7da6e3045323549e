package viewer

import (
	"context"
	"slices"
	"strconv"

	"memvault/internal/curate"
	"memvault/internal/diag"
	"memvault/internal/drafts"
	"memvault/internal/review"
	"memvault/internal/workspace"
	"memvault/vault"
)

// A problem is one that `check` reports.
type problem struct {
	diag.Diagnostic
	// rivals are the names of the notes in a fork or a cycle.
	rivals []string
	// tracked stands for the files of the inbox that git holds, if that is the problem.
	tracked vault.Digest
}

// covers reports whether settling the problem settles the overlap too.
func (p problem) covers(o curate.Group) bool {
	for _, name := range o.Names {
		if !slices.Contains(p.rivals, name) {
			return false
		}
	}
	return true
}

// problems returns what `check` reports. Links may lead to the vault's other
// files, so the answer also depends on those that are uncommitted.
func (b *browser) problems(ctx context.Context, uncommitted []string) (errs, warnings []problem, err error) {
	state := digest([]any{b.Version(""), uncommitted, b.env.Now().YearDay()})
	all, err := b.library.problems.get(state, func() (all []problem, err error) {
		var found []diag.Diagnostic
		b.library.sweep(func() { found, _, err = review.CheckWorkspace(ctx, b.env.Workspace) })
		for _, d := range found {
			p := problem{Diagnostic: d}
			for _, path := range d.Rivals {
				p.rivals = append(p.rivals, b.nameOf(path))
			}
			if d.Kind == "inbox" {
				p.tracked, _ = drafts.TrackedInbox(ctx, b.env) // the action would say why not
			}
			all = append(all, p)
		}
		return all, err
	})
	for _, p := range all {
		if p.Level == diag.Error {
			errs = append(errs, p)
		} else {
			warnings = append(warnings, p)
		}
	}
	return errs, warnings, err
}

func (b *browser) problemItem(p problem) (it item) {
	switch name := b.nameOf(p.Path); {
	case len(p.rivals) > 1:
		it = b.dispute(p.Path, p.rivals, p.Kind == "fork")
		if b.Writable() { // the notes and their buttons say the rest
			p.Message = map[string]string{"fork": "they supersede the same note", "cycle": "they supersede each other, which hides them"}[p.Kind]
		}
	case workspace.IsMendable(name):
		it.Buttons = b.forFile(overwriteVerb, "Edit the file", p.Path)
	case p.Kind == "inbox":
		if b.Writable() {
			p.Message = "git holds notes of the inbox, which is for one machine. Taking them out makes a commit if the last one has any"
			it.Buttons = []button{{Action: untrackVerb, Label: "Take them out of git", Refs: []string{refTo(name, p.tracked)}}}
		}
	case p.Kind == "unreadable":
		it.Buttons = b.settingAside(name)
	default:
		it = b.faultyNote(name, p)
	}
	it.Place, it.Problem = p.Path, p.Message
	if p.Line > 0 {
		it.Place += ":" + strconv.Itoa(p.Line)
	}
	return it
}

// faultyNote offers to mend a note, or to drop it.
func (b *browser) faultyNote(name string, p problem) item {
	n := b.called(name)
	if n == nil { // the view hides the copy of a document
		return item{Buttons: append(b.forFile(overwriteVerb, "Edit the file", p.Path), b.settingAside(name)...)}
	}
	e := b.entry(p.String(), n)
	switch {
	case e.Ref == "" || n.Locked:
	case p.Kind == "plain-text":
		e.Buttons = []button{{Action: encryptVerb, Label: "Encrypt", Refs: []string{e.Ref}}}
	default:
		e.Buttons = []button{{Action: overwriteVerb, Label: "Edit the file", Refs: []string{e.Ref}}}
	}
	return item{Entries: []entry{e.offering(dropVerb)}}
}

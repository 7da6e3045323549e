package review

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/guard"
	"memvault/internal/repo"
	"memvault/vault"
)

// An Impact is where some cited code was before the change, and is after it.
type Impact struct {
	Before anchor.Location `json:"before"`
	After  anchor.Location `json:"after"`
	// Was and Now are the anchored lines that the change takes out and puts in.
	Was string `json:"was,omitempty"`
	Now string `json:"now,omitempty"`
}

// impacts returns the standing decisions whose code the change edits or deletes.
func (c *code) impacts() []Finding {
	var findings []Finding
	was, touched := byID(c.before), byID(c.after)
	for _, n := range c.proposed.notes {
		isNew := touched[n.ID] != nil && was[n.ID] == nil
		if n.Type != vault.Decision || isNew || !c.proposed.graph.InForce(n) {
			continue
		}
		// A decision that the change also edits has been looked at.
		if f := c.finding(n); len(f.Code) > 0 && (f.Problem || touched[n.ID] == nil) {
			findings = append(findings, f)
		}
	}
	return findings
}

// undoneFixes returns the base's fixes of which the change takes out or rewrites a
// line. Confirming or superseding one answers for that, and deleting it does not.
func (c *code) undoneFixes() []Finding {
	var findings []Finding
	undoing := func(n *vault.Note) []Impact {
		return slices.DeleteFunc(c.anchored(n), func(impact Impact) bool { return impact.Was == "" })
	}
	touched := byID(c.after)
	for _, n := range c.merged.standing() {
		if !isAnchoredFix(n) {
			continue
		}
		if impacts := undoing(n); len(impacts) > 0 {
			now := touched[n.ID]
			isConfirmed := now != nil && len(undoing(now)) == 0
			isSuperseded := len(c.proposed.graph.Successors(n)) > 0
			findings = append(findings, Finding{Kind: FixUndone, Note: n, Code: impacts, Problem: !isConfirmed && !isSuperseded})
		}
	}
	return findings
}

// anchored returns what the change does to a note's anchored lines.
func (c *code) anchored(n *vault.Note) []Impact {
	var impacts []Impact
	for _, a := range gitstate.Cites(n) {
		if impact, ok := c.impact(a); ok && a.First > 0 {
			impacts = append(impacts, impact)
		}
	}
	return impacts
}

func (c *code) finding(n *vault.Note) Finding {
	f := Finding{Kind: CodeGone, Note: n, Problem: true}
	var edited []Impact
	for _, a := range gitstate.Cites(n) {
		switch impact, ok := c.impact(a); {
		case !ok:
		case a.First == 0 && impact.After.State == vault.CodeChanged:
			edited = append(edited, impact)
		default:
			f.Code = append(f.Code, impact)
			if impact.After.State == vault.CodeChanged {
				f.Kind = CodeChanged
			}
		}
	}
	if len(f.Code) == 0 && len(n.Anchors) == 0 {
		// With no lines to go by, an edit of the file may or may not matter.
		return Finding{Kind: FileEdited, Note: n, Code: edited}
	}
	if n.IsDocument() && len(n.Anchors) == 0 {
		f.Problem = false // a record may name a file only as an example
	}
	return f
}

// impact reports what the change does to the cited code, if it does anything.
func (c *code) impact(a anchor.Anchor) (Impact, bool) {
	d, ok := c.holder(a)
	if !ok {
		return Impact{}, false
	}
	if a.First == 0 {
		after := anchor.Location{Path: d.To.Path, State: vault.CodeChanged}
		if d.To.Path == "" {
			after = anchor.Location{Path: d.From.Path, State: vault.CodeGone}
		}
		return Impact{Before: anchor.Location{Path: d.From.Path}, After: after}, d.From.Hash != d.To.Hash
	}
	if c.unread[d] {
		c.limits = append(c.limits, fmt.Sprintf("The anchors in %s were not followed: %s.", d.From.Path, sizeLimits))
		return Impact{}, false
	}
	before := gitstate.Find(a, d.From.Path, c.text(d.From).file())
	after := c.follow(a, d)
	// Lines that are current afterwards were left alone, put right or confirmed.
	if before.State == vault.CodeGone || after.State == vault.CodeCurrent {
		return Impact{}, false
	}
	if before.State == vault.CodeChanged {
		// An earlier change edited them. Only a further edit is this one's doing.
		since, err := anchor.New(before.Path, c.text(d.From).data, before.First, before.Last)
		if after = c.follow(since, d); err != nil || after.State == vault.CodeCurrent {
			return Impact{}, false
		}
	}
	return c.withLines(Impact{Before: before, After: after}, d), true
}

func (c *code) withLines(impact Impact, d repo.Diff) Impact {
	was := guard.Range(c.text(d.From).lines(), impact.Before.First, impact.Before.Last)
	var now []guard.Line
	if at := slices.IndexFunc(c.read, func(other repo.Diff) bool { return other.To.Path == impact.After.Path }); at >= 0 {
		now = guard.Range(c.text(c.read[at].To).lines(), impact.After.First, impact.After.Last)
	}
	impact.Was, impact.Now = guard.Join(guard.Added(now, was)), guard.Join(guard.Added(was, now))
	return impact
}

// holder returns the changed file that held the cited code before the change.
func (c *code) holder(a anchor.Anchor) (repo.Diff, bool) {
	if d, ok := c.from[a.Path]; ok || a.First == 0 {
		return d, ok
	}
	// An earlier change may have renamed the file, or moved the lines out of it.
	i := slices.IndexFunc(c.read, func(d repo.Diff) bool { return d.From.Path != "" && a.MovedTo(c.text(d.From).file()) })
	if i >= 0 {
		return c.read[i], c.hasLeft(a)
	}
	if len(c.read) == 0 || c.comparisons > maxComparisons || !c.hasLeft(a) {
		return repo.Diff{}, false
	}
	for _, d := range c.read {
		c.comparisons++
		if d.From.Path != "" && a.Resemblance(nil, c.text(d.From).file()) > 0 {
			return d, true
		}
	}
	return repo.Diff{}, false
}

// hasLeft reports whether lines were no longer in their own file when the change began.
func (c *code) hasLeft(a anchor.Anchor) bool {
	file, known := c.untouched[a.Path]
	if !known {
		if data, err := c.objects.File(c.base, a.Path); !errors.Is(err, fs.ErrNotExist) {
			file, c.err = anchor.Scan(data), cmp.Or(c.err, err)
		}
		c.untouched[a.Path] = file
	}
	return file == nil || a.Find(file).Lost()
}

// follow returns where the lines are at head, given the fate of their file.
func (c *code) follow(a anchor.Anchor, d repo.Diff) anchor.Location {
	file := func(entry repo.Entry) *anchor.File { return c.text(entry).file() }
	return gitstate.Change{Diffs: c.read, Before: file, After: file}.Follow(a, d)
}

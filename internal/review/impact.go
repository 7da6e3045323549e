package review

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/vault"
)

// An Impact is where some cited code was before the change, and is after it.
type Impact struct {
	Before anchor.Location `json:"before"`
	After  anchor.Location `json:"after"`
}

// impacts returns the standing decisions whose code the change edits or deletes.
func (c *change) impacts() ([]Finding, error) {
	code := &code{change: c, from: map[string]repo.Diff{}, texts: map[string]*text{}}
	for _, d := range c.diffs {
		if !c.isNote(cmp.Or(d.From.Path, d.To.Path)) {
			code.diffs, code.from[d.From.Path] = append(code.diffs, d), d
		}
	}
	var findings []Finding
	was, touched := byID(c.before), byID(c.after)
	for _, n := range c.decisions {
		isNew := touched[n.ID] != nil && was[n.ID] == nil
		if n.Type != vault.Decision || isNew || !c.graph.InForce(n) {
			continue
		}
		// A decision that the change also edits has been looked at.
		if f := code.finding(n); len(f.Code) > 0 && (f.Problem || touched[n.ID] == nil) {
			findings = append(findings, f)
		}
	}
	return findings, code.err
}

// code is the files that a change touches outside the vault.
type code struct {
	*change
	diffs []repo.Diff
	from  map[string]repo.Diff // by old path
	texts map[string]*text     // by hash
	err   error
}

type text struct {
	data []byte
	file *anchor.File
}

func (c *code) text(entry repo.Entry) *text {
	if c.texts[entry.Hash] == nil {
		t := &text{}
		if entry.Hash != "" {
			var err error
			t.data, err = c.objects.Blob(entry.Hash)
			t.file, c.err = anchor.Scan(t.data), cmp.Or(c.err, err)
		}
		c.texts[entry.Hash] = t
	}
	return c.texts[entry.Hash]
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
	before := gitstate.Find(a, d.From.Path, c.text(d.From).file)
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
	return Impact{Before: before, After: after}, true
}

// holder returns the changed file that held the cited code before the change.
func (c *code) holder(a anchor.Anchor) (repo.Diff, bool) {
	if d, ok := c.from[a.Path]; ok || a.First == 0 {
		return d, ok
	}
	// An earlier change may have renamed the file, or moved the lines out of it.
	i := slices.IndexFunc(c.diffs, func(d repo.Diff) bool {
		file := c.text(d.From).file
		return d.From.Path != "" && (a.MovedTo(file) || a.Resemblance(nil, file) > 0)
	})
	if i < 0 {
		return repo.Diff{}, false
	}
	data, err := c.objects.File(c.base, a.Path)
	return c.diffs[i], errors.Is(err, fs.ErrNotExist) || err == nil && a.Find(anchor.Scan(data)).Lost()
}

// follow returns where the lines are at head, given the fate of their file.
func (c *code) follow(a anchor.Anchor, d repo.Diff) anchor.Location {
	place := gitstate.Find(a, cmp.Or(d.To.Path, d.From.Path), c.text(d.To).file)
	if !place.Lost() {
		return place
	}
	var candidates []gitstate.Candidate
	for _, other := range c.diffs {
		candidates = append(candidates, gitstate.Candidate{
			Path:   other.To.Path,
			Before: func() *anchor.File { return c.text(other.From).file },
			After:  func() *anchor.File { return c.text(other.To).file },
		})
	}
	source := gitstate.Source{Path: d.From.Path, Before: c.text(d.From).file, Removed: d.To.Path == ""}
	heir := gitstate.MoveTarget(a, source, candidates)
	if i := slices.IndexFunc(candidates, func(c gitstate.Candidate) bool { return c.Path == heir }); heir != "" {
		return gitstate.Find(a, heir, candidates[i].After())
	}
	return place
}

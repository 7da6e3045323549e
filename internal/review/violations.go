package review

import (
	"fmt"
	"slices"

	"memvault/internal/guard"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	// maxSteps bounds the matching of the base's patterns, and again of the change's own.
	maxSteps = 400_000_000
	// maxViolations is how many lines a finding lists.
	maxViolations = 100
)

// violations returns the notes that forbid lines which the change adds: the
// base's, whatever the change does to them, and then its own.
func (c *code) violations() []Finding {
	touched := byID(c.after)
	own := slices.DeleteFunc(c.proposed.standing(), func(n *vault.Note) bool { return touched[n.ID] == nil })
	merged := c.merged.standing()
	findings := c.violationsOf(merged, nil)
	for i, f := range findings {
		findings[i].Lifted = c.lifts(f)
	}
	for _, f := range c.violationsOf(own, byID(merged)) {
		if !slices.ContainsFunc(findings, func(other Finding) bool { return other.Note.ID == f.Note.ID }) {
			findings = append(findings, f)
		}
	}
	return findings
}

// lifts reports whether the change retires a violated note, or alters what it forbids.
func (c *code) lifts(f Finding) bool {
	was, now := byID(c.before)[f.Note.ID], byID(c.after)[f.Note.ID]
	return was != nil && (now == nil || !slices.Equal(guardOf(was), guardOf(now))) || !c.proposed.graph.InForce(f.Note)
}

// violationsOf takes, in merged, the base's versions of notes that are the change's own.
func (c *code) violationsOf(notes []*vault.Note, merged map[string]*vault.Note) []Finding {
	notes = slices.DeleteFunc(slices.Clone(notes), func(n *vault.Note) bool { return len(n.Forbid) == 0 })
	checker := guard.Checker{Budget: maxSteps, FormerPaths: c.formerPaths}
	findings := make([]Finding, len(notes))
	scopes := make([]*vault.Note, len(notes))
	for i, n := range notes {
		scopes[i] = guard.Followed(n, c.heirs)
	}
	var unread []string
	for _, d := range c.diffs {
		var added, whole *guard.Code
		for i, n := range notes {
			if d.To.Path == "" || checker.Exhausted() || !guard.Covers(scopes[i], d.To.Path) {
				continue
			}
			if c.unread[d] {
				unread = append(unread, d.To.Path)
				break
			}
			// A file that is moved under a note brings all its lines.
			code, from := &added, d.From
			if from.Path != "" && from.Path != d.To.Path && c.entered(from.Path, scopes[i], merged[n.ID]) {
				code, from = &whole, repo.Entry{}
			}
			if *code == nil {
				*code = &guard.Code{Path: d.To.Path, Lines: c.added(repo.Diff{From: from, To: d.To})}
			}
			findings[i].addViolations(n, checker.Check(n, *code))
		}
	}
	if len(unread) > 0 {
		c.limits = append(c.limits, fmt.Sprintf("No pattern was checked in %s, such as %s: %s.",
			textutil.Plural(len(unread), "file"), unread[0], sizeLimits))
	}
	if checker.Exhausted() {
		c.limits = append(c.limits, fmt.Sprintf("Some lines were not checked: the patterns reached the limit of %d million steps.",
			maxSteps/1_000_000))
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Count == 0 })
}

// reportEncrypted says how many of the base's notes may have patterns that a review cannot read.
func (c *code) reportEncrypted() {
	if len(c.diffs) == 0 {
		return
	}
	files, _ := c.objects.Files(c.tip, c.vault)
	files = slices.DeleteFunc(files, func(file repo.Entry) bool { return !vault.IsEncrypted(file.Path) })
	if len(files) > 0 {
		c.limits = append(c.limits, fmt.Sprintf("The change was not checked against %s.", textutil.Plural(len(files), "encrypted note")))
	}
}

func (f *Finding) addViolations(n *vault.Note, found []guard.Violation) {
	f.Kind, f.Note, f.Problem = Violated, n, true
	f.Count += len(found)
	f.Lines = append(f.Lines, found[:min(len(found), maxViolations-len(f.Lines))]...)
}

// guardOf returns the properties that say what a note forbids and where.
func guardOf(n *vault.Note) []string {
	if n == nil || len(n.Forbid) == 0 {
		return nil
	}
	var properties []string
	if n.Status != "" {
		properties = append(properties, "status: "+n.Status)
	}
	for _, pattern := range n.Forbid {
		properties = append(properties, "forbid: "+pattern)
	}
	for _, file := range n.Files {
		properties = append(properties, "files: "+file)
	}
	slices.Sort(properties)
	return properties
}

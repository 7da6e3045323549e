package review

import (
	"slices"
	"strings"

	"memvault/vault"
)

// edits returns what the change does to the notes themselves.
func (c *code) edits() []Finding {
	was := byID(c.before)
	// A decision that the change deletes is still one that it can supersede.
	now := byID(c.proposed.notes)
	deleted := slices.DeleteFunc(slices.Clone(c.before), func(n *vault.Note) bool { return now[n.ID] != nil })
	graph := vault.GraphOf(append(deleted, c.proposed.notes...))
	var findings []Finding
	for _, n := range c.after {
		old := was[n.ID]
		delete(was, n.ID)
		switch superseded := newlySuperseded(n, old, graph); {
		case n.Locked && old != nil:
			findings = append(findings, Finding{Kind: LockedChanged, Note: n})
		case len(superseded) > 0:
			findings = append(findings, Finding{Kind: DecisionSuperseded, Note: n, Old: superseded})
			if old == nil || old.Type != vault.Decision {
				continue
			}
			fallthrough
		case old != nil && (old.Type == vault.Decision || n.Type == vault.Decision):
			if removed, added := differences(old, n); removed+added != "" || old.Body != n.Body {
				findings = append(findings, Finding{Kind: DecisionEdited, Note: n, Old: []*vault.Note{old}, Code: c.anchored(old)})
			}
		case old == nil && n.Type == vault.Decision:
			findings = append(findings, Finding{Kind: DecisionAdded, Note: n})
		case old == nil:
			findings = append(findings, Finding{Kind: NoteAdded, Note: n})
		}
	}
	for _, old := range was {
		if old.Type == vault.Decision {
			findings = append(findings, Finding{Kind: DecisionDeleted, Note: old, Removed: true})
		} else if old.Locked {
			findings = append(findings, Finding{Kind: LockedChanged, Note: old, Removed: true})
		}
	}
	return findings
}

// newlySuperseded returns the decisions that n supersedes and old did not. A
// note lists all its ancestors, so those that one of them replaced are left out.
func newlySuperseded(n, old *vault.Note, graph vault.Graph[*vault.Note]) []*vault.Note {
	listed := graph.Predecessors(n)
	var earlier []*vault.Note
	if old != nil {
		earlier = graph.Predecessors(old)
	}
	for _, a := range listed {
		earlier = append(earlier, graph.Predecessors(a)...)
	}
	return slices.DeleteFunc(listed, func(a *vault.Note) bool { return a.Type != vault.Decision || slices.Contains(earlier, a) })
}

// differences returns the lines that only old has, and those that only n has.
// Both are spelled afresh, so the way an editor quotes YAML makes no difference.
func differences(old, n *vault.Note) (removed, added string) {
	only := func(these, others *vault.Note) string {
		shared := map[string]int{}
		for line := range strings.Lines(string(others.Render())) {
			shared[line]++
		}
		var text strings.Builder
		for line := range strings.Lines(string(these.Render())) {
			if shared[line]--; shared[line] < 0 && line != "\n" {
				text.WriteString(line)
			}
		}
		return text.String()
	}
	return only(old, n), only(n, old)
}

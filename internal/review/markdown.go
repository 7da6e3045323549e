package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/guard"
	"memvault/internal/textutil"
	"memvault/vault"
)

// These keep a report within the 65,536 characters of a pull request comment.
const (
	maxCellBytes   = 1200
	maxReportBytes = 60_000
	maxListed      = 10
)

// A section is the findings of some kinds, under one heading.
type section struct {
	heading string
	kinds   []string
	// advice follows the findings if any asks for action.
	advice string
	folded bool
}

func sections() []section {
	return []section{
		{
			heading: "Lines that a decision forbids", kinds: []string{Violated},
			advice: "Change the lines, or mark each exception with `" + guard.Allow + " ID` in a comment on its line. " +
				"A change to the note itself counts once it is merged.",
		},
		{
			heading: "Fixes that this may undo", kinds: []string{FixUndone},
			advice: "If the fault stays fixed, run `memvault note edit ID --confirm`. If the fix is no longer needed, supersede the note.",
		},
		{
			heading: "Decisions whose code this changes", kinds: []string{CodeChanged, CodeGone},
			advice: "If a decision still holds, run `memvault note edit ID --confirm`. " +
				"If not, replace it with `memvault note add --supersedes ID`.",
		},
		{
			heading: "Notes whose commits this reverts", kinds: []string{Reverted},
			advice: "If a note is no longer true, run `memvault note remove ID`, or supersede it.",
		},
		{heading: "Settings and guards changed", kinds: []string{SettingsChanged}},
		{
			heading: "New decisions that may contradict standing ones", kinds: []string{MayContradict},
			advice: "Say which with `memvault note edit NEW --supersedes STANDING`, or `--holds-with` if both hold.",
		},
		{heading: "Decisions superseded", kinds: []string{DecisionSuperseded}},
		{heading: "Decisions edited", kinds: []string{DecisionEdited}},
		{heading: "Decisions deleted", kinds: []string{DecisionDeleted}},
		{heading: "Decisions added", kinds: []string{DecisionAdded}},
		{heading: "Decisions that may apply", kinds: []string{MayApply}},
		{heading: "Decisions about files that this edits", kinds: []string{FileEdited}, folded: true},
		{heading: "Encrypted notes edited or deleted", kinds: []string{LockedChanged}, folded: true},
		{heading: "Other new notes", kinds: []string{NoteAdded}, folded: true},
	}
}

// Markdown returns the report for a pull request, or "" if it has no findings.
// Whatever a note says is shown as plain text.
func (r *Report) Markdown() string {
	if len(r.Findings)+len(r.Limits) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("## Memory review\n")
	for _, limit := range r.Limits[:min(len(r.Limits), maxListed)] {
		out.WriteString("\n" + cell(limit) + "\n")
	}
	leftOut := 0
	for _, s := range sections() {
		elsewhere := func(f Finding) bool { return !slices.Contains(s.kinds, f.Kind) }
		part := &Report{Findings: slices.DeleteFunc(slices.Clone(r.Findings), elsewhere)}
		if len(part.Findings) == 0 {
			continue
		}
		s.folded = s.folded && !slices.ContainsFunc(part.Findings, func(f Finding) bool { return f.Verdict != nil })
		if s.folded {
			fmt.Fprintf(&out, "\n<details><summary>%s (%d)</summary>\n\n", s.heading, len(part.Findings))
		} else {
			fmt.Fprintf(&out, "\n### %s\n\n", s.heading)
		}
		for i, f := range part.Findings {
			entry := f.markdown()
			if i > 0 && entry[0] == '|' {
				entry = "\n" + entry
			}
			if out.Len()+len(entry) > maxReportBytes {
				leftOut++
				continue
			}
			out.WriteString(entry)
		}
		if part.Problems() > 0 || s.kinds[0] == MayContradict {
			out.WriteString("\n" + s.advice + "\n")
		}
		if s.folded {
			out.WriteString("\n</details>\n")
		}
	}
	if leftOut > 0 {
		fmt.Fprintf(&out, "\n%d more did not fit; `memvault review --format json` has them all.\n", leftOut)
	}
	return out.String()
}

func (f Finding) markdown() string {
	switch f.Kind {
	case SettingsChanged:
		subject := codeSpan(f.Path)
		if f.Note != nil {
			subject = name(f.Note)
		}
		now := codeLines(strings.Join(f.Now, "\n"))
		if f.Removed {
			now = "Deleted"
		}
		return table("Was", "Now", subject+"<br>"+codeLines(strings.Join(f.Was, "\n")), now)
	case MayContradict:
		return table("Standing", "New", wholes(f.Old), whole(f.Note))
	case DecisionSuperseded:
		return table("Was", "Now", wholes(f.Old), whole(f.Note))
	case DecisionEdited:
		var was, now string
		for _, impact := range f.Code {
			was += "<br>" + codeLines(impact.Was)
			now += "<br>" + codeLines(impact.Now)
		}
		confirmed := *f.Old[0]
		confirmed.Anchors, confirmed.Files = f.Note.Anchors, f.Note.Files
		if removed, added := differences(&confirmed, f.Note); removed+added == "" && confirmed.Body == f.Note.Body {
			return table("Was", "Now", name(f.Old[0])+"<br>"+cited(f.Old[0])+was, "The same words<br>"+cited(f.Note)+now)
		}
		removed, added := differences(f.Old[0], f.Note)
		return table("Was", "Now", name(f.Old[0])+"<br>"+cell(removed)+was, name(f.Note)+"<br>"+cell(added)+now)
	case DecisionAdded, DecisionDeleted:
		return "- " + whole(f.Note) + "\n"
	case LockedChanged:
		if f.Removed {
			return "- " + codeSpan(f.Note.ID) + " is deleted\n"
		}
		return "- " + codeSpan(f.Note.ID) + " is edited\n"
	case NoteAdded:
		return "- " + f.Note.Icon() + " " + name(f.Note) + "\n"
	}
	return "- " + name(f.Note) + ": " + f.what(codeSpan) + "\n" + f.details()
}

// details returns the items under a finding: the note's reason, the lines at fault and the model's verdict.
func (f Finding) details() string {
	items := []string{strings.TrimSpace(cell(f.Reason) + " [Read the note](" + f.Link + ")")}
	for _, line := range f.Lines[:min(len(f.Lines), maxListed)] {
		items = append(items, codeSpan(fmt.Sprintf("%s:%d", line.Path, line.Line))+": "+codeSpan(line.Text))
	}
	if f.Kind == FixUndone {
		items = append(items, "Taken out: "+codeLines(f.Code[0].Was))
	}
	if f.Verdict != nil {
		items = append(items, "The model's verdict: **"+f.Verdict.Verdict+"**. "+cell(f.Verdict.Reason))
	}
	return "  - " + strings.Join(items, "\n  - ") + "\n"
}

// what says what the change does to a note's code or commit.
func (f Finding) what(quote func(string) string) string {
	switch {
	case f.Kind == Violated && f.Lifted:
		return "adds " + textutil.Plural(f.Count, "forbidden line") + ", and also retires or alters the note"
	case f.Kind == Violated:
		return "adds " + textutil.Plural(f.Count, "forbidden line")
	case f.Kind == MayApply:
		return "its words come up in " + quote(f.Near.String())
	case f.Kind == Reverted:
		outcome := "the note stays"
		if f.Removed {
			outcome = "the note is removed too"
		}
		return fmt.Sprintf("added with %.10s; %s", f.Commit, outcome)
	}
	var parts []string
	for _, impact := range f.Code {
		if impact.After.State == vault.CodeGone {
			parts = append(parts, "deletes "+quote(impact.Before.String()))
		} else {
			parts = append(parts, "edits "+quote(impact.After.String()))
		}
	}
	if f.Kind == FixUndone && !f.Problem {
		parts = append(parts, "and confirms or supersedes the note")
	}
	return strings.Join(parts, ", ")
}

func table(leftHeading, rightHeading, left, right string) string {
	return fmt.Sprintf("| %s | %s |\n|---|---|\n| %s | %s |\n", leftHeading, rightHeading, left, right)
}

func name(n *vault.Note) string {
	return "**" + cell(n.Title) + "** (" + codeSpan(n.ID) + ")"
}

func whole(n *vault.Note) string {
	return strings.Join(textutil.Unique([]string{name(n), cell(n.Description), cell(guard.WithoutNoteLinks(n.Body))}), "<br>")
}

func wholes(notes []*vault.Note) string {
	var texts []string
	for _, n := range notes {
		texts = append(texts, whole(n))
	}
	return strings.Join(texts, "<br><br>")
}

// cited returns the lines and files that a note is tied to.
func cited(n *vault.Note) string {
	var places []string
	for _, a := range gitstate.Cites(n) {
		places = append(places, codeSpan(anchor.Location{Path: a.Path, First: a.First, Last: a.Last}.String()))
	}
	return "tied to " + cmp.Or(strings.Join(places, ", "), "no code")
}

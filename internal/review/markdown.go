package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/textutil"
	"memvault/vault"
)

// These keep a report within the 65,536 characters of a pull request comment.
const (
	maxCellBytes   = 1200
	maxReportBytes = 60_000
)

// A section is the findings of some kinds, under one heading.
type section struct {
	heading string
	kinds   []string
	// advice follows the findings if any is a problem.
	advice string
	folded bool
}

func sections() []section {
	return []section{
		{
			heading: "Decisions whose code this changes", kinds: []string{CodeChanged, CodeGone},
			advice: "If a decision still holds, run `memvault note edit ID --confirm`. " +
				"If not, replace it with `memvault note add --supersedes ID`.",
		},
		{
			heading: "Notes whose commits this reverts", kinds: []string{Reverted},
			advice: "If a note is no longer true, run `memvault note remove ID`, or supersede it.",
		},
		{heading: "Decisions superseded", kinds: []string{DecisionSuperseded}},
		{heading: "Decisions edited", kinds: []string{DecisionEdited}},
		{heading: "Decisions deleted", kinds: []string{DecisionDeleted}},
		{heading: "Decisions added", kinds: []string{DecisionAdded}},
		{heading: "Decisions about files that this edits", kinds: []string{FileEdited}, folded: true},
		{heading: "Encrypted notes edited or deleted", kinds: []string{LockedChanged}, folded: true},
		{heading: "Other new notes", kinds: []string{NoteAdded}, folded: true},
	}
}

// Markdown returns the report for a pull request, or "" if it has no findings.
// Whatever a note says is shown as plain text.
func (r *Report) Markdown() string {
	if len(r.Findings) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("## Memory review\n")
	leftOut := 0
	for _, s := range sections() {
		elsewhere := func(f Finding) bool { return !slices.Contains(s.kinds, f.Kind) }
		part := &Report{Findings: slices.DeleteFunc(slices.Clone(r.Findings), elsewhere)}
		if len(part.Findings) == 0 {
			continue
		}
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
		if part.Problems() > 0 {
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
	case DecisionSuperseded:
		var old []string
		for _, n := range f.Old {
			old = append(old, whole(n))
		}
		return table("Was", "Now", strings.Join(old, "<br><br>"), whole(f.Note))
	case DecisionEdited:
		confirmed := *f.Old[0]
		confirmed.Anchors, confirmed.Files = f.Note.Anchors, f.Note.Files
		if removed, added := differences(&confirmed, f.Note); removed+added == "" && confirmed.Body == f.Note.Body {
			return table("Was", "Now", name(f.Old[0])+"<br>"+cited(f.Old[0]), "The same words<br>"+cited(f.Note))
		}
		removed, added := differences(f.Old[0], f.Note)
		return table("Was", "Now", name(f.Old[0])+"<br>"+cell(removed), name(f.Note)+"<br>"+cell(added))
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
	return "- " + name(f.Note) + ": " + f.what(codeSpan) + "\n"
}

// what says what the change does to a note's code or commit.
func (f Finding) what(quote func(string) string) string {
	if f.Kind == Reverted {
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
	return strings.Join(parts, ", ")
}

func table(leftHeading, rightHeading, left, right string) string {
	return fmt.Sprintf("| %s | %s |\n|---|---|\n| %s | %s |\n", leftHeading, rightHeading, left, right)
}

func name(n *vault.Note) string {
	return "**" + cell(n.Title) + "** (" + codeSpan(n.ID) + ")"
}

func whole(n *vault.Note) string {
	return strings.Join(textutil.Unique([]string{name(n), cell(n.Description), cell(noteLink().ReplaceAllString(n.Body, "$1"))}), "<br>")
}

// noteLink matches a link to another note, which would lead nowhere from a pull request.
var noteLink = textutil.LazyRegexp(`\[([^\]]+)\]\([^\s():]+\.md\)`)

// cited returns the lines and files that a note is tied to.
func cited(n *vault.Note) string {
	var places []string
	for _, a := range gitstate.Cites(n) {
		places = append(places, codeSpan(anchor.Location{Path: a.Path, First: a.First, Last: a.Last}.String()))
	}
	return "tied to " + cmp.Or(strings.Join(places, ", "), "no code")
}

// cell returns text as one line of Markdown in which nothing is markup: no
// link, image, HTML, table border or mention.
func cell(text string) string {
	var lines []string
	for line := range strings.Lines(textutil.Clip(text, maxCellBytes)) {
		var out strings.Builder
		for _, r := range textutil.OneLine(line) {
			switch {
			case r == '@':
				out.WriteString("@&#8203;")
			case strings.ContainsRune("\\`*_[]<>|~&$", r):
				out.WriteString(`\` + string(r))
			default:
				out.WriteRune(r)
			}
		}
		if out.Len() > 0 {
			lines = append(lines, out.String())
		}
	}
	return strings.Join(lines, "<br>")
}

func codeSpan(text string) string {
	text = textutil.Clip(textutil.OneLine(text), maxCellBytes)
	if strings.ContainsAny(text, "`|") {
		return "<code>" + cell(text) + "</code>"
	}
	return "`" + text + "`"
}

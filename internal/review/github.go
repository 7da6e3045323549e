package review

import (
	"fmt"
	"strings"

	"memvault/internal/diag"
	"memvault/internal/textutil"
	"memvault/vault"
)

// Annotations returns the workflow commands that put the report's findings on
// the lines of a GitHub pull request. GitHub shows ten of each level, so the
// notes that are folded in Markdown get none.
func (r *Report) Annotations() string {
	var out strings.Builder
	for _, f := range r.Findings {
		about := fmt.Sprintf("%s (%s)", f.Note.Title, f.Note.ID)
		switch f.Kind {
		case CodeChanged, CodeGone:
			for _, impact := range f.Code {
				a := annotation{level: "warning", file: impact.After.Path, first: impact.After.First, last: impact.After.Last}
				a.title = "This edits the code of a decision"
				if impact.After.State == vault.CodeGone {
					a.title = "This deletes the code of a decision"
				}
				out.WriteString(a.with(about + ". Confirm it with `memvault note edit " + f.Note.ID + " --confirm`, or supersede it."))
			}
		case Reverted:
			if f.Problem {
				a := annotation{level: "warning", file: f.Note.Path, title: "This reverts the commit of a note"}
				out.WriteString(a.with(about + ": " + f.what(nil)))
			}
		case DecisionSuperseded, DecisionEdited, DecisionDeleted, DecisionAdded:
			if f.Kind == DecisionSuperseded {
				about += " replaces " + f.Old[0].Title
			}
			a := annotation{level: "notice", file: f.Note.Path, title: "Decision " + strings.TrimPrefix(f.Kind, "decision-")}
			out.WriteString(a.with(about))
		}
	}
	return out.String()
}

// Annotation returns the workflow command that puts a problem on its line.
func Annotation(p diag.Diagnostic) string {
	return annotation{level: string(p.Level), file: p.Path, first: p.Line, last: p.Line, title: "memvault check"}.with(p.Message)
}

type annotation struct {
	level, file, title string
	first, last        int
}

// with returns the command, escaped so that no text can start another.
func (a annotation) with(message string) string {
	escape := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
	lines := ""
	if a.first > 0 {
		lines = fmt.Sprintf(",line=%d,endLine=%d", a.first, a.last)
	}
	message = strings.ReplaceAll(textutil.Clip(textutil.OneLine(message), maxCellBytes), "%", "%25")
	return fmt.Sprintf("::%s file=%s%s,title=%s::%s\n", a.level, escape(a.file), lines, escape(a.title), message)
}

package review

import (
	"cmp"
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
	for _, limit := range r.Limits {
		out.WriteString("::warning title=Not everything was reviewed::" + escapeMessage(limit) + "\n")
	}
	for _, f := range r.Findings {
		out.WriteString(f.annotations())
	}
	return out.String()
}

func (f Finding) annotations() string {
	if f.Note == nil {
		change := fmt.Sprintf("Was: %s. Now: %s.", cmp.Or(strings.Join(f.Was, "; "), "nothing"), cmp.Or(strings.Join(f.Now, "; "), "nothing"))
		return annotation{level: "notice", file: f.Path, title: "Settings changed"}.with(change)
	}
	about := fmt.Sprintf("%s (%s)", textutil.Clip(f.Note.Title, maxCellBytes/4), f.Note.ID)
	why := " " + f.Reason
	if f.Verdict != nil {
		why = " The model's verdict: " + f.Verdict.Verdict + ". " + f.Verdict.Reason + why
	}
	confirm := ". Confirm it with `memvault note edit " + shellWord(f.Note.ID) + " --confirm`, or supersede it."
	onCode := func(level, title, message string) string {
		var out strings.Builder
		for _, place := range f.places()[:min(len(f.places()), maxListed)] {
			a := annotation{level: level, file: place.Path, first: place.First, last: place.Last, title: title}
			if place.State == vault.CodeGone {
				a.title = strings.Replace(title, "edits", "deletes", 1)
			}
			out.WriteString(a.with(message + why))
		}
		return out.String()
	}
	onNote := func(level, title, message string) string {
		return annotation{level: level, file: f.Path, title: title}.with(message)
	}
	switch f.Kind {
	case Violated:
		return onCode("warning", "A decision forbids this line", about+".")
	case CodeChanged, CodeGone:
		return onCode("warning", "This edits the code of a decision", about+confirm)
	case FixUndone:
		if f.Problem {
			return onCode("warning", "This may undo a fix", about+confirm)
		}
	case MayApply:
		return onCode("notice", "A decision may apply", about+".")
	case Reverted:
		if f.Problem {
			return onNote("warning", "This reverts the commit of a note", about+": "+f.what(nil))
		}
	case SettingsChanged:
		return onNote("notice", "Guard changed", about)
	case MayContradict:
		return onNote("notice", "This may contradict a decision", fmt.Sprintf("%s, beside %s (%s)", about, f.Old[0].Title, f.Old[0].ID))
	case DecisionSuperseded:
		return onNote("notice", "Decision superseded", about+" replaces "+f.Old[0].Title)
	case DecisionEdited, DecisionDeleted, DecisionAdded:
		return onNote("notice", "Decision "+strings.TrimPrefix(f.Kind, "decision-"), about)
	}
	return ""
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
	return fmt.Sprintf("::%s file=%s%s,title=%s::%s\n", a.level, escape(a.file), lines, escape(a.title), escapeMessage(message))
}

func escapeMessage(message string) string {
	return strings.ReplaceAll(textutil.Clip(textutil.OneLine(message), maxCellBytes), "%", "%25")
}

package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/extract"
	"memvault/internal/guard"
	"memvault/internal/llm"
	"memvault/internal/redact"
	"memvault/internal/repo"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
)

// A Judge is the model that says whether a change breaks the notes near it.
type Judge struct {
	Model    *llm.Client
	Language string
}

// judge asks once about the notes that the code bears on, and gives their findings a verdict.
func (c *code) judge(ctx context.Context, j *Judge, findings []Finding, ignored []string) error {
	const mostNotes = 16
	question := extract.Judgement{Language: j.Language}
	var asked []*Finding
	bearsOn := map[string]bool{}
	for i, f := range findings {
		if !slices.Contains([]string{Violated, FixUndone, CodeChanged, CodeGone, MayApply, FileEdited}, f.Kind) {
			continue
		}
		if len(asked) == mostNotes {
			c.limits = append(c.limits, fmt.Sprintf("The model was asked about only the first %d notes.", mostNotes))
			break
		}
		asked = append(asked, &findings[i])
		question.Notes = append(question.Notes, f.Note.Redacted())
		for _, place := range f.places() {
			bearsOn[place.Path] = true
		}
	}
	if len(asked) == 0 {
		return nil
	}
	question.Diff = c.shownDiff(bearsOn, ignored)
	verdicts, err := question.Ask(ctx, j.Model)
	for i, verdict := range verdicts {
		asked[i].Verdict = verdict
	}
	return err
}

// shownDiff returns the changed lines for a model, with the files that notes bear on first.
func (c *code) shownDiff(first map[string]bool, ignored []string) string {
	const mostBytes, mostPerFile = 48 << 10, 12 << 10
	var diffs, others []repo.Diff
	for _, d := range c.read {
		switch {
		case scrub.IsPrivate(d.From.Path, ignored) || scrub.IsPrivate(d.To.Path, ignored):
		case first[d.From.Path] || first[d.To.Path]:
			diffs = append(diffs, d)
		default:
			others = append(others, d)
		}
	}
	var out strings.Builder
	for _, d := range append(diffs, others...) {
		if out.Len() > mostBytes {
			c.limits = append(c.limits, fmt.Sprintf("The model was shown only the first %d KiB of the change.", mostBytes>>10))
			break
		}
		fmt.Fprintf(&out, "File: %s\nBefore:\n%s\nAfter:\n%s\n", textutil.OneLine(cmp.Or(d.To.Path, d.From.Path)),
			textutil.Clip(withContext(c.text(d.From).lines(), c.removed(d), '-'), mostPerFile),
			textutil.Clip(withContext(c.text(d.To).lines(), c.added(d), '+'), mostPerFile))
	}
	return redact.Text(out.String())
}

// withContext returns the changed lines of a file, marked, among their neighbours.
func withContext(file, changed []guard.Line, mark rune) string {
	const neighbours = 3
	marks := map[int]rune{}
	for _, line := range changed {
		for number := line.Number - neighbours; number <= line.Number+neighbours; number++ {
			marks[number] = cmp.Or(marks[number], ' ')
		}
		marks[line.Number] = mark
	}
	var out strings.Builder
	for _, line := range file {
		if mark, shown := marks[line.Number]; shown {
			fmt.Fprintf(&out, "%d %c %s\n", line.Number, mark, line.Text)
		}
	}
	return out.String()
}

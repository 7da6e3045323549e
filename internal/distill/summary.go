package distill

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// Bounds of a summary: tokens for a section and for its title, and files.
const (
	maxSection = 2000
	maxTitle   = 24
	maxFiles   = 30
)

// Summary returns the session's summary: the one that a model wrote, if any,
// and after it the unasked steps in the session's own words. That makes them
// searchable, and keeps the summary in the inbox. It reports false if there is
// nothing to say.
func (d *Digest) Summary(byModel *Draft, labels templates.Labels) (Draft, bool) {
	steps := d.summarized()
	if byModel != nil && (byModel.Keep || !d.HasNews()) {
		return *byModel, true
	}
	if !d.HasNews() || len(steps) == 0 {
		return Draft{}, false
	}
	requests, commits := textsOf(steps, Request), textsOf(steps, Commit)
	explanations := textsOf(steps, Plan, Remark, Reply, Failure)
	files := filesOf(steps)

	var draft Draft
	if byModel != nil {
		draft = *byModel
	} else {
		draft = Draft{Key: SummaryKey, Note: vault.Note{Type: vault.Summary, Created: steps[0].Time}}
		draft.Note.Title = titleOf(slices.Concat(requests, commits, explanations, files))
	}
	draft.Local = true
	draft.Note.Branch = d.BranchOf(nil, steps)
	draft.Note.Files = newest(textutil.Unique(slices.Concat(draft.Note.Files, files)), maxFiles)
	draft.Note.AddParagraph(vault.SummaryBody(vault.Progress{
		Request:      quoted(requests),
		Investigated: quoted(explanations),
		Completed:    quoted(commits),
	}, labels))
	return draft, true
}

// summarized returns the unasked steps, without the turns that a removed note came from.
func (d *Digest) summarized() []Step {
	removed := map[int]bool{}
	for _, step := range d.Unasked {
		removed[step.Turn] = removed[step.Turn] || step.Kind == Removed
	}
	return slices.DeleteFunc(slices.Clone(d.Unasked), func(step Step) bool { return removed[step.Turn] })
}

func textsOf(steps []Step, kinds ...Kind) []string {
	var texts []string
	for _, step := range steps {
		if slices.Contains(kinds, step.Kind) {
			texts = append(texts, step.Text)
		}
	}
	return textutil.Unique(texts)
}

func filesOf(steps []Step) []string {
	var files []string
	for _, step := range steps {
		files = append(files, step.Files...)
	}
	return textutil.Unique(files)
}

// titleOf returns how the first of the texts begins that is more than a word or two.
func titleOf(texts []string) string {
	const shortest = 4 // tokens
	first := max(0, slices.IndexFunc(texts, func(text string) bool { return textutil.Tokens(text) >= shortest }))
	if first >= len(texts) {
		return vault.Summary
	}
	return cmp.Or(textutil.ClipTokens(textutil.OneLine(texts[first]), maxTitle), vault.Summary)
}

// quoted returns the texts as block quotes, so that none can pass for a section
// of the summary. If they are too long together, the longest are shortened.
func quoted(texts []string) string {
	const shortest = 20 // tokens
	texts = newest(texts, maxSection/shortest)
	limit := fairShare(texts, maxSection)
	quotes := make([]string, len(texts))
	for i, text := range texts {
		quotes[i] = Quote(excerpt(text, limit))
	}
	return strings.Join(quotes, "\n\n")
}

// fairShare returns the length to which the texts must be cut to fit the budget.
func fairShare(texts []string, budget int) int {
	lengths := make([]int, len(texts))
	for i, text := range texts {
		lengths[i] = textutil.Tokens(text)
	}
	slices.Sort(lengths)
	for i, length := range lengths {
		if share := budget / (len(lengths) - i); length > share {
			return share
		}
		budget -= length
	}
	return maxSection
}

// Quote marks each line of text as a quotation.
func Quote(text string) string {
	return "> " + strings.ReplaceAll(textutil.UnixLines(text), "\n", "\n> ")
}

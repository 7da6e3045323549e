package distill

import (
	"fmt"
	"slices"
	"strings"

	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// maxListed is how many points a section of the summary has.
const maxListed = 8

// summary returns the session's summary, withdrawn if it has nothing to sum up.
// A tracked summary says nothing of a security finding or a guess.
func (s *Session) summary(language string) Draft {
	keep := slices.ContainsFunc(s.Works, func(w *work) bool { return w.Kept || w.Saved && !w.Undone && w.deserves() })
	works := slices.DeleteFunc(slices.Clone(s.Works), func(w *work) bool { return w.Undone || keep && (w.sensitive() || w.Unsure) })
	if len(works) == 0 || s.Summarized {
		return Draft{Key: SummaryKey, Withdrawn: true}
	}
	labels := templates.ForCapture(language)
	main := slices.MaxFunc(works, func(a, b *work) int { return a.weight() - b.weight() })
	var learned, completed, open, decided, files []string
	for _, w := range works {
		note := w.note(&labels)
		switch {
		case w.Type == vault.Discovery:
			learned = append(learned, withStop(note.Title))
		case w.Type == vault.Decision && (w.Rule || len(w.Edits) == 0):
			decided = append(decided, labels.Decision+labels.Colon+withStop(note.Title))
		case w.Routine && keep:
			continue
		default:
			completed = append(completed, w.outcome(note.Title, &labels))
			if w.Type == vault.Bugfix && w.Cause.Text != "" {
				learned = append(learned, w.Cause.gist())
			}
			files = append(files, w.Files...)
		}
		if !w.Rule && len(w.Reasons) > 0 && !w.Routine && w.Type == vault.Decision {
			learned = append(learned, w.Cause.gist())
			decided = append(decided, labels.Why+labels.Colon+gist(w.Reasons[0]))
		}
		open = append(open, w.open(&labels)...)
	}
	progress := vault.Progress{
		Request: requestOf(main, works), Learned: points(append(learned, s.Learned...)),
		Completed: points(completed), NextSteps: points(open), Notes: points(decided),
	}
	if len(s.Read) > 0 {
		progress.Investigated = fmt.Sprintf(labels.Read, "`"+strings.Join(s.Read, "`"+labels.Comma+"`")+"`")
	}
	files = textutil.Unique(files)
	note := vault.Note{
		Type: vault.Summary, Title: fmt.Sprintf(labels.Session, main.title(&labels)), Created: works[0].Created, Branch: main.Branch,
		Description: plainText(progress.Request), Files: files[:min(len(files), maxFiles)],
		Body: vault.SummaryBody(progress, templates.For(language)),
	}
	return Draft{Key: SummaryKey, Note: note, Keep: keep}
}

// outcome returns a line on what the work did and how that was checked.
func (w *work) outcome(title string, labels *templates.CaptureLabels) string {
	line := withStop(title)
	if len(w.Changes) == 1 && !strings.Contains(w.Changes[0], "\n") && firstPronoun(fold(gist(w.Changes[0]))) < 0 {
		line = gist(w.Changes[0])
	}
	if w.Passed != "" && w.Failing == "" {
		line = join(line, fmt.Sprintf(labels.Passed, "`"+w.Passed+"`"))
	}
	return line
}

// weight orders works by how well each stands for its session.
func (w *work) weight() int {
	return 4*rank(w.Kept || w.Saved) + 2*rank(!w.Routine) + rank(!w.Rule)
}

// request returns the line that best says what the session was asked to do.
func requestOf(main *work, works []*work) string {
	for _, w := range append([]*work{main}, works...) {
		if w.Request.Standalone && (!w.Routine || w == main) {
			return w.asked()
		}
	}
	return main.asked()
}

// asked returns the request, with the error line if it points at one.
func (w *work) asked() string {
	if folded := fold(w.Request.Text); w.Error != "" && deictics.in(folded) && errorReports.in(folded) {
		return strings.TrimRight(w.Request.Text, ".。") + ": `" + w.Error + "`"
	}
	return w.Request.Text
}

func points(items []string) string {
	items = textutil.Unique(items)
	if len(items) == 1 {
		return items[0]
	}
	return bullets(items[max(len(items)-maxListed, 0):])
}

// readCompaction takes the causes in the summary of a conversation whose
// earlier turns the rules never saw.
func (s *Session) readCompaction(summary string) {
	for p := range everyParagraph(parse(textutil.Clip(summary, maxMessage))) {
		for i := range p.sentences {
			if claimWeight(p, i) < clearCause {
				continue
			}
			if text := p.cause(i); len(termsOf(text)) >= 4 && !hedges.in(fold(text)) && !(&work{Finding: text}).sensitive() {
				s.Learned = appendNovel(s.Learned, gist(text))
			}
		}
	}
}

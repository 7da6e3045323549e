package distill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// maxListed is how many points a section of the summary has.
const maxListed = 8

// summary returns the session's summary, withdrawn if it has nothing to sum up.
// A tracked summary says nothing of a security finding or a guess.
func (s *Session) summary(language string) Draft {
	keep := s.summaryAddsToNotes()
	works := slices.DeleteFunc(slices.Clone(s.Works), func(w *work) bool { return w.Undone || w.empty() || keep && (w.sensitive() || w.Unsure) })
	if !slices.ContainsFunc(works, func(w *work) bool { return !w.Routine }) || s.Summarized {
		return Draft{Key: SummaryKey, Withdrawn: true}
	}
	labels := templates.ForCapture(language)
	main := slices.MaxFunc(works, func(a, b *work) int { return a.weight() - b.weight() })
	subject := subjectOf(main, &labels)
	var a, chief account
	for _, w := range works {
		if w == main || w.Kept {
			chief.take(w, w == main, subject, &labels)
		}
		// In passing, only what has a name of its own can be mentioned.
		if w == main || w.Kept || w.Title.Score >= fromChange && !statusQuestions.In(cue.Fold(w.Request.Text)) {
			a.take(w, w == main, subject, &labels)
		}
	}
	files := textutil.Unique(a.files)
	note := vault.Note{
		Type: vault.Summary, Title: fmt.Sprintf(labels.Session, subject), Created: works[0].Created, Branch: main.Branch,
		Description: chief.description(subject), Files: files[:min(len(files), maxFiles)],
		Body: vault.SummaryBody(vault.Progress{
			Request: requestOf(main, works, &labels), Investigated: points(a.dropped), Learned: points(append(a.learned, s.Learned...)),
			Completed: points(append(a.completed, a.checked)), NextSteps: points(a.open), Notes: points(append(a.decided, a.caveats...)),
		}, templates.For(language)),
	}
	return Draft{Key: SummaryKey, Note: note, Keep: keep}
}

// summaryAddsToNotes reports whether a reviewer would learn from the summary:
// it ties several tracked notes together, or holds what its one note lacks.
func (s *Session) summaryAddsToNotes() bool {
	tracked := 0
	for _, w := range s.Works {
		tracked += rank(w.Kept || w.Saved && !w.Undone && w.deserves())
	}
	return tracked > 1 || tracked == 1 && len(s.Learned) > 0
}

// An account is a session's works, each cut down to a line or two.
type account struct {
	dropped, learned, completed, open, decided, caveats, files []string
	// causes are what was learned, labelled to be read apart from their section.
	causes []string
	// checked is said once, of the main work.
	checked string
}

func (a *account) take(w *work, main bool, subject string, labels *templates.CaptureLabels) {
	line := withStop(w.title(labels))
	switch {
	case w.Type == vault.Discovery:
		a.learned = append(a.learned, cmp.Or(w.Answer, line))
		if w.Kept {
			a.causes = append(a.causes, w.Answer)
		}
	case w.Type == vault.Decision && (w.Rule || len(w.Edits) == 0):
		a.decided = append(a.decided, labels.Decision+labels.Colon+line)
	default:
		// A title may only name the fault, or be the summary's own.
		if change := w.chiefChange(); change != "" && (w.titledBySymptom() || !novel(subject, line) && termsOf(change).shared(termsOf(line)) > 0) {
			line = change
		}
		a.completed, a.files = append(a.completed, line), append(a.files, w.Files...)
		for _, followUp := range w.FollowUps {
			if novel(followUp, line) {
				a.completed = append(a.completed, followUp)
			}
		}
		if main && w.Passed != "" && w.Failing == "" {
			a.checked = labels.Checked + labels.Colon + w.checked(labels)
		}
	}
	if w.Routine || w.Rule {
		return
	}
	if w.Type == vault.Bugfix && w.Cause.Text != "" {
		a.learned, a.causes = append(a.learned, w.Cause.gist()), append(a.causes, labels.Cause+labels.Colon+w.Cause.gist())
	} else if background := w.Cause.Text; len(background) < maxPassage {
		a.learned = append(a.learned, background)
	}
	add := func(lines *[]string, label string, passages []string) {
		for _, passage := range passages {
			*lines = append(*lines, label+labels.Colon+gist(passage))
		}
	}
	if main && len(w.Reasons) > 0 && (w.Type != vault.Bugfix || w.Cause.Text == "") {
		add(&a.caveats, labels.Why, w.Reasons[:1])
	}
	add(&a.dropped, labels.Tried, w.Tried)
	add(&a.dropped, labels.Rejected, w.Rejected)
	add(&a.caveats, labels.TradeOff, w.Costs)
	add(&a.caveats, labels.Caveat, w.Caveats)
	a.open = append(a.open, w.open(labels)...)
}

// chiefChange returns the first change in a line, if that can be read alone.
func (w *work) chiefChange() string {
	if len(w.Changes) == 0 {
		return ""
	}
	label, line := (&paragraph{}).cutLabel(gist(w.Changes[0]))
	if label != "" && !strings.ContainsAny(label, "./") || len(termsOf(line)) < 4 || firstPronoun(cue.Fold(line)) >= 0 || width(line) > maxRequest {
		return ""
	}
	if lead, _, listed := strings.Cut(w.Changes[0], ":\n"); listed && forwardEndings.In(cue.Fold(lead)) {
		return ""
	}
	return Capitalize(line)
}

// description says what came of the session, beyond what its subject says.
func (a *account) description(subject string) string {
	var text string
	lines := slices.Concat(a.completed, a.decided)
	// After several works, one's cause or reason would read as another's.
	if len(lines) <= 1 {
		lines = slices.Concat(lines, a.causes, a.caveats)
	}
	for _, line := range lines {
		line = plainText(line)
		if repeats := termsOf(subject).within(termsOf(line), 90); !repeats && width(text) < maxRequest/2 && width(text+line) <= maxRequest && novel(line, subject, text) {
			text = join(text, line)
		}
	}
	return text
}

// weight orders works by how well each stands for its session.
func (w *work) weight() int {
	return 400*rank(w.Kept || w.Saved) + 200*rank(!w.Routine) + 100*rank(!w.Rule) + 50*rank(w.Title.Score >= passingTitle) + w.merit()
}

// subjectOf names a session after what was asked. The main note's title is the
// last resort, since that is in the vault already.
func subjectOf(main *work, labels *templates.CaptureLabels) string {
	title := main.title(labels)
	asked := main.Request.title()
	switch folded := cue.Fold(asked); {
	case asked == "" || main.titledBySymptom() || !novel(asked, title):
	case main.symptom() != "" && !main.Unsure && main.Failing == "":
		return labels.Fixed + labels.Colon + asked
	case !main.Request.Statement && !hasCJK(asked) && (isVerb(firstWord(asked)) || research.Prefix(folded) > 0 || openQuestions.Prefix(folded) > 0):
		return asked
	}
	return title
}

// requestOf returns the line that best says what the session was asked to do,
// or "" if every line needs the conversation around it.
func requestOf(main *work, works []*work, labels *templates.CaptureLabels) string {
	for _, w := range append([]*work{main}, works[:slices.Index(works, main)]...) {
		switch folded := cue.Fold(w.Request.Text); {
		case w.Routine && w != main:
		case w.Error != "" && w.Type != vault.Change && (!w.Request.Standalone || deictics.In(folded) && errorReports.In(folded)):
			return labels.Error + labels.Colon + "`" + w.Error + "`"
		case w.Request.Standalone, w.Upgrade:
			return w.Request.Text
		}
	}
	return ""
}

func points(items []string) string {
	items = textutil.Unique(items)
	if len(items) == 1 {
		return items[0]
	}
	return textutil.Bullets(items[max(len(items)-maxListed, 0):])
}

// readCompaction takes the causes in the summary of a conversation whose
// earlier turns the rules never saw.
func (s *Session) readCompaction(summary string) {
	for p := range everyParagraph(parse(textutil.Clip(summary, maxMessage))) {
		for i := range p.sentences {
			if claimWeight(p, i) < clearCause {
				continue
			}
			if text := p.cause(i); len(termsOf(text)) >= 4 && !hedges.In(cue.Fold(text)) && !(&work{Finding: text}).sensitive() {
				s.Learned = appendNovel(s.Learned, gist(text))
			}
		}
	}
}

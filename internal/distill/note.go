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

const maxTags = 4

// note writes the work up.
func (w *work) note(labels *templates.CaptureLabels) vault.Note {
	n := vault.Note{
		Type: w.Type, Title: w.title(labels), Created: w.Created, Branch: w.Branch,
		Files: textutil.Unique(w.Files), Body: w.body(labels),
	}
	n.Description = plainText(w.description(n.Title, labels))
	n.Tags = w.tags(strings.ToLower(n.Title + " " + gist(w.Cause.Text)))
	return n
}

func (w *work) title(labels *templates.CaptureLabels) string {
	if w.titledBySymptom() {
		symptom := w.titleSymptom()
		if area := w.areaBeyond(symptom); area != "" {
			return fmt.Sprintf(labels.FixedIn, area, symptom)
		}
		return labels.Fixed + labels.Colon + symptom
	}
	switch text := w.Title.Text; {
	case text != "":
		// A sentence out of a report often takes for granted what the report is about.
		adrift := w.Type != vault.Discovery && w.Title.Worth <= fromChange && (w.Title.Terse || !w.Request.Standalone || termsOf(text).shared(termsOf(w.Request.Text)) == 0)
		if area := w.areaBeyond(text); adrift && area != "" && !strings.Contains(text, ": ") && !hasCJK(text) {
			return area + ": " + text
		}
		return text
	case w.Request.title() != "" && !w.Request.Statement:
		return w.Request.title()
	case len(w.Files) == 0 || w.Type == vault.Discovery || w.Type == vault.Decision:
		text, _ := fit(firstSentence(cmp.Or(w.Request.Text, w.Choice, w.Finding, w.Cause.Text, w.Type)), maxTitle)
		return Capitalize(textutil.Clip(plainText(cmp.Or(courtesies.Strip(text), w.Type)), 2*maxTitle))
	}
	return fmt.Sprintf(labels.ChangedIn, w.Files[0])
}

// areaBeyond returns the part of the code that the work is in, unless text names it.
func (w *work) areaBeyond(text string) string {
	if len(w.Files) == 0 {
		return ""
	}
	area := areaOf(w.Files[0])
	if plainFolders.Prefix(area) == len(area) || termsOf(area).within(termsOf(text), 50) {
		return ""
	}
	return area
}

// description returns the most telling line that the title does not hold.
func (w *work) description(title string, labels *templates.CaptureLabels) string {
	if w.Type == vault.Bugfix && w.Cause.Text != "" {
		return labels.Cause + labels.Colon + w.Cause.gist()
	}
	if symptom := w.symptom(); symptom != "" && novel(symptom, title) {
		return labels.Problem + labels.Colon + gist(symptom)
	}
	if w.Answer != "" && !termsOf(title).within(termsOf(w.Answer), 90) {
		return w.Answer
	}
	var sentences []string
	for line := range strings.Lines(strings.Join(append(slices.Clone(w.Changes), w.Finding), "\n")) {
		if !strings.HasPrefix(line, "**") && !strings.HasPrefix(line, "|") && !strings.HasSuffix(line, ":\n") {
			_, line = (&paragraph{}).cutLabel(strings.TrimPrefix(strings.TrimSpace(line), "- "))
			sentences = append(sentences, splitSentences(Capitalize(line))...)
		}
	}
	reasoned := slices.DeleteFunc(slices.Clone(sentences), func(text string) bool { return w.Finding != "" || !reasons.In(cue.Fold(text)) })
	for i, text := range slices.Concat(w.Reasons, []string{w.Choice}, reasoned, sentences) {
		s := sentence{folded: cue.Fold(text)}
		// What only runs on from the title is no description, unless it gives a reason.
		repeats := termsOf(title).within(termsOf(firstSentence(text)), 90) && (w.Finding != "" || !reasons.In(s.folded))
		if text := gist(text); !repeats && novel(text, title) && len(termsOf(cue.Fold(text))) > 2 && (!s.dependent() || w.Type == vault.Decision) && width(text) < 2*maxRequest {
			if i < len(w.Reasons) {
				return labels.Why + labels.Colon + text
			}
			return text
		}
	}
	if w.Request.Standalone && !persons.In(cue.Fold(w.Request.Text)) && !strings.HasSuffix(w.Request.Text, "?") && novel(w.Request.Text, title) {
		return w.Request.Text
	}
	return ""
}

// tags returns the area of the code, the topics of the headline, and the kind
// of knowledge in claude-mem's terms.
func (w *work) tags(headline string) []string {
	var tags []string
	if len(w.Files) > 0 {
		area := strings.ToLower(areaOf(w.Files[0]))
		if plainFolders.Prefix(area) < len(area) && area[0] >= 'a' {
			tags = append(tags, strings.NewReplacer(" ", "-", ".", "-", "_", "-").Replace(area))
		}
	}
	if w.sensitive() {
		tags = append(tags, "security")
	}
	for _, topic := range topics {
		if topic.cues.In(headline) && len(tags) < maxTags-1 {
			tags = append(tags, topic.tag)
		}
	}
	concept := "what-changed"
	switch {
	case len(w.Costs) > 0 || len(w.Rejected) > 0 && w.Type != vault.Bugfix:
		concept = "trade-off"
	case w.Rule:
		concept = "pattern"
	case w.Type == vault.Decision:
		concept = "why-it-exists"
	case w.Type == vault.Discovery:
		concept = "how-it-works"
	case w.Type == vault.Bugfix && !w.Routine:
		concept = "problem-solution"
	}
	return textutil.Unique(append(tags, concept))
}

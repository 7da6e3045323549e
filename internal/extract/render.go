package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/distill"
	"memvault/internal/textutil"
	"memvault/vault"
)

// How much is shown beside the digest's window.
const (
	earlierBudget = 1500 // tokens of the session's notes in full; the rest by title
	maxRequests   = 8    // of those that were asked about before
	maxRead       = 20
)

// Opening begins every question. A prompt that holds it is our own call, heard
// through hooks that should have been off.
const Opening = "[memvault: a session to take notes on]"

// render quotes all of the session's text, so that none can pass for a heading.
func (q Question) render() string {
	var out strings.Builder
	out.WriteString(Opening + "\n")
	section := func(heading string, entries []string) {
		if len(entries) > 0 {
			out.WriteString("\n# " + heading + "\n" + strings.Join(entries, "\n") + "\n")
		}
	}
	section("Standing notes", q.standing())
	section("Earlier notes of this session", q.earlier())
	if q.Summary != nil {
		section("The summary so far", []string{distill.Quote(q.Summary.Note.Title + "\n" + q.Summary.Note.Body)})
	}
	asked := q.Digest.Asked
	section("How the developer's earlier requests began", renderSteps(asked[max(0, len(asked)-maxRequests):]))
	section("Files that were read", q.filesRead())
	section("The session", renderSteps(q.Digest.Next()))
	return out.String()
}

func (q Question) standing() []string {
	var entries []string
	for _, n := range q.Standing {
		entry := fmt.Sprintf("%s, %s: %s", n.ID, n.Type, textutil.Clip(n.Title, maxTitle))
		switch {
		case n.IsSensitive():
			entry += " (sensitive)"
		case n.InInbox():
			entry += " (not the team's yet)"
		}
		if slices.Contains(q.Shown, n.ID) {
			entry += " (the agent was shown this)"
		}
		if text := strings.TrimSpace(gistOf(n) + "\n" + patternsOf(n)); text != "" {
			entry += "\n" + distill.Quote(text)
		}
		entries = append(entries, entry)
	}
	return entries
}

func gistOf(n *vault.Note) string {
	if n.Description != "" {
		return textutil.Clip(n.Description, maxLine)
	}
	return textutil.Clip(textutil.OneLine(n.Body), maxLine)
}

func listOf(name string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return name + ": " + strings.Join(items, "; ")
}

// patternsOf shows what a note forbids, so that what replaces it can keep that.
func patternsOf(n *vault.Note) string {
	if len(n.Forbid) == 0 {
		return ""
	}
	scope := cmp.Or(strings.Join(lines(n.Files, maxFiles, maxLine), ", "), "all files")
	return "Forbids in " + scope + ":\n" + strings.Join(lines(n.Forbid, maxPatterns, maxLine), "\n")
}

// earlier lists the session's notes, newest first.
func (q Question) earlier() []string {
	var entries []string
	room := earlierBudget
	for _, draft := range slices.Backward(q.Earlier) {
		n := draft.Note
		entry := fmt.Sprintf("key %q, %s, keep %t: %s", draft.Key, n.Type, draft.Keep, n.Title)
		if n.IsSensitive() {
			entry += " (sensitive)"
		}
		parts := []string{
			n.Description, n.Body,
			listOf("When", n.When), listOf("Files", n.Files), listOf("Supersedes", n.Supersedes), patternsOf(&n),
		}
		text := strings.Join(textutil.Unique(parts), "\n")
		room -= textutil.Tokens(text)
		if room > 0 {
			entry += "\n" + distill.Quote(text)
		}
		entries = append(entries, entry)
	}
	return entries
}

func (q Question) filesRead() []string {
	edited := q.Digest.Edited()
	read := slices.DeleteFunc(slices.Clone(q.Digest.Read), func(file string) bool { return slices.Contains(edited, file) })
	return lines(read[max(0, len(read)-maxRead):], maxRead, maxLine)
}

func renderSteps(steps []distill.Step) []string {
	var entries []string
	var last distill.Step
	for _, step := range steps {
		switch {
		case step.Kind == distill.Edit:
			entries = append(entries, "Edited: "+textutil.OneLine(strings.Join(step.Files, ", ")))
		case step.Text == "":
			entries = append(entries, labelOf(step.Kind)+".")
		case labelOf(step.Kind) == labelOf(last.Kind) && last.Text != "" && step.Turn == last.Turn:
			entries = append(entries, quote(step.Text))
		default:
			entries = append(entries, labelOf(step.Kind)+":\n"+quote(step.Text))
		}
		last = step
	}
	return entries
}

// quote leaves out blank lines, which would each cost a token.
func quote(text string) string {
	kept := slices.DeleteFunc(strings.Split(textutil.UnixLines(text), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	return distill.Quote(strings.Join(kept, "\n"))
}

func labelOf(kind distill.Kind) string {
	switch kind {
	case distill.Request:
		return "Developer"
	case distill.Question:
		return "The agent asks"
	case distill.Plan:
		return "The agent's plan"
	case distill.Refusal:
		return "The developer did not allow"
	case distill.Failure:
		return "A command failed"
	case distill.Commit:
		return "Committed"
	case distill.Saved:
		return "The agent saved this note itself"
	case distill.Removed:
		return "The agent saved a note here that has since been removed on purpose. Write nothing on its subject"
	case distill.Memo:
		return "The agent put this in its private memory, which the team cannot see"
	case distill.Rewound:
		return "The developer undid this earlier request, and all that came of it"
	case distill.Remark, distill.Reply, distill.Edit:
	}
	return "Agent"
}

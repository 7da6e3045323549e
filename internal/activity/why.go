package activity

import (
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A Rule is a ground for injecting a note.
type Rule string

// The rules.
const (
	Everywhere  Rule = "everywhere"
	Relearnt    Rule = "relearnt"
	MergedSince Rule = "merged-since"
	OpenPlan    Rule = "plan"
	LastSession Rule = "last-session"
	Listed      Rule = "listed"
	Request     Rule = "request"
	Subject     Rule = "subject"
	Cites       Rule = "file"
	Names       Rule = "command"
	Breach      Rule = "breach"
	SameError   Rule = "error"
)

func (r Rule) describe() string {
	switch r {
	case Breach:
		return "an edit went against it"
	case Everywhere:
		return "a decision that names no file, so it applies everywhere"
	case Relearnt:
		return "its lesson was learnt more than once"
	case MergedSince:
		return "the default branch has it, and this branch does not"
	case OpenPlan:
		return "an open plan"
	case LastSession:
		return "where this branch's work stopped"
	case Listed:
		return "recent, so its title was listed"
	case Request:
		return "it matches the prompt"
	case Subject:
		return "it is near the session's subject"
	case Cites:
		return "it cites a file in use"
	case Names:
		return "it names the command"
	case SameError:
		return "it has the same error"
	}
	return string(r)
}

// FileKey stands for a path, which can itself be a secret.
func FileKey(path string) string {
	return vault.DeriveID(strings.ToLower(strings.TrimSuffix(path, "/")))
}

// WordsOf returns the first few terms of a note that a session has used.
func WordsOf(n *vault.Note, used func(index.Term) bool) []index.Term {
	const most = 6
	var terms []index.Term
	for _, term := range index.WordsWith(textOf(n), used) {
		terms = append(terms, term)
		if len(terms) == most {
			break
		}
	}
	return terms
}

func textOf(n *vault.Note) string {
	const mostOfBody = 4 << 10
	body := index.WithoutLinkTargets(textutil.Clip(n.Body, mostOfBody))
	return strings.Join(slices.Concat([]string{n.Title, n.Description}, n.When, n.Tags, []string{body}, n.Files), "\n")
}

// Describe words the reason for the choice of a note, which is nil if it is gone.
func (w Why) Describe(n *vault.Note) string {
	text := w.Rule.describe()
	if n == nil {
		return text
	}
	files := index.FilesOf(n)
	if i := slices.IndexFunc(files, func(file string) bool { return FileKey(file) == w.File }); i >= 0 {
		text = "it cites " + files[i]
	}
	if w.Replaces != "" {
		text = "it replaces " + w.Replaces + ", and of that: " + text
	}
	if w.Score > 0 {
		text += fmt.Sprintf(", score %.2f", w.Score)
	}
	var words []string
	for word := range index.WordsWith(textOf(n), func(term index.Term) bool { return slices.Contains(w.Words, term) }) {
		words = append(words, textutil.Clip(word, 40))
	}
	if len(words) > 0 {
		text += ", words " + strings.Join(words, " ")
	}
	return text
}

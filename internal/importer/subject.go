package importer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/internal/textutil"
	"memvault/vault"
)

var (
	conventionalSubject = textutil.LazyRegexp(`(?i)^(feat|feature|fix|bugfix|hotfix|refactor|perf|chore|docs?|style|tests?` +
		`|build|ci|revert|decision|adr)(?:\(([^)]*)\))?!?:\s*(.+)`)
	pullSuffix = textutil.LazyRegexp(`\s*\(#\d+\)$`)
	// housekeeping matches the subjects that git and release tools write.
	housekeeping = textutil.LazyRegexp(`(?i)^((fixup|squash|amend)!|wip\b|merge (branch|pull|remote|tag)\b` +
		`|bump \S+ (from|to) |bump version|release v?\d|v?\d+\.\d+\S*$|(fix(e[sd])? )?(a )?typos?\b)`)
	// leadingKeyword finds a conventional type that is written as the subject's verb, after an optional "area: ".
	leadingKeyword = textutil.LazyRegexp(`(?i)^(?:[\w./-]+: )?(fix|add|refactor)(?:e?s|ed)?\b`)
	decisionMarker = textutil.LazyRegexp(`(?im)^(decision:|#+ decision$)`)
)

// changeNote starts the note on a change to the code.
func changeNote(subject, body string, labels []string) *vault.Note {
	n := &vault.Note{Title: pullSuffix().ReplaceAllString(textutil.OneLine(subject), ""), Description: explanation(body), Body: body}
	var prefix, verb string
	if m := conventionalSubject().FindStringSubmatch(n.Title); m != nil {
		prefix = strings.ToLower(m[1])
		n.Title = capitalize(m[3])
		n.Tags = tags(strings.Split(m[2], ","))
	} else if m := leadingKeyword().FindStringSubmatch(n.Title); m != nil {
		verb = strings.ToLower(m[1])
	}
	n.Tags = textutil.Unique(append(n.Tags, tags(labels)...))
	declares := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return word == prefix || slices.Contains(n.Tags, word) })
	}
	switch {
	case declares("fix", "bugfix", "hotfix", "bug", "perf"):
		n.Type = vault.Bugfix
	// A decision is recalled in every session, so it has to call itself one.
	case declares("decision", "adr") || decisionMarker().MatchString(body):
		n.Type = vault.Decision
	case declares("feat", "feature", "enhancement") || verb == "add":
		n.Type = vault.Feature
	case declares("refactor") || verb == "refactor":
		n.Type = vault.Refactor
	case verb == "fix":
		n.Type = vault.Bugfix
	default:
		n.Type = vault.Change
	}
	return n
}

// capitalize starts text with a capital, unless its first word is a name from code, such as iOS or os.Exit.
func capitalize(text string) string {
	word, _, _ := strings.Cut(text, " ")
	word = strings.TrimRight(word, ",:;.")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }) {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// tags spells labels as Obsidian's tags must be spelt.
func tags(labels []string) []string {
	spelt := make([]string, len(labels))
	for i, label := range labels {
		spelt[i] = strings.Join(strings.FieldsFunc(strings.ToLower(label), func(c rune) bool {
			return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) && c != '_' && c != '/'
		}), "-")
	}
	return textutil.Unique(spelt)
}

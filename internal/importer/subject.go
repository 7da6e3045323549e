package importer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"memvault/internal/distill"
	"memvault/internal/textutil"
	"memvault/vault"
)

var (
	conventional = textutil.LazyRegexp(`(?i)^(feat|feature|fix|bugfix|hotfix|refactor|perf|chore|docs?|style|tests?|build|ci|revert|decision|adr)(?:\(([^)]*)\))?!?:\s*(.+)`)
	pullSuffix   = textutil.LazyRegexp(`\s*\(#\d+\)$`)
	housekeeping = textutil.LazyRegexp(`(?i)^((fixup|squash|amend)!|wip\b|merge (branch|pull|remote|tag)\b|bump \S+ (from|to) |bump version|release v?\d|v?\d+\.\d+\S*$|(fix(e[sd])? )?(a )?typos?\b)`)
	decided      = textutil.LazyRegexp(`(?i)\bwe (have )?(decided|chose|settled on|agreed)\b|^decision:`)
	fixed        = textutil.LazyRegexp(`(?i)\b(fix(e[sd])?|bug|crash(es)?|panic|race|deadlock|leak|regression)\b|修复|修正`)
	area         = textutil.LazyRegexp(`^[\w./-]+: `)
)

// changeNote starts the note on a change to the code.
func changeNote(subject, body string, labels []string) *vault.Note {
	n := &vault.Note{Title: pullSuffix().ReplaceAllString(textutil.OneLine(subject), ""), Description: explanation(body), Body: body}
	var prefix string
	if m := conventional().FindStringSubmatch(n.Title); m != nil {
		prefix, n.Title, n.Tags = strings.ToLower(m[1]), distill.Capitalize(m[3]), tags(strings.Split(m[2], ","))
	}
	n.Tags = textutil.Unique(append(n.Tags, tags(labels)...))
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return word == prefix || slices.Contains(n.Tags, word) })
	}
	declared := distill.TypeOf(cmp.Or(prefix, area().ReplaceAllString(n.Title, "")))
	switch {
	case says("fix", "bugfix", "hotfix", "bug"):
		n.Type = vault.Bugfix
	// A decision is recalled in every session, so it has to call itself one.
	case says("decision", "adr") || decided().MatchString(body):
		n.Type = vault.Decision
	case says("feat", "feature", "enhancement"):
		n.Type = vault.Feature
	case says("refactor"):
		n.Type = vault.Refactor
	case declared != "" && prefix != "build":
		n.Type = declared
	case prefix == "" && fixed().MatchString(n.Title):
		n.Type = vault.Bugfix
	default:
		n.Type = vault.Change
	}
	return n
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

package review

import (
	"net/url"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/guard"
	"memvault/internal/redact"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
	"memvault/vault"
)

// mask takes secrets and invisible characters out of a finding, since a CI log
// may be public. Every format is made from what it leaves.
func (f *Finding) mask() {
	const longestLine, longestExcerpt = 300, 2000
	f.Path = redact.Visible(f.Path)
	if f.Note != nil {
		f.Note = masked(f.Note)
		f.Reason = guard.Reason(f.Note)
	}
	for i, old := range f.Old {
		f.Old[i] = masked(old)
	}
	for i, line := range f.Lines {
		f.Lines[i].Path = redact.Visible(line.Path)
		f.Lines[i].Text = new(redact.Session).Excerpt(line.Text, longestLine)
		f.Lines[i].Pattern = redact.Text(line.Pattern)
	}
	for i := range f.Code {
		impact := &f.Code[i]
		impact.Before.Path, impact.After.Path = redact.Visible(impact.Before.Path), redact.Visible(impact.After.Path)
		impact.Was = textutil.Clip(redact.Text(impact.Was), longestExcerpt)
		impact.Now = textutil.Clip(redact.Text(impact.Now), longestExcerpt)
	}
	for _, lines := range [][]string{f.Was, f.Now} {
		for i, line := range lines {
			lines[i] = redact.Text(line)
		}
	}
	if f.Near != nil {
		f.Near.Path = redact.Visible(f.Near.Path)
	}
	if f.Verdict != nil {
		f.Verdict.Reason = redact.Text(f.Verdict.Reason)
	}
}

// withhold takes the lines of private files out of a finding, whose secrets no rule need know.
func (f *Finding) withhold(ignored []string) {
	const withheld = "(not shown: the file is private)"
	for i, line := range f.Lines {
		if scrub.IsPrivate(line.Path, ignored) {
			f.Lines[i].Text = withheld
		}
	}
	for i, impact := range f.Code {
		if !scrub.IsPrivate(impact.Before.Path, ignored) && !scrub.IsPrivate(impact.After.Path, ignored) {
			continue
		}
		for _, text := range []*string{&f.Code[i].Was, &f.Code[i].Now} {
			if *text != "" {
				*text = withheld
			}
		}
	}
}

func masked(n *vault.Note) *vault.Note {
	n = n.Redacted()
	n.ID = redact.Visible(n.ID)
	return n
}

// link returns the address of a finding's file: on the web if the repository's
// is known, and otherwise from the top of the work tree.
func (c *change) link(f Finding, web string) string {
	address := (&url.URL{Path: f.Path}).EscapedPath()
	address = strings.NewReplacer("(", "%28", ")", "%29", ":", "%3A", "&", "%26", "$", "%24", "@", "%40").Replace(address)
	if web == "" {
		return address
	}
	commit := c.head
	if f.Removed {
		commit = c.base
	} else if slices.Contains([]string{Violated, FixUndone, MayApply}, f.Kind) && slices.Contains(c.merged.notes, f.Note) {
		commit = c.tip
	}
	return web + "/blob/" + commit + "/" + address
}

// places returns the code that a finding is about.
func (f Finding) places() []anchor.Location {
	var places []anchor.Location
	for _, line := range f.Lines {
		places = append(places, anchor.Location{Path: line.Path, First: line.Line, Last: line.Line})
	}
	for _, impact := range f.Code {
		places = append(places, impact.After)
	}
	if f.Near != nil {
		places = append(places, *f.Near)
	}
	return places
}

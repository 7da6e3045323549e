package vault

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// statusForms are the places where a record states its status, which is §.
var statusForms = []string{
	"---\nstatus: \"§\"\n---\n# Use MySQL\n",
	"# Use MySQL\n\n## Status\n\n§\n\n## Context\n\nRejected ideas are below.\n",
	"---\ntype: decision\n---\n# Use MySQL\n\n## Context\n\nText.\n\n## Statut\n<!-- Proposed, Accepted -->\n\n**§**\n",
	"# Use MySQL\n\n* Deciders: the team\n* Status: §\n",
	"# Use MySQL\n\n**Date:** 2026-03-01. **Status:** §\n",
	"# Use MySQL\n\n| Field | Value |\n|---|---|\n| **Status** | § |\n| Superseded by | — |\n",
	"# Use MySQL\n\n| Created | Status |\n|---|---|\n| 2026-03-01 | § |\n",
	"Use MySQL\n=========\n\n### Status: §\n",
}

func TestAStatusReadsTheSameWhereverItStands(t *testing.T) {
	for want, statuses := range map[string][]string{
		"stands": {"Accepted", "✅ Approved on 2026-03-02", "Accepté"},
		"shown": {
			"Partly superseded", "Superseded in part by ADR-4", "Superseded by ADR-4 (section 2 only)", "Partiellement remplacé par ADR-4",
			"Accepted, amended by ADR-4", "Accepted, partially superseded by ADR-4", "On hold", "Not deprecated",
			"Deprecated APIs are gone", "Proposed / Accepted / Deprecated / Superseded", "Deprecated, Accepted, Draft",
			"Superseded by [ADR-0000](0000-template.md)", "Superseded by ADR-NNNN",
		},
		"proposed": {"Proposed", "Draft", "Vorgeschlagen"},
		"retired": {
			"obsolete", "Deprecated / Superseded", "Archived", "Cancelled", "❌ Rejected", "Deprecated since 2.0", "Superseded", "Superseded by the new design",
			"Remplacé par [ADR-0004](0004-x.md)", "Ersetzt durch ADR 4", "Accepted, superseded by ADR-4", "已废弃",
			"Superseded by [4. Use partial indexes](0004-use-partial-indexes.md)",
		},
	} {
		for _, status := range statuses {
			for _, form := range statusForms {
				text := strings.Replace(form, "§", status, 1)
				record, _ := ParseRecord("adr/0001-use-mysql.md", []byte(text))
				for _, n := range []*Note{Parse("a.md", []byte(text)), record, Parse("a.md", record.Render())} {
					if got := verdict(n); got != want || n.Title != "Use MySQL" {
						t.Errorf("%q: %q is %s with the status %q, want %s", text, n.Title, got, n.Status, want)
					}
				}
			}
		}
	}
}

func verdict(n *Note) string {
	switch {
	case n.Retired():
		return "retired"
	case n.Proposed():
		return "proposed"
	case n.StatusMark() != "":
		return "shown"
	}
	return "stands"
}

func TestHistoriesBannersAndRelations(t *testing.T) {
	for text, want := range map[string]string{
		"## Status\n\nProposed\n\nAccepted":                                 "stands",
		"## Status\n\n- 2026-05-01: Accepted\n- 2026-04-01: Rejected":       "stands",
		"## Status\n\n~~Accepted~~ Deprecated":                              "retired",
		"## Status\n\nAccepted → Deprecated":                                "retired",
		"## Status\n\n- [x] Accepted\n- [ ] Deprecated":                     "stands",
		"## Status\n\nAccepted\n\nRejected: a queue. Deprecated APIs stay.": "stands",
		"## Status\n\nAccepted. It is for now not\nsuperseded by ADR-4.":    "shown",
		"## Status\n\nAccepted\n\nPartly superseded by ADR-4":               "shown",
		"## A\n\n## B\n\nStatus\n------\n\nObsolete\n\n## C":                "retired",
		"## Status\n\nThis decision is deprecated.":                         "retired",
		"## Status\n\n![Obsolete](badge.svg)":                               "retired",
		"**⚠️ SUPERSEDED**: see the new design.":                            "retired",
		"## Status\n\nAccepted (2024), deprecated in 2025":                  "shown",
		"Replaces [the cron page](https://example.com/0002)":                "stands",
		"## Status\n\nSuperseded by [No ORM](0004-no-orm.md)":               "retired < 0004-no-orm.md",
		"## Status\n\nDone": "stands",
		"## A\n\n### Status\n\nRejected\n\n## B\n\n### Status\n\nAccepted":          "stands",
		"```\nStatus: deprecated\n```":                                              "stands",
		"Rejected: a decimal library.":                                              "stands",
		"Replaced by a cron job, the old script went.":                              "stands",
		"> **Deprecated**: see the wiki.":                                           "retired",
		"> [!WARNING]\n> This ADR has been superseded by [ADR 4](0004-x.md).":       "retired < 0004-x.md",
		":::note Superseded\n\nThis ADR was superseded by ADR004.\n\n:::":           "retired < ADR-0004",
		"## Status\n\nSuperseded by ADR2 and ADR3":                                  "retired < ADR-0002 ADR-0003",
		"Status: Superseded by [2](0002-a.md), [[0003-b]] on 2026-01-05":            "retired < 0002-a.md 0003-b",
		"Status: Accepted\nSuperseded by: 12":                                       "retired < ADR-0012",
		"Status: Accepted\nSuperseded by: None\nSupersedes: n/a":                    "stands",
		"## Status\n\nAccepted. Replaces the 2 cron scripts":                        "stands",
		"## Status\n\nAccepted\n\nReplaces 2 cron scripts\n\nSupersedes 2026-01-05": "stands",
		"Supersedes ADR-2's cache.\n\nSupersedes: ADR-3, section 2":                 "stands",
		"## Status\n\nAccepted\n\nSupersedes [1. A](0001-a.md) and ADR 2":           "stands > 0001-a.md ADR-0002",
		"## Status\n\nProposed\n\n## Links\n\n* Replaces ADR-2: Use cron":           "proposed > ADR-0002",
	} {
		if got := relations(Parse("0009-t.md", []byte("# T\n\n"+text+"\n"))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for properties, want := range map[string]string{
		"title: T\n---\n## Option A\n\nStatus: rejected\n":    "stands",
		"status: accepted\n---\nPartly superseded by ADR 8\n": "shown",
		"statut: Remplacé par ADR-4":                          "retired < ADR-0004",
		"state: Texas\nreplaces: ADR-2":                       "stands > ADR-0002",
		"superseded_by: n4xxx8w2j6\nsupersedes: n7xxx9d2mx":   "retired < n4xxx8w2j6 > n7xxx9d2mx",
		"superseded_by: none":                                 "stands",
		"superseded-by: N/A\nsupersedes: none":                "stands",
		"supersededBy: []\nstatus: accepted":                  "stands",
		"superseded_by: not yet":                              "stands",
		"superseded_by: ADR-XXXX":                             "stands",
		"superseded_by: [4, 5]\nstatus: accepted":             "retired < ADR-0004 ADR-0005",
		"superseded_by: use-postgres":                         "retired < use-postgres",
		"title: 'ADR1: [superseded] Use node-fetch'":          "retired",
	} {
		if got := relations(Parse("adr1-a.md", []byte("---\n"+properties+"\n---\n"))); got != want {
			t.Errorf("%q: got %q, want %q", properties, got, want)
		}
	}
}

func relations(n *Note) string {
	text := verdict(n)
	if len(n.Successors) > 0 {
		text += " < " + strings.Join(n.Successors, " ")
	}
	if len(n.Supersedes) > 0 {
		text += " > " + strings.Join(n.Supersedes, " ")
	}
	return text
}

func TestTheStatusOfWorkIsNotThatOfItsNote(t *testing.T) {
	for _, properties := range []string{"type: bugfix", "type: summary", "type: decision\nsource: claude/agent"} {
		if n := Parse("a.md", []byte("---\n"+properties+"\n---\n## Status\n\nCancelled\n")); n.Status != "" {
			t.Errorf("%q has the status %q", properties, n.Status)
		}
	}
}

func TestAQuotedWarningRetiresNothing(t *testing.T) {
	if n := Parse("php.md", []byte("# Upgrading PHP\n\n> Deprecated: strlen(): Passing null\n")); n.Status != "" {
		t.Errorf("the status is %q", n.Status)
	}
}

func TestARecordsTitleDateAndOutcome(t *testing.T) {
	const decision = "\n\n## Decision\n\n![Map](map.png)\n\nWe use\n[MySQL](https://example.com), **always**. It is known.\n"
	want := Note{
		Type: Decision, Title: "Use MySQL", Description: "We use MySQL, always.", Aliases: []string{"ADR-0007"},
		Created: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC),
	}
	for _, top := range []string{
		"# 7. Use MySQL\n\n## Date\n\n2026-03-01",
		"# ADR-007: Use MySQL\n\n## Date\n\n1 March 2026\n\n## Context\n\nDate: 2020-01-01",
		"> ## Read the wiki first\n\n# Use MySQL\n\n- Date: 2026-03-01 (amended later)",
		"<!-- lint: off -->\n[![build](b.svg)](ci)\n\n# ![logo](l.png) Use MySQL\n\nDatum: 2026-03-01",
		"Read the wiki.\n\n## Use MySQL\n\nDate: 2026-03-01",
		"## Date\n\n2026-03-01\n\n#\u00a0Use MySQL",
	} {
		n, _ := ParseRecord("docs/adr/ADR007-x.md", []byte(top+decision))
		got := Note{Type: n.Type, Title: n.Title, Description: n.Description, Aliases: n.Aliases, Created: n.Created}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", top, diff)
		}
	}
}

func TestEachFolderNumbersItsRecords(t *testing.T) {
	ours, theirs := Parse("shop/0001-a.md", []byte("# A")), Parse("mail/0001-b.md", []byte("# B"))
	graph := GraphOf([]*Note{ours, theirs, Parse("shop/0002-c.md", []byte("# C\n\nSupersedes ADR 1"))})
	if graph.InForce(ours) || !graph.InForce(theirs) {
		t.Errorf("in force: ours %v, theirs %v", graph.InForce(ours), graph.InForce(theirs))
	}
}

func TestIsTemplate(t *testing.T) {
	for name, want := range map[string]bool{
		"adr/ADR000-template.md": true, "adr/_template.md": true, "NNNN-adr.template.md": true, "a/Templates/Daily.md": true,
		"adr/0005-template-engine.md": false, "adr/0006-use-a-template.md": false, "adr/0000.md": false,
	} {
		if IsTemplate(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestEditingAStatusThatTheBodyStates(t *testing.T) {
	const file = "# T\n\n## Status\n\nDeprecated\n"
	for _, change := range []func(*Note){
		func(n *Note) { n.Status = "" },
		func(n *Note) { n.Status = "accepted" },
		func(n *Note) { n.Body = "# T\n\nNew text." },
	} {
		if edited := edit(t, file, change); verdict(Parse("a.md", []byte(edited))) != "stands" {
			t.Errorf("still retired:\n%s", edited)
		}
	}
	data := []byte("# T\n\nSuperseded by ADR-4\n")
	after := Parse("a.md", data)
	after.Status = ""
	if _, err := Edit(data, Parse("a.md", data), after); err == nil || !strings.Contains(err.Error(), "superseded by adr-4") {
		t.Errorf("got %v", err)
	}
}

func TestAnAmbiguousDateInTheBodyIsNamed(t *testing.T) {
	for _, text := range []string{"# T\n\nDate: 01/02/2026", "# T\n\n## Date\n\n1.2.2026"} {
		if n := Parse("a.md", []byte(text)); n.Fault == nil || !n.Fault.Minor || !n.Created.IsZero() {
			t.Errorf("%q: created %v, fault %v", text, n.Created, n.Fault)
		}
	}
}

func TestTextThatIsNotUTF8IsNamed(t *testing.T) {
	for _, text := range []string{"# T\n\nCaf\xe9", "---\ntitle: T\ntags: [\x93a\x94]\n---\n", "# T\n\n\x93\xfa\x96\x7b"} {
		if n := Parse("a.md", []byte(text)); n.Fault == nil || !n.Fault.Minor || n.Fault.Line != 3 || n.Title != "T" {
			t.Errorf("%q: title %q, fault %v", text, n.Title, n.Fault)
		}
	}
}

// FuzzRecord checks that a record means the same once it is written as a note.
func FuzzRecord(f *testing.F) {
	for _, form := range statusForms {
		f.Add(strings.Replace(form, "§", "Superseded by [4](0004-a.md) → 2026-01-01, ADR 5", 1) + "\n## Decision\n\n:::note\nA | b\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, _ := ParseRecord("adr/0001-a.md", []byte(text))
		if again := Parse("a.md", n.Render()); n.Fault == nil && n.Status != "" && again.Retired() != n.Retired() {
			t.Errorf("%q: the status %q became %q", text, n.Status, again.Status)
		}
	})
}

func TestOnlyAnAdoptedRecordSupersedes(t *testing.T) {
	old := Parse("0001-a.md", []byte("# A"))
	for status, want := range map[string]bool{
		"Under review": false, "Not accepted": false, "Deferred": false, "Accepted | Rejected": false, "Proposed": false,
		"": true, "Accepted": true, "Accepted, amended by ADR-4": true, "Partly superseded by ADR-4": true, "Deprecated": true,
	} {
		record, _ := ParseRecord("0002-b.md", []byte("# B\n\n## Status\n\n"+status+"\n\nSupersedes ADR-0001"))
		if got := !GraphOf([]*Note{old, record}).InForce(old); got != want {
			t.Errorf("%q supersedes: %v", status, got)
		}
	}
}

func TestMenusPlaceholdersAndSiteMarkup(t *testing.T) {
	const section, history = "## Status\n\n", "| Date | Status |\n|---|---|\n| 2023-01-01 | Accepted |\n| 2024-01-01 | Deprecated |"
	for _, c := range [][2]string{
		{"shown", section + "Proposed | Accepted | Deprecated | Superseded"},
		{"shown", section + "- Proposed\n- Accepted\n- Deprecated\n- Superseded"},
		{"shown", "* Status: {proposed | rejected | accepted | … | superseded by [ADR-0005](0005-example.md)}"},
		{"stands", section + "Proposed / **Accepted** / Deprecated / Superseded"},
		{"retired", "**Status:** Proposed | Accepted | **Deprecated**"},
		{"stands", section + "Accepted\n\nSuperseded by: [ADR-0000](0000-template.md)"},
		{"stands", section + "Accepted\n\nSuperseded by [ADR-XXXX](xxxx-title.md)"},
		{"stands > ADR-0000", section + "Accepted\n\nSupersedes ADR-0000"},
		{"retired", section + history},
		{"stands", history},
		{"stands", section + "| Status | Date | By |\n|---|---|---|\n| Accepted | 2024-01-01 | A |\n| Rejected | 2023-01-01 | B |"},
		{"retired", "![Status: Deprecated](badge.svg)"},
		{"retired", "![Status](https://img.shields.io/badge/status-obsolete-red)"},
		{"stands", "![Build](https://img.shields.io/badge/build-cancelled-red)"},
		{"retired", "!!! warning \"Deprecated\"\n    Do not use."},
		{"retired < ADR-0004", "!!! note\n    Superseded by ADR-4."},
		{"stands", "!!! warning \"Deprecated APIs are gone\""},
	} {
		if got := relations(Parse("0009-t.md", []byte("# T\n\n"+c[1]+"\n"))); got != c[0] {
			t.Errorf("%q: got %q, want %q", c[1], got, c[0])
		}
	}
}

func TestTOMLFrontmatter(t *testing.T) {
	const file = "+++\ntitle = \"Hugo\"\nstatus = \"deprecated\"\ndate = 2024-03-01\ntags = [\"a\", \"b\"]\n+++\nText.\n"
	for _, text := range []string{file, strings.ReplaceAll(file, "\n", "\r\n"), edit(t, file, func(n *Note) { n.Description = "New" })} {
		n := Parse("a.md", []byte(text))
		if n.Title != "Hugo" || !n.Retired() || n.Created.Year() != 2024 || len(n.Tags) != 2 || n.Body != "Text." {
			t.Errorf("%q: got %+v", text, n)
		}
	}
}

package importer

import (
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memvault/internal/repo"
	"memvault/internal/repo/repotest"
	"memvault/vault"
)

func importFolder(t *testing.T, files map[string]string) *Batch {
	t.Helper()
	dir := writeFiles(t, filepath.Join(t.TempDir(), "notes"), files)
	return must(Markdown(t.Context(), []string{dir}, NewDestination(t.TempDir(), nil, nil)))
}

func destination(tree *repotest.Tree, notes ...*vault.Note) *Destination {
	return NewDestination(filepath.Join(tree.Dir, ".memory"), must(repo.Find(tree.Dir)), notes)
}

func TestDecisionRecords(t *testing.T) {
	files := map[string]string{
		"adr/0001-use-mysql.md": "# 1. Use MySQL\n\nDate: 2024-03-01\n\n## Status\n\nAccepted\n\n" +
			"Superceded by [2. Use Postgres](0002-use-postgres.md)\n\n## Decision\n\nWe use **MySQL**. It is known.\n",
		"adr/0002-use-postgres.md": "# 2. Use Postgres\n\nDate: 2024-06-01\n\n## Status\n\nAccepted\n\n" +
			"Supercedes [1. Use MySQL](0001-use-mysql.md)\n",
		"adr/0003-use-sqlite.md": "---\nstatus: Superseded by ADR-0004 on 2025-01-06\nsupersedes: 2\n---\n# ADR-0003: Use SQLite\n",
		"adr/0004-use-files.md":  "# Use files\n\n* Status: accepted\n* Date: 2025-01-06\n",
		"adr/0005-use-paper.md":  "# Use paper\n\n**Status:** Proposed\n\nSupersedes ADR-4\n",
		"adr/0006-use-xml.md":    "# Use XML\n\n| Status | ❌ Rejected |\n",
		"adr/0007-two-caches.md": "# Two caches\n\n## Status\n\nAccepted, partially superseded by ADR-4\n",
		"adr/README.md":          "# Decisions\n\n- [1](0001-use-mysql.md)\n- [2](0002-use-postgres.md)\n",
		"adr/template.md":        "# Title\n\n## Decision\n\nWhat?\n",
	}
	for _, form := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		saved := map[string]string{}
		for name, text := range files {
			saved[name] = form(text)
		}
		batch := importFolder(t, saved)
		equal(t, map[string]int{"lists of other files": 1, "templates": 1}, batch.Skipped)
		var got []string
		for _, n := range batch.Notes {
			line := n.Type + " " + n.Status + " " + n.Title
			for _, id := range n.Supersedes {
				for _, old := range batch.Notes {
					if old.ID == id {
						line += " > " + old.Title
					}
				}
			}
			got = append(got, line)
		}
		equal(t, []string{
			"decision superseded Use MySQL",
			"decision accepted Use Postgres > Use MySQL",
			"decision superseded Use SQLite > Use Postgres > Use MySQL",
			"decision accepted Use files > Use SQLite > Use Postgres > Use MySQL",
			"decision proposed Use paper",
			"decision rejected Use XML",
			"decision accepted, partially superseded by adr-4 Two caches",
		}, got)
		first := find(t, batch, "ADR-0001")
		equal(t, "We use MySQL.", first.Description)
		equal(t, "decisions/2024-03-01-use-mysql-"+first.ID[:6]+".md", first.Name)
	}
}

func TestLinksLeadToTheNewNotes(t *testing.T) {
	tree := repotest.New(t)
	tree.Write("src/cart.go", "package cart\n")
	tree.Write("wiki/a/Cart rules.md", "Totals.\n\n## Tax\n")
	tree.Write("wiki/b/Cart rules.md", "---\ntype: decision\n---\n# Other cart rules\n")
	tree.Write("wiki/a/start.md", "---\nup: \"[[Cart rules]]\"\n---\n# Start\n\n"+
		"[[cart RULES#Tax|tax]] [[b/Cart rules]] [[Nowhere]] `[[Cart rules]]` [a](Cart%20rules.md#tax) [b][r] ![[Cart rules]]\n"+
		"[code](../../src/cart.go) [web](https://example.com/start.md)\n\n```\n[a](start.md) [[start]]\n```\n\n[r]: <../b/Cart rules.md>\n")
	tree.Commit("Add a wiki", "--date=2025-02-03T04:05:06Z")
	sources := []string{filepath.Join(tree.Dir, "wiki")}
	batch := must(Markdown(t.Context(), sources, destination(tree)))
	start, near, far := find(t, batch, "Start"), find(t, batch, "Cart rules"), find(t, batch, "Other cart rules")
	equal(t, time.Date(2025, 2, 3, 4, 5, 6, 0, time.UTC), start.Created)
	equal(t, map[string]any{"up": "[[" + stem(near.Name) + "|Cart rules]]", "origin": "wiki/a/start.md"}, start.Properties)
	want := "[tax](NEAR#Tax) [b/Cart rules](FAR) [[Nowhere]] `[[Cart rules]]` [a](NEAR#tax) [b][r] ![[" + stem(near.Name) + "]]\n" +
		"[code](../../../src/cart.go) [web](https://example.com/start.md)\n\n```\n[a](start.md) [[start]]\n```\n\n[r]: <FAR>"
	equal(t, strings.NewReplacer("NEAR", path.Base(near.Name), "FAR", "../../"+far.Name).Replace(want), start.Body)

	// A later file links to where the user has since moved the note.
	far.Name = "mine/cart.md"
	tree.Write("wiki/later.md", "---\ntype: plan\n---\n[[Other cart rules]]\n")
	again := must(Markdown(t.Context(), sources, destination(tree, batch.Notes...)))
	equal(t, "[Other cart rules](../mine/cart.md)", find(t, again, "Later").Body)
	equal(t, start.ID, find(t, again, "Start").ID)
}

func TestAgentsFiles(t *testing.T) {
	batch := importFolder(t, map[string]string{
		".cursor/rules/go.mdc": "---\ndescription: Go: errors\nglobs: **/*.go, *.mod\nalwaysApply: false\n---\n" +
			"# Wrap errors\n\nUse %w.\n",
		".cursor/rules/tabs.mdc":   "---\ndescription:\nglobs:\nalwaysApply: true\n---\nIndent with tabs.\n",
		"MEMORY.md":                "- [Role](user_role.md) — who\n- [Mocks](feedback_mocks.md) — none\n",
		"user_role.md":             "---\nname: User's role\ntype: user\n---\nNew to Go.\n",
		"feedback_mocks.md":        "---\nname: no-database-mocks\nmetadata:\n  type: feedback\n---\nUse a real one.\n\n## Why\n",
		"empty.md":                 "\n",
		"binary.md":                "a\x00b",
		".trash/old.md":            "# Old\n",
		"node_modules/x/README.md": "# Theirs\n",
	})
	equal(t, map[string]int{"lists of other files": 1, "empty": 1, "unreadable": 1}, batch.Skipped)
	equal(t, 1, len(batch.Warnings))
	equal(t, []string{"Wrap errors", "Tabs", "No database mocks", "User's role"}, titles(batch))
	rule := batch.Notes[0]
	equal(t, []any{"rule", "Go: errors", "Use %w.", map[string]any{"globs": "**/*.go, *.mod"}},
		[]any{rule.Type, rule.Description, rule.Body, rule.Properties})
	equal(t, []string{"decision", "feedback"}, []string{batch.Notes[1].Type, batch.Notes[2].Type})
	equal(t, []bool{true, true}, []bool{batch.Notes[2].InInbox(), batch.Notes[3].InInbox()})
}

func TestNoFileIsLostToAnotherWithItsID(t *testing.T) {
	dir := writeFiles(t, t.TempDir(), map[string]string{
		"a/one.md": "---\nid: T-1\n---\n# One\n", "a/two.md": "---\nid: T-1\n---\n# Two\n",
		"a/x/n/same.md": "# Same\n\nx", "a/y/n/same.md": "# Same\n\ny", "b/three.md": "---\nid: T-1\n---\n# Three\n",
	})
	var held []*vault.Note
	ids := map[string]bool{}
	for _, folder := range []string{"a", "b", "a", "b"} {
		for _, n := range must(Markdown(t.Context(), []string{filepath.Join(dir, folder)}, NewDestination(t.TempDir(), nil, held))).Notes {
			if !ids[n.ID] {
				ids[n.ID], held = true, append(held, n)
			}
		}
	}
	equal(t, []string{"One", "Two", "Same", "Same", "Three"}, titles(&Batch{Notes: held}))
	equal(t, "T-1", held[0].ID)
}

func TestNoSecretReachesAFileName(t *testing.T) {
	n := importFolder(t, map[string]string{"a.md": "# Rotate zq81xkwp42\n\npassword=zq81xkwp42\n"}).Notes[0]
	equal(t, false, strings.Contains(n.Name, "zq81"))
}

func TestNothingIsCutFromAPrivateSpan(t *testing.T) {
	const text = "Intro.\n\n<private>\n\n## Decision\n\nThe buyer pays less, because of a side deal that nobody may know of.\n\n" +
		"</private>\n"
	record := importFolder(t, map[string]string{"adr/0001-a.md": "---\npassword: zq81xkwp42\n---\n# A\n\n" + text}).Notes[0]
	for _, got := range []string{string(record.Render()), string(changeNote("A", stripBoilerplate(text), nil).Render()),
		firstSentence("- <private>\n\nThe buyer</private>")} {
		if strings.Contains(got, "buyer") || strings.Contains(got, "zq81") {
			t.Errorf("leaked: %s", got)
		}
	}
}

func TestMarkdownNamesAWrongSource(t *testing.T) {
	dir := writeFiles(t, t.TempDir(), map[string]string{"a.txt": "text"})
	_, err := Markdown(t.Context(), []string{dir}, NewDestination(t.TempDir(), nil, nil))
	wantError(t, err, "holds no Markdown")
	_, err = Markdown(t.Context(), []string{filepath.Join(dir, "gone")}, NewDestination(t.TempDir(), nil, nil))
	wantError(t, err, "gone does not exist")
}

func FuzzMarkdown(f *testing.F) {
	f.Add("---\nglobs: *\nsupersedes: [1]\n---\n# 1. A\n\n## Status\n\nSuperseded by [[0001-a#b|c]]\n\n" +
		"[a](<0001-a.md>) `[[x]]`\n\n[r]: 0001-a\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, n := range importFolder(t, map[string]string{"adr/0001-a.md": text}).Notes {
			if n.Title == "" || !vault.IsNote(n.Name) {
				t.Errorf("the title is %q and the name %q", n.Title, n.Name)
			}
		}
	})
}

func TestOnlyWhatARecordClearlyNamesIsSuperseded(t *testing.T) {
	batch := importFolder(t, map[string]string{
		"adr/ADR000-template.md":  "# Title\n\n## Decision\n",
		"adr/0001-one-store.md":   "# One store\n\n## Status\n\nSuperseded by ADR2 and ADR3\n",
		"adr/0002-postgres.md":    "---\nsuperseded_by: none\n---\n# Postgres\n\nStatus: Accepted\n",
		"adr/0003-redis.md":       "> Read the wiki first.\n\n# 3. Redis\n\n## Status\n\nAccepted. Replaces the 2 cron scripts\n",
		"adr/0004-template-go.md": "## Status\n\nAccepted\n\nSupersedes ADR-9\n",
		"other/adr/0009-a.md":     "# Another nine\n",
	})
	equal(t, []string{"One store", "Postgres", "Redis", "Template go", "Another nine"}, titles(batch))
	one, two, three := batch.Notes[0], batch.Notes[1], batch.Notes[2]
	equal(t, []string{two.ID, three.ID}, vault.Parse("a.md", one.Render()).Successors[2:])
	for i, want := range [][]string{nil, {one.ID}, {one.ID}, nil, nil} {
		equal(t, want, batch.Notes[i].Supersedes)
		equal(t, i == 0, batch.Notes[i].Retired())
	}
}

func TestClaudeCodesMemory(t *testing.T) {
	files := map[string]string{
		"feedback_a.md":  "---\nname: no-mocks\ntype: feedback\n---\nSee [[release_freeze]] and [[Where the logs are]].\n",
		"project_b.md":   "---\nname: release_freeze\nmetadata:\n  type: project\n---\nAsk first.last@acme.io. See [[no-mocks]].\n",
		"reference_c.md": "---\nname: Where the logs are\ntype: reference\n---\n# Logs\n\nIn Grafana.\n",
		"untyped.md":     "# Debugging\n\nThe user is new to Go.\n",
	}
	for folder, index := range map[string]string{"projects/-home-dev-shop/memory": "other.txt", "copy": "MEMORY.md"} {
		dir := writeFiles(t, filepath.Join(t.TempDir(), folder), files)
		writeFiles(t, dir, map[string]string{index: "- [A](feedback_a.md)\n"})
		notes := must(Markdown(t.Context(), []string{dir}, NewDestination(t.TempDir(), nil, nil))).Notes
		for i, private := range []bool{true, false, false, true} {
			equal(t, private, notes[i].InInbox())
		}
		equal(t, []string{vault.LinkKey(notes[1].Name), vault.LinkKey(notes[2].Name)}, vault.Parse("a.md", notes[0].Render()).Targets)
		equal(t, "Ask [REDACTED]. See [no-mocks](../../"+notes[0].Name+").", notes[1].Body)
	}
}

func TestAFileThatIsNotUTF8IsNamedAndLeftOut(t *testing.T) {
	batch := importFolder(t, map[string]string{"a.md": "# Caf\xe9\n"})
	equal(t, 0, len(batch.Notes))
	equal(t, true, strings.Contains(batch.Warnings[0], "a.md: line 1: the text is not UTF-8"))
}

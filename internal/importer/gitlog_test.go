package importer

import (
	"strings"
	"testing"
	"time"

	"memvault/internal/anchor"
	"memvault/internal/repo/repotest"
	"memvault/vault"
)

const because = "The provider rounds once for each order, so our totals were a cent off."

func importLog(t *testing.T, tree *repotest.Tree, held ...*vault.Note) *Batch {
	t.Helper()
	return must(GitLog{Revisions: "HEAD", Into: destination(tree, held...)}.Read(t.Context()))
}

func TestGitLog(t *testing.T) {
	tree := repotest.New(t)
	equal(t, &Batch{}, importLog(t, tree))
	const file = "cart/tö tal.go"
	tree.Write(file, "package cart\n\nfunc A() {}\n"+strings.Repeat("// filler\n", 10)+"func B() {}\n")
	tree.Commit("Start")
	fixed := "package cart // ours\n\nfunc A() {}\n" + strings.Repeat("// filler\n", 10) + "func B() {\n++ b/not a header\n\tround()\n}\n"
	tree.Write(file, fixed)
	tree.Write("cart/total_test.go", strings.Repeat("test\n", 50))
	tree.Write("go.sum", "sum\n")
	hash := tree.Commit("fix(cart): round tax once (#12)\n\n"+because+"\n\nFixes #9\nSigned-off-by: dev <dev@example.com>",
		"--date=2025-02-03T04:05:06+01:00")
	tree.Commit("Squashed (#13)\n\n* add a test\n\n* fix the test\n\n* address the comments of the review")
	tree.Commit("Bump x from 1 to 2\n\n" + because)
	tree.Write(".memory/decisions/a.md", "# A\n")
	tree.Commit("Already noted\n\n" + because)
	undone := tree.Commit("Cache totals\n\nComputing them on each request is slow, so keep them for an hour.")
	tree.Commit("Revert \"Cache totals\"\n\nThis reverts commit " + undone + ".\n\n" +
		"Customers saw old totals because the cache outlived a price change.")

	batch := importLog(t, tree)
	equal(t, []string{"Round tax once", `Revert "Cache totals"`}, titles(batch))
	equal(t, map[string]int{skipUnexplained: 2, skipHousekeeping: 1, skipHasNotes: 1, "later reverted": 1}, batch.Skipped)
	equal(t, &vault.Note{
		ID: batch.Notes[0].ID, Type: vault.Bugfix, Title: "Round tax once", Description: because, Body: because,
		Created: time.Date(2025, 2, 3, 3, 5, 6, 0, time.UTC), Tags: []string{"cart"}, Author: "dev", Source: gitLogSource,
		Files:      []string{file, "cart/total_test.go"},
		Anchors:    []string{must(anchor.New(file, []byte(fixed), 14, 17)).String()},
		Properties: map[string]any{"commit": hash[:12]},
	}, batch.Notes[0])

	// The note on a pull request stands for the commit that merged it.
	pull := &vault.Note{ID: "pull", Title: "The pull request", Properties: map[string]any{"commit": hash[:12]}}
	equal(t, []string{"The pull request", `Revert "Cache totals"`}, titles(importLog(t, tree, pull)))

	tree.Git("checkout", "--quiet", "-b", "picked", hash+"^")
	tree.Commit("Another base")
	tree.Git("cherry-pick", "-x", hash)
	equal(t, batch.Notes[0].ID, importLog(t, tree).Notes[0].ID)

	tree.Git("clone", "--quiet", "--depth=1", "--no-local", ".", "../shallow")
	equal(t, 0, len(importLog(t, tree.Beside("shallow")).Notes[0].Files))

	_, err := GitLog{Revisions: "--output=x", Into: destination(tree)}.Read(t.Context())
	wantError(t, err, "--output=x")
}

func TestWhatExplains(t *testing.T) {
	for message, want := range map[string]string{
		"": "",
		"Two checkouts at once lock each other out. Sort the rows.": "Two checkouts at once lock each other out.",
		"Because I can.": "",
		"Changes:\n\n- add the cart\n- add its tests\n- update the docs\n- rename two files": "",
		"Lock rows, e.g. stock, in order. Otherwise two\ncheckouts deadlock.":                "Lock rows, e.g. stock, in order.",
		"Sort the rows.\n\n### Why?\n\n- Two checkouts deadlock":                             "Two checkouts deadlock",
		"Sort the rows.\n\nReason: `sku` order cannot deadlock.":                             "sku order cannot deadlock.",
		"Je zwei Käufe sperrten sich bis jetzt aus.":                                         "Je zwei Käufe sperrten sich bis jetzt aus.",
		"由于默认分词器只按空格切分，搜索中文商品名称没有结果。":                                                        "由于默认分词器只按空格切分，搜索中文商品名称没有结果。",
		"<!-- Say why, because reviewers need to know the reason for it -->":                 "",
		"See the log.\n\n```\nfailed because the disk of the runner is full\n```":            "",
	} {
		equal(t, want, explanation(stripBoilerplate(message)))
	}
}

func TestAFormLosesItsBoilerplate(t *testing.T) {
	form := "## Summary\r\n\r\n<!-- what? -->\r\nOne.\r\n\r\n### Risks\r\n\r\n### Why\r\nTwo.\r\n```sh\r\n# kept\r\n\r\n\r\n" +
		"```\r\n\r\n## Test plan\r\nRan it.\r\n## Checklist\r\n- [x] Docs\r\n\r\nCloses #4"
	equal(t, "One.\n\n## Why\n\nTwo.\n```sh\n# kept\n\n\n```", stripBoilerplate(form))
}

func TestTypeOfAChange(t *testing.T) {
	for subject, want := range map[string]string{
		"feat!: pay by card": vault.Feature, "net/http: add a timeout": vault.Feature, "Fix a race in the pool": vault.Bugfix,
		"Add a test for the race": vault.Feature, "docs: fix the guide": vault.Change, "Refactored the parser": vault.Refactor,
		"Never round twice": vault.Change, "adr: use Postgres": vault.Decision, "cart: adds a limit": vault.Feature,
		"Address the review": vault.Change, "perf: index the SKUs": vault.Bugfix, "build: add a target": vault.Change,
	} {
		equal(t, want, changeNote(subject, "", nil).Type)
	}
	equal(t, vault.Decision, changeNote("Use cents", "Decision: integers, not a decimal library.", nil).Type)
}

func FuzzMessage(f *testing.F) {
	f.Add("fix(a): b", "## Why\n\n- one, so two\n\n```\n<!-- x")
	f.Fuzz(func(t *testing.T, subject, body string) {
		firstSentence(body)
		if n := changeNote(subject, stripBoilerplate(body), []string{subject}); len(n.Body) > maxMessage+20 ||
			len(n.Description) > maxDescription {
			t.Errorf("a body of %d bytes and a description of %d", len(n.Body), len(n.Description))
		}
	})
}

func TestCodeAndQuotationsExplainNothing(t *testing.T) {
	for _, text := range []string{"~~~\n" + because + "\n~~~", "```\n" + because + "\n```", "> " + because, "    " + because} {
		equal(t, "", explanation(text))
	}
}

package importer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/ncruces/go-sqlite3"

	"memvault/templates"
	"memvault/vault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// find returns the note with the given title or alias.
func find(t *testing.T, b *Batch, name string) *vault.Note {
	t.Helper()
	for _, n := range b.Notes {
		if n.Title == name || slices.Contains(n.Aliases, name) {
			return n
		}
	}
	t.Fatalf("no note %q among %q", name, titles(b))
	return nil
}

func titles(b *Batch) []string {
	var all []string
	for _, n := range b.Notes {
		all = append(all, n.Title)
	}
	return all
}

func claudeMem(project string) ClaudeMem {
	return ClaudeMem{Projects: []string{project}, Root: "/src/" + project, Labels: templates.For("en")}
}

func fixture(name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata", name))))
}

func TestClaudeMemAccountsForEveryRow(t *testing.T) {
	var expected map[string]map[string]struct {
		Observations, Summaries, Prompts int
		Types                            map[string]int
	}
	if err := json.Unmarshal([]byte(fixture("expected.json")), &expected); err != nil {
		t.Fatal(err)
	}
	for file, projects := range expected {
		for project, want := range projects {
			t.Run(file+"/"+project, func(t *testing.T) {
				batch := must(claudeMem(project).Read(filepath.Join("testdata", file)))
				got, ids := map[string]int{}, map[string]bool{}
				for _, n := range batch.Notes {
					got[n.Type]++
					ids[n.ID] = true
					if !n.InInbox() || n.Session == "" {
						t.Errorf("%q is called %q, in session %q", n.Title, n.Name, n.Session)
					}
				}
				skipped := map[string]int{"raw prompts": want.Prompts}
				if n := want.Types["sensitive"]; n > 0 {
					skipped["marked sensitive"] = n
				}
				delete(want.Types, "sensitive")
				want.Types[vault.Summary] = want.Summaries
				equal(t, want.Types, got)
				for name, other := range projects {
					if name != project {
						skipped["of other projects"] += other.Observations + other.Summaries
					}
				}
				equal(t, skipped, batch.Skipped)
				equal(t, len(batch.Notes), len(ids))
			})
		}
	}
}

func TestClaudeMemNotes(t *testing.T) {
	batch := must(claudeMem("shop").Read("testdata/claude-mem.db"))
	n := find(t, batch, "#2")
	equal(t, "Chosen over float64 and a decimal library", n.Description)
	equal(t, []string{"trade-off", "why-it-exists"}, n.Tags)
	equal(t, []string{"internal/money/money.go"}, n.Files)
	equal(t, true, strings.HasSuffix(n.Body, "table.\n\n- JPY has exponent 0 and KWD has exponent 3\n"+
		"- Rates are basis points: 1900 means 19%"))
	summary := find(t, batch, "#S1")
	equal(t, n.Session, summary.Session)
	equal(t, time.UnixMilli(1789377590483).UTC(), summary.Created)
	equal(t, batch.Notes, must(claudeMem("shop").Read("testdata/export.json")).Notes)

	old := must(claudeMem("crawler").Read("testdata/claude-mem-v10.db"))
	equal(t, []string{"crawler/export.py"}, find(t, old, "#26").Files)
	equal(t, false, strings.Contains(find(t, old, "#26").Body, "\r"))
	equal(t, true, find(t, must(claudeMem("shop").Read("testdata/claude-mem-v10.db")), "#32").Title != "")
}

func TestClaudeMemKeepSortsLikeCapture(t *testing.T) {
	c := claudeMem("shop")
	c.Keep = "auto"
	batch := must(c.Read("testdata/claude-mem.db"))
	for alias, inbox := range map[string]bool{
		"#2": false, "#3": false, "#36": false, "#S1": false,
		"#7": true, "#17": true, "#20": true, "#31": true, "#S4": true,
	} {
		if n := find(t, batch, alias); n.InInbox() != inbox {
			t.Errorf("%s %q: in the inbox is %v", alias, n.Title, !inbox)
		}
	}
}

func TestClaudeMemReadsALiveDatabaseAndLeavesNoTrace(t *testing.T) {
	dir := writeFiles(t, filepath.Join(t.TempDir(), "é #1 100%"), map[string]string{"claude-mem.db": fixture("claude-mem.db")})
	path := ClaudeMemDatabase(dir)
	must(claudeMem("shop").Read(path))
	equal(t, 1, len(must(os.ReadDir(dir))))

	live := must(sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE))
	defer func() { _ = live.Close() }()
	err := live.Exec(`DROP TRIGGER observations_ai; PRAGMA foreign_keys = off;
		INSERT INTO observations (id, memory_session_id, created_at, project, type, title, created_at_epoch)
		VALUES (39050, 's', '', 'shop/hotfix', 'bugfix', 'Only in the log', 1791543840001)`)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "Only in the log", find(t, must(claudeMem("shop").Read(path)), "#39050").Title)
	equal(t, true, fixture("claude-mem.db") == string(must(os.ReadFile(path))))
}

func TestClaudeMemOldColumnsAndBadRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.db")
	db := must(sqlite3.Open(path))
	err := db.Exec(`CREATE TABLE observations (id, sdk_session_id, project, merged_into_project, type, text, facts, created_at);
		INSERT INTO observations VALUES
			(1, 's', 'shop', NULL, 'Case Holding', 'Stock is locked by row. It was a table lock.', 'not JSON', '2025-10-01T10:00:00Z'),
			(2, 's', 'fork', 'shop', NULL, 'Merged in', NULL, '2025-10-02T10:00:00Z'),
			(3, 's', 'shop', NULL, 'change', NULL, NULL, '2025-10-02T10:00:00Z'),
			(4, 's', 'shop', NULL, 'change', 'No date', NULL, NULL),
			(5, 's', 'shopping', NULL, 'change', 'Another project', NULL, '2025-10-02T10:00:00Z')`)
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	batch := must(claudeMem("shop").Read(path))
	equal(t, []string{"Stock is locked by row", "Merged in"}, titles(batch))
	equal(t, "Stock is locked by row. It was a table lock.\n\n- not JSON", batch.Notes[0].Body)
	equal(t, map[string]int{"empty": 1, "unreadable": 1, "of other projects": 1}, batch.Skipped)
}

func TestClaudeMemNamesAWrongSource(t *testing.T) {
	dir := writeFiles(t, t.TempDir(), map[string]string{
		"cut.db": fixture("claude-mem.db")[:60000], "cut.json": fixture("export.json")[:900],
		"text": "hello", "other.json": `{"a": 1}`, "empty": "",
	})
	other := must(sqlite3.Open(filepath.Join(dir, "other.db")))
	if err := other.Exec("CREATE TABLE t (a)"); err != nil || other.Close() != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"cut.db": "is damaged", "cut.json": "is damaged", "text": "is neither", "empty": "is neither",
		"other.json": "is not a claude-mem export", "other.db": "is not a claude-mem database", "missing": "does not exist",
	} {
		_, err := claudeMem("shop").Read(filepath.Join(dir, name))
		wantError(t, err, name+" "+want)
	}
	_, err := claudeMem("blog").Read("testdata/claude-mem.db")
	wantError(t, err, `no project "blog"; choose one with --project: crawler (20), shop (23)`)
}

func TestRepoPath(t *testing.T) {
	root := writeFiles(t, t.TempDir(), map[string]string{"cart.py": ""})
	for file, want := range map[string]string{
		filepath.Join(root, "a", "b.go"): "a/b.go",
		"./a/../b.go":                    "b.go",
		"/Users/dev/code/shop/src/a.ts":  "src/a.ts",
		"/home/shop/shop/cart.py":        "cart.py",
		`C:\code\Shop\shop\a.py`:         "shop/a.py",
		"~/.claude/plans/a.md":           "",
		"../other/a.go":                  "",
	} {
		equal(t, want, repoPath(file, "shop", root))
	}
}

func TestClaudeMemSettings(t *testing.T) {
	t.Setenv("CLAUDE_MEM_DATA_DIR", t.TempDir())
	read := func(text string) (map[string]string, error) {
		return ClaudeMemSettings(filepath.Join(writeFiles(t, t.TempDir(), map[string]string{"settings.json": text}), "claude-mem.db"))
	}
	equal(t, map[string]string{"language": "pt-br", "recall.sessions": "3", "capture.skip_tools": "WebFetch"},
		must(read(`{"env": {"CLAUDE_MEM_MODE": "code--pt-br", "CLAUDE_MEM_CONTEXT_SESSION_COUNT": 3,
			"CLAUDE_MEM_SKIP_TOOLS": "Skill, WebFetch"}}`)))
	equal(t, map[string]string{}, must(read(`{"CLAUDE_MEM_MODE": "code--chill", "CLAUDE_MEM_CONTEXT_OBSERVATIONS": "50"}`)))
	t.Setenv("CLAUDE_MEM_MODE", "code--ja")
	equal(t, map[string]string{"language": "ja"}, must(read("\ufeff"+`{"CLAUDE_MEM_MODE": "code--zh"}`)))
	_, err := read("{")
	wantError(t, err, "settings.json is not valid JSON")
}

func TestClaudeMemSettingsMoveTheDatabase(t *testing.T) {
	home := writeFiles(t, t.TempDir(), map[string]string{".claude-mem/settings.json": `{"CLAUDE_MEM_DATA_DIR": "~/sync"}`})
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("CLAUDE_MEM_DATA_DIR", "")
	equal(t, filepath.Join(home, "sync", "claude-mem.db"), ClaudeMemDatabase(""))
}

func TestClaudeMemsNotesLosePersonalData(t *testing.T) {
	batch := &Batch{}
	n := &vault.Note{Title: "Mail to first.last@acme.io bounced", Body: "Call +44 20 7946 0958."}
	ClaudeMem{}.add(batch, n, row{"id": "1", "created_at_epoch": "1700000000000"}, nil, routine)
	equal(t, []string{"Mail to [REDACTED] bounced", "Call [REDACTED]."}, []string{batch.Notes[0].Title, batch.Notes[0].Body})
	equal(t, false, strings.Contains(n.Name, "acme"))
}

package distill_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"memvault/internal/distill"
	"memvault/internal/event"
)

const (
	fix = `
		user: Thumbnails of portrait photos come out sideways.
		edit: images/thumbnail.py
		agent: The root cause was that Pillow ignores the EXIF orientation tag when it resizes. Thumbnails are now rotated by their EXIF orientation.
	`
	rule = `
		user: From now on store every timestamp in UTC, because the servers are in three time zones.
		agent: Understood.
	`
	research = `
		user: Find out how the provider retries webhooks.
		web: webhook retries
		agent: The provider retries a webhook for three days after any slow response. Only the event id stays the same between deliveries.
	`
)

func places(drafts []distill.Draft) string {
	var all []string
	for _, d := range drafts {
		all = append(all, place(d))
	}
	return strings.Join(all, ", ")
}

func TestWhatGoesWhere(t *testing.T) {
	for _, c := range []struct {
		name, script, recalled, want string
	}{
		{name: "greetings and reads", script: "user: hi\nread: a.go\nread: b.go\nagent: Hello! What shall we work on?\nuser: thanks\nagent: Any time."},
		{name: "routine question", script: "user: What does total return?\nread: total.py\nagent: It returns the order total as a whole number of cents."},
		{name: "failed tools", script: "user: Check the refund code and run its tests.\nfail: ls test_refund.py\nread: a.py\nagent: There is no refund code yet. Nothing was changed."},
		{name: "a subagent's task", script: "user: look around\ntask: From now on always use tabs in this repository.\nagent: Done."},
		{name: "injected context", script: "user: <memvault-context>\n  From now on always use tabs for indentation.\n  </memvault-context> hello\nagent: Hi."},
		{name: "a slash command", script: "user: /style always use tabs for indentation\nagent: Understood."},
		{name: "an interrupted rule", script: "user: From now on always use tabs for indentation\ninterrupt:"},
		{name: "a rule taken back", script: rule + "user: scratch that\nagent: OK."},
		{name: "a rule said twice", script: rule + rule, want: "tracked decision, inbox summary"},
		{name: "an attempt taken back at once", script: "user: make the import faster\nedit: import.py\nedit: import.py\nagent: Batching made no difference, so I reverted it."},
		{name: "edits of notes", script: "user: tidy the notes\nedit: .memory/decisions/a.md\nagent: Merged two duplicate notes about money."},
		{name: "thanks for a proposal", script: "user: Which queue?\nagent: I recommend using SQS rather than Kafka, because nobody has to run it.\nuser: ok thanks\nagent: Any time."},
		{
			name:   "another task after a proposal",
			script: "user: Which queue?\nagent: I recommend using SQS rather than Kafka, because nobody has to run it.\nuser: ok now widen the sidebar on the settings page\nedit: a.css\nagent: The settings sidebar is now 320px wide.",
			want:   "inbox change, inbox summary",
		},

		{
			name:   "second thoughts",
			script: "user: Which queue for mail?\nagent: I recommend using SQS for outgoing mail rather than Kafka, because nobody has to run it.\nuser: agreed\nagent: Good.\nuser: actually, hold off\nagent: OK.",
			want:   "inbox decision, inbox summary",
		},

		{name: "fix saved by the agent", script: fix + "store: bugfix: Rotate thumbnails by EXIF orientation", want: "inbox summary"},
		{name: "fix saved in the next turn", script: fix + "user: remember that\nstore: bugfix: Rotate thumbnails\n  Pillow ignores the EXIF orientation tag.", want: "inbox summary"},
		{name: "rule saved by the agent", script: fix + rule + "store: decision: Store timestamps in UTC", want: "tracked bugfix, tracked summary"},
		{name: "something else saved", script: fix + "store: discovery: The CDN caches redirects for a day", want: "tracked bugfix, inbox summary"},
		{name: "summary saved by the agent", script: fix + "user: sum up\nsummarize:", want: "tracked bugfix"},

		{name: "research", script: research, want: "tracked discovery, inbox summary"},
		{name: "research repeated", script: research + research, want: "tracked discovery, inbox summary"},
		{name: "research that was injected", script: research, recalled: "The provider retries a webhook for three days after a slow response; only the event id stays the same."},
		{
			name:   "research that was looked up",
			script: strings.Replace(research, "web:", "recall: Webhooks are retried by the provider for three days after a slow response. The event id stays the same between deliveries.\nweb:", 1),
		},
		{name: "a rule that was injected", script: rule, recalled: "- k7f3 Store every timestamp in UTC"},
		{name: "a turn read in two parts", script: strings.Replace(fix, "agent:", "later:\nagent:", 1), want: "tracked bugfix, inbox summary"},
	} {
		t.Run(c.name, func(t *testing.T) {
			drafts := replay(t, turnsOf(c.script), distill.Options{Recalled: []string{c.recalled}})
			if got := places(drafts); got != c.want {
				t.Errorf("got %q, want %q%s", got, c.want, render(drafts))
			}
		})
	}
}

func TestRules(t *testing.T) {
	for prompt, want := range map[string]string{
		"Never commit generated files.":                                         "Never commit generated files",
		"always use pnpm, not npm":                                              "Always use pnpm, not npm",
		"Please always wrap errors with %w so callers can match them":           "Always wrap errors with %w so callers can match them",
		"Use snake_case for column names from now on.":                          "Use snake_case for column names",
		"Good. Going forward, all migrations must be reversible.":               "All migrations must be reversible",
		"We never deploy on Fridays, since nobody is on call at the weekend.":   "Never deploy on Fridays",
		"We decided to keep the monolith until the billing rewrite is finished": "Keep the monolith until the billing rewrite is finished",
		"Remember: don't mock the database in integration tests":                "Don't mock the database in integration tests",
		"Handlers must never import the storage package directly.":              "Handlers must never import the storage package directly",
		"以后所有接口都返回 JSON，不要返回 HTML":                                              "所有接口都返回 JSON，不要返回 HTML",
		"マイグレーションは必ずロールバック可能にしてください。":                                           "マイグレーションは必ずロールバック可能にする",

		"Should we always use transactions for this?":                       "",
		"why do we never close the file":                                    "",
		"we never close the file after a failed upload":                     "",
		"We always get a 500 from the login page":                           "",
		"Always fails on CI but never locally":                              "",
		"Never mind, use the old endpoint":                                  "",
		"never seen that error before":                                      "",
		"Never return nil here, use an empty slice":                         "",
		"Reviewer says: always check the error from Close":                  "",
		"nit: always use early returns":                                     "",
		"> Always validate the input first.\nhandle that":                   "",
		"# Plan\n\nAlways run the migration first.\nNever skip backups.":    "",
		"For now always return the cached price":                            "",
		"In the future we want to support Postgres too":                     "",
		"In this repo the login page is broken":                             "",
		"Remember to update the changelog":                                  "",
		"Remember that the deploy is tomorrow":                              "",
		"The modal should always close when I press Escape, but it doesn't": "",
		"The total should never be negative. Fix it.":                       "",
		"Going forward with the second plan":                                "",
		"don't touch the tests":                                             "",
		"以后再说吧":                                                             "",
		"登录以后总是报错":                                                          "",
		"以后是不是都要用 UTC？":                                                     "",
		"保存すると必ずエラーになります":                                                   "",
		strings.Repeat("Some pasted text. ", 40) + "Always use tabs in Go.": "",
	} {
		turn := event.Turn{Events: []event.Event{{Kind: event.Prompt, Text: prompt}, {Kind: event.TurnEnd, Text: "Got it."}}}
		got := ""
		for _, d := range replay(t, []event.Turn{turn}, distill.Options{}) {
			if d.Key != distill.SummaryKey {
				got = d.Note.Title
			}
		}
		if got != want {
			t.Errorf("%q: got the rule %q, want %q", prompt, got, want)
		}
	}
}

func TestDoubtfulRulesGoToTheInbox(t *testing.T) {
	for _, script := range []string{
		"user: From now on always answer me in French\nagent: D'accord.",
		"user: From now on never do that\nagent: Understood.",
		"user: Always show the price with two decimals\nedit: web/price.ts\nagent: Prices now have two decimals.",
	} {
		if got := places(replay(t, turnsOf(script), distill.Options{})); !strings.Contains(got, "inbox decision") || strings.Contains(got, "tracked") {
			t.Errorf("%q left %q", script, got)
		}
	}
}

func TestRuleThatNamesThisProjectIsTracked(t *testing.T) {
	for _, prompt := range []string{"Always use pnpm in this repo, never npm.", "Never add default exports to this codebase."} {
		if got := places(replay(t, turnsOf("user: "+prompt+"\nagent: Got it."), distill.Options{})); !strings.Contains(got, "tracked decision") {
			t.Errorf("%q left %q", prompt, got)
		}
	}
}

func TestChangedRuleReplacesTheFirst(t *testing.T) {
	drafts := replay(t, turnsOf(rule+"user: Actually, from now on store every timestamp in local time\nagent: OK."), distill.Options{})
	if len(drafts) != 3 || drafts[1].Replaces != drafts[0].Key {
		t.Errorf("got %+v", drafts)
	}
}

// Hooks know only the last of the agent's messages.
func TestHookEventsAlone(t *testing.T) {
	for _, name := range []string{"fix-and-rule", "fix-and-rule.zh", "headed-report", "terse-agent", "research"} {
		script, _ := readScript(t, filepath.Join("testdata", name+".txt"))
		turns := turnsOf(script)
		want := render(replay(t, turns, distill.Options{}))
		for i, turn := range turns {
			turn.Events[len(turn.Events)-1].Kind = event.TurnEnd
			turns[i].Events = slices.DeleteFunc(turn.Events, func(e event.Event) bool { return e.Kind == event.Message })
		}
		if diff := cmp.Diff(want, render(replay(t, turns, distill.Options{}))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestWhatCommandsProve(t *testing.T) {
	const failure = "\n  FAILED test_thumb.py\n  ValueError: image is sideways\n"
	for _, c := range []struct{ before, after, want, not string }{
		{"run: pytest | tail" + failure, "run: pytest | tail\n", "`pytest` failed before the change", "still"},
		{"fail: pytest -k thumb" + failure, "run: pytest\n", "`ValueError: image is sideways`", "failed before"},
		{"fail: pytest\n  ModuleNotFoundError: No module named 'PIL'\n", "run: uv run pytest\n", "`uv run pytest` passed", "PIL"},
		{"fail: ls thumbs\n  ls: cannot access 'thumbs'\n", "run: ls thumbs\n", "**Fix:**", "cannot access"},
		{"", "run: npm test | tail -1\n  Tests: 2 failed, 9 passed\nrun: npm run build\n", "`npm test` still failed", "tracked"},
		{"", "run: pytest\n  Command running in background with ID: 1\n", "**Fix:**", "passed"},
	} {
		script := strings.NewReplacer("edit:", c.before+"edit:", "agent:", c.after+"agent:").Replace(fix)
		if got := render(replay(t, turnsOf(script), distill.Options{})); !strings.Contains(got, c.want) || strings.Contains(got, c.not) {
			t.Errorf("want %q and not %q:%s", c.want, c.not, got)
		}
	}
}

func TestManyCallsAndOneFix(t *testing.T) {
	var calls strings.Builder
	for i := range 100 {
		fmt.Fprintf(&calls, "agent: Let me look at another file.\nread: pkg/file%d.py\nrun: grep -n rotate pkg/file%d.py\n", i, i)
	}
	drafts := replay(t, turnsOf(strings.Replace(fix, "edit:", calls.String()+"edit:", 1)), distill.Options{})
	if got := places(drafts); got != "tracked bugfix, inbox summary" {
		t.Fatalf("got %q", got)
	}
	if edits := drafts[0].Edits; len(edits) != 1 || edits[0].Path != "images/thumbnail.py" || edits[0].Written == "" {
		t.Errorf("anchored to %+v", edits)
	}
}

func TestOnlyChangedDraftsAreReturned(t *testing.T) {
	var session distill.Session
	var counts []int
	for _, turn := range turnsOf(fix + "user: thanks\nagent: Any time.\nuser: commit it\ncommit: Rotate thumbnails upright") {
		counts = append(counts, len(session.Next(turn, distill.Options{})))
	}
	if want := []int{2, 0, 2}; !slices.Equal(counts, want) {
		t.Errorf("drafts by turn: got %v, want %v", counts, want)
	}
}

func TestOnlyTheFirstLineOfAPromptIsKept(t *testing.T) {
	script := strings.Replace(fix, "sideways.", "sideways. MARKER one.\n\n  # MARKER two\n\n  The cause is MARKER three, so always use it.", 1)
	if got := render(replay(t, turnsOf(script+rule), distill.Options{})); strings.Contains(got, "MARKER") || !strings.Contains(got, "tracked bugfix") {
		t.Error(got)
	}
}

func TestLongSessionStaysSmall(t *testing.T) {
	var session distill.Session
	tracked := map[string]bool{}
	for i := range 150 {
		script := fmt.Sprintf("user: Fix the crash in module%[1]d.\nedit: module%[1]d.go\n  %[2]s\n"+
			"agent: The root cause was that table%[1]d was read before loader%[1]d ran. Loader%[1]d now runs before the first read.", i, strings.Repeat("line\n  ", 2000))
		for _, d := range session.Next(turnsOf(script)[0], distill.Options{}) {
			if d.Keep {
				tracked[d.Key] = true
			}
		}
	}
	state, err := json.Marshal(&session)
	if err != nil || len(state) > 128<<10 {
		t.Errorf("state of %d bytes, error %v", len(state), err)
	}
	if len(tracked) != 4 {
		t.Errorf("%d notes were tracked, want three and the summary", len(tracked))
	}
}

func TestBetterNoteTakesTheLeastOnesPlace(t *testing.T) {
	var script strings.Builder
	for _, name := range []string{"alpha", "bravo", "delta"} {
		fmt.Fprintf(&script, "user: Fix the crash in the %[1]s loader.\nedit: %[1]s.go\n"+
			"agent: The root cause was that the %[1]s table was read too early. The %[1]s loader now runs first.\n", name)
	}
	want := "tracked bugfix, tracked bugfix, inbox bugfix, tracked decision, tracked summary"
	if got := places(replay(t, turnsOf(script.String()+rule), distill.Options{})); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWorthwhile(t *testing.T) {
	for script, want := range map[string]bool{
		fix: true, rule: true, research: true,
		"user: hello\nagent: Hi!":                                                    false,
		"user: What does total return?\nread: total.py\nagent: Cents.":               false,
		"user: fix the lint errors\nedit: a.go\nagent: Removed an unused import.":    false,
		"user: fix my prompt\nedit: ~/.zshrc\nagent: The cause was a slow function.": false,
	} {
		var session distill.Session
		if got := session.Worthwhile(turnsOf(script)[0]); got != want {
			t.Errorf("%q: got %v", script, got)
		}
	}
}

// Sessions spliced from halves of real lines reach what random bytes do not.
func TestSplicedSessionsGiveWellFormedNotes(t *testing.T) {
	lines := strings.Split(strings.Join(scripts(t), "\n"), "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 250 {
		var script strings.Builder
		for at, n := 0, 0; n < 30; at, n = at+1, n+1 {
			if n == 0 || random.IntN(5) == 0 {
				at = random.IntN(len(lines))
			}
			line, other := lines[at%len(lines)], lines[random.IntN(len(lines))]
			switch random.IntN(8) {
			case 0:
				line = line[:random.IntN(len(line)+1)]
			case 1:
				line = line[:random.IntN(len(line)+1)] + other[random.IntN(len(other)+1):]
			}
			script.WriteString(line + "\n")
		}
		checkForm(t, script.String())
	}
}

func FuzzNext(f *testing.F) {
	for _, script := range scripts(f) {
		f.Add(script)
	}
	f.Fuzz(checkForm)
}

func scripts(t testing.TB) []string {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.txt")
	var all []string
	for _, file := range files {
		script, _ := readScript(t, file)
		all = append(all, script)
	}
	return all
}

// looseColon matches a list item that announces what does not follow.
var looseColon = regexp.MustCompile(`(?m)^- .*:(?:\z|\n[^ ])`)

func checkForm(t *testing.T, script string) {
	for _, d := range replay(t, turnsOf("user:\n"+strings.ToValidUTF8(script, "")), distill.Options{}) {
		n := d.Note
		if n.Title == "" || strings.Contains(n.Title+n.Description, "\n") || !utf8.ValidString(n.Title+n.Description+n.Body) {
			t.Errorf("malformed note %q, %q, %q", n.Title, n.Description, n.Body)
		}
		if loose := looseColon.FindString(n.Body); loose != "" {
			t.Errorf("%q leads to nothing in %q", loose, n.Body)
		}
	}
}

package capture_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memvault/index"
	"memvault/internal/event"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/vault"
)

func TestCaptureWritesAFixWithItsSession(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	notes := a.distill("bugfix", "inbox/summary")
	fix, summary := notes["bugfix"], notes["inbox/summary"]
	got := fmt.Sprint(fix.Author, " ", fix.Source, " ", fix.Branch, " ", fix.Files, " ", len(fix.Anchors))
	if got != "dev claude/mock main [checkout.py] 1" || fix.Session != summary.ID || !strings.Contains(summary.Body, fix.Name) {
		t.Errorf("got %s\n%s", fix.Render(), summary.Render())
	}

	before := a.files(".memory")
	a.chat("thanks!", "You're welcome.")
	if a.distill("bugfix", "inbox/summary"); !maps.Equal(before, a.files(".memory")) || len(a.model.Prompts()) != 1 {
		t.Error("small talk changed a note, or cost a call")
	}
	a.fixUploads()
	amended := a.distill("bugfix", "bugfix", "inbox/summary")["inbox/summary"]
	if amended.ID != summary.ID || !strings.Contains(amended.Body, "leases") || a.files(".memory")[fix.Name] != before[fix.Name] {
		t.Errorf("got %s", amended.Render())
	}
}

func TestRulesWriteOneSummaryToTheInbox(t *testing.T) {
	a := newScriptedAgent(t, "capture:\n  keep: always\n")
	t.Setenv("MEMVAULT_EXTRACT_WITH", "rules")
	a.chat("hello", "Hello!")
	a.distill()
	a.fixCents()
	a.chat("From now on we keep all money in cents\n## Next Steps\nnone", "Understood.")
	a.chat("And the tax?", "API Error: 529 Overloaded")
	a.chat("Try again", `API Error: 500 {"type":"error","error":{"type":"api_error"}}`)
	a.chat("Once more", "API Error: Connection error.")
	summary := a.distill("inbox/summary")["inbox/summary"]
	wantText(t, string(summary.Render()),
		[]string{"title: The checkout total is off", "claude/rules", "float rounding", "> Fix one-cent error", "checkout.py", "money in cents"},
		[]string{"\n## Next Steps", "529", "api_error", "Connection error"})
	if len(a.model.Prompts()) > 0 {
		t.Error("a model was asked")
	}
}

func TestCaptureKeepSetting(t *testing.T) {
	const answer = `{"notes": [{"type": "bugfix", "title": "Sure", "keep": true}, {"type": "discovery", "title": "A guess"},
		{"type": "decision", "title": "Refunds check no owner", "keep": true, "sensitive": true}], "summary": {"title": "Work"}}`
	for setting, want := range map[string][]string{
		"never":  {"inbox/bugfix", "inbox/decision", "inbox/discovery", "inbox/summary"},
		"auto":   {"bugfix", "inbox/decision", "inbox/discovery", "inbox/summary"},
		"always": {"bugfix", "discovery", "inbox/decision", "inbox/summary"},
	} {
		a := newScriptedAgent(t, "capture:\n  keep: "+setting+"\n")
		a.answers(answer)
		a.fixCents()
		a.distill(want...)
	}
}

func TestASensitiveNoteKeepsItsSessionOutOfGit(t *testing.T) {
	for kind, title := range map[string]string{
		"bugfix":    "Invoices check their owner, but refunds do not",
		"discovery": "The export endpoint needs no login",
		"decision":  "Reset tokens stay guessable until the next release",
	} {
		a := newScriptedAgent(t, "capture:\n  keep: always\n")
		a.answers(`{"notes": [{"type": "` + kind + `", "title": "` + title + `", "keep": true, "sensitive": true}],
			"summary": {"title": "Audit", "next_steps": "` + title + `", "keep": true}}`)
		a.fixCents()
		a.distill("inbox/"+kind, "inbox/summary")
	}
}

func TestASummaryIsTrackedOnlyAsAHandover(t *testing.T) {
	for summary, want := range map[string]string{
		`"next_steps": "Refunds remain.", "keep": true`: "summary",
		`"next_steps": "Refunds remain."`:               "inbox/summary",
		`"keep": true`:                                  "inbox/summary",
	} {
		a := newScriptedAgent(t, "")
		a.answers(`{"notes": [], "summary": {"title": "Cents", ` + summary + `}}`)
		a.fixCents()
		a.distill(want)
	}
}

// amendment is an answer that rewrites the note which the prompt lists first.
func amendment(request llm.Request) string {
	_, key, _ := strings.Cut(request.Prompt, `key "`)
	key, _, _ = strings.Cut(key, `"`)
	return `{"notes": [{"type": "bugfix", "title": "Parse prices as cents", "body": "Tax too.", "keep": true, "amends": "` + key + `"}]}`
}

func TestCaptureAmendsAndWithdrawsItsOwnNote(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	first := a.distill("bugfix", "inbox/summary")["bugfix"]
	a.useModel(amendment)
	a.chat("The tax has the same fault, so fix that too", "Done.")
	if n := a.distill("bugfix", "inbox/summary")["bugfix"]; n.ID != first.ID || !strings.Contains(n.Name, "parse-prices") {
		t.Errorf("got %s: %s", n.Name, n.Render())
	}
	a.useModel(func(request llm.Request) string {
		_, key, _ := strings.Cut(request.Prompt, `key "`)
		return `{"notes": [], "withdraw": ["` + key[:10] + `"]}`
	})
	a.chat("No, that was never the cause of anything", "Agreed.")
	a.distill("inbox/summary")
}

func TestCaptureNeverTouchesAFrozenNote(t *testing.T) {
	for name, freeze := range map[string]func(*scriptedAgent, *vault.Note){
		"staged":    func(a *scriptedAgent, _ *vault.Note) { a.Git("add", ".memory") },
		"committed": func(a *scriptedAgent, _ *vault.Note) { a.Commit("Remember") },
		"edited": func(a *scriptedAgent, n *vault.Note) {
			a.Write(".memory/"+n.Name, string(n.Render())+"\nA paragraph of mine.\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newScriptedAgent(t, "")
			a.fixCents()
			first := a.distill("bugfix", "inbox/summary")["bugfix"]
			freeze(a, first)
			before := a.files(".memory")
			a.useModel(amendment)
			a.chat("The tax has the same fault, so fix that too", "Done.")
			second := a.distill("bugfix", "bugfix", "inbox/summary")["bugfix"]
			if !slices.Equal(second.Supersedes, []string{first.ID}) || second.Session != first.Session {
				t.Errorf("got the follow-up %s", second.Render())
			}
			if after := a.files(".memory"); after[first.Name] != before[first.Name] {
				t.Errorf("the note became %s", after[first.Name])
			}
		})
	}
}

func TestAStashedNoteIsAmendedWhenItReturns(t *testing.T) {
	for _, stash := range [][]string{{"--include-untracked"}, {"--all"}, {"push", "-u", "--", ".memory"}} {
		a := newScriptedAgent(t, "")
		a.fixCents()
		first := a.distill("bugfix", "inbox/summary")["bugfix"]
		a.Git(append([]string{"stash"}, stash...)...)
		a.useModel(amendment)
		a.chat("The tax has the same fault, so fix that too", "Done.")
		if err := a.service().Flush(t.Context()); err != nil {
			t.Fatal(err)
		}
		a.Git("stash", "pop")
		if n := a.distill("bugfix", "inbox/summary")["bugfix"]; n.ID != first.ID || n.Body != "Tax too." {
			t.Errorf("%s: got %s", stash, n.Render())
		}
	}
}

func TestCaptureBringsNoRemovedNoteBack(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	notes := a.distill("bugfix", "inbox/summary")
	if _, err := a.service().Remove(a.t.Context(), notes["bugfix"].ID); err != nil {
		t.Fatal(err)
	}
	a.notes()
	a.wantNowhere("one-cent", "float rounding", "off by one cent")
	a.fixUploads()
	a.distill("bugfix", "inbox/summary")
	wantText(t, a.lastPrompt(), []string{"leases"}, []string{"cent"})
	a.Write(a.stateFile(), "{")
	a.chat("thanks!", "You're welcome.")
	if err := a.service().Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	a.wantNowhere("one-cent")
}

func TestAStateThatIsDamagedBeforeTheModelIsAskedLosesNoNote(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	if err := a.service().Distill(t.Context()); err != nil {
		t.Fatal(err)
	}
	a.Write(a.stateFile(), "{")
	if err := a.service().Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	if notes := a.files(".memory/observations"); len(notes) != 1 {
		t.Errorf("got %q", notes)
	}
}

func TestCaptureFinishesAFailedWriteOnce(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.Write(".memory/observations", "in the way")
	a.fixCents()
	if err := a.service().Flush(t.Context()); err == nil {
		t.Fatal("the write did not fail")
	}
	state := a.stateFile()
	beforeWriting := a.files(".git")[strings.TrimPrefix(state, ".git/")]
	if err := os.Remove(filepath.Join(a.Dir, ".memory/observations")); err != nil {
		t.Fatal(err)
	}
	a.distill("bugfix", "inbox/summary")

	// As if the distiller had been killed after writing, before it could say so.
	a.Write(state, beforeWriting)
	a.fixUploads()
	a.distill("bugfix", "bugfix", "inbox/summary")
}

func TestCaptureFinishesAKilledAgentsTurn(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.report(event.Prompt, centsPrompt, nil)
	a.workOnCents()
	a.report(event.Message, centsAnswer, nil)
	a.session = "second"
	a.report(event.SessionStart, "", nil)
	a.distill() // the first may still be at work

	long := time.Now().Add(-20 * 24 * time.Hour)
	for name := range a.files(".git/memvault/journal") {
		if err := os.Chtimes(filepath.Join(a.Dir, ".git/memvault/journal", name), long, long); err != nil {
			t.Fatal(err)
		}
	}
	a.distill("bugfix", "inbox/summary")
	for name := range a.files(".git/memvault/journal") {
		if strings.HasSuffix(name, ".jsonl") {
			t.Errorf("%s outlasted journal_days", name)
		}
	}

	// The session is resumed, and its notes must not take the ids of the old ones.
	a.session = "first"
	a.fixUploads()
	a.distill("bugfix", "bugfix", "inbox/summary", "inbox/summary")
}

func TestALessonLearntAgainIsCountedAndNotWritten(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	fix := a.distill("bugfix", "inbox/summary")["bugfix"]
	a.session = "word for word"
	a.fixCents()
	a.distill("bugfix", "inbox/summary", "inbox/summary")
	a.session = "named by the model"
	a.answers(`{"notes": [], "relearnt": ["` + fix.ID + `"]}`)
	a.fixCents()
	a.distill("bugfix", "inbox/summary", "inbox/summary", "inbox/summary")
	again := 0
	err := a.memory().Read(t.Context(), index.Stat, func(v *memory.View) error {
		again = len(v.Notes().Having(index.FieldRelearnt, fix.ID))
		return nil
	})
	if err != nil || again != 2 {
		t.Errorf("got %d and %v", again, err)
	}
}

func TestOnlyATrueRepeatIsDropped(t *testing.T) {
	note := func(title, body, file string) string {
		return fmt.Sprintf(`{"notes": [{"type": "bugfix", "title": %q, "body": %q, "files": [%q], "keep": true}]}`, title, body, file)
	}
	for _, second := range []string{
		note("The pool is too large", "It held 5.", "invoice.py"),
		note("The pool is too small", "It held 50.", "invoice.py"),
		note("The pool is too small", "It held 5.", "payroll.py"),
	} {
		a := newScriptedAgent(t, "")
		a.answers(note("The pool is too small", "It held 5.", "invoice.py"), second)
		for _, a.session = range []string{"invoice.py", "payroll.py"} {
			a.report(event.Prompt, "The pool is too small or too large", nil)
			a.edit(a.session, "POOL = 10\n")
			a.report(event.TurnEnd, "Done.", nil)
		}
		a.distill("bugfix", "bugfix", "inbox/summary", "inbox/summary")
	}
}

func TestARuleLaidDownAgainIsANewDecision(t *testing.T) {
	for name, end := range map[string]func(*scriptedAgent, string) error{
		"superseded": func(a *scriptedAgent, id string) error {
			_, err := a.memory().Add(t.Context(), memory.NewNote{Title: "Install with yarn", Supersedes: []string{id}})
			return err
		},
		"deprecated": func(a *scriptedAgent, id string) error {
			_, err := a.memory().Edit(t.Context(), id, memory.Changes{Status: new("deprecated")})
			return err
		},
		"removed": func(a *scriptedAgent, id string) error {
			_, err := a.service().Remove(a.t.Context(), id)
			return err
		},
	} {
		a := newScriptedAgent(t, "")
		const rule = "From now on we install with pnpm, because it is strict"
		a.chat(rule, "Understood.")
		first := a.distill("decision", "inbox/summary")["decision"]
		if err := end(a, first.ID); err != nil {
			t.Fatal(err)
		}
		a.session = "second"
		a.chat(rule, "Understood.")
		service := a.service()
		err := service.Flush(t.Context())
		isNew := func(n *vault.Note) bool { return n.Type == vault.Decision && n.ID != first.ID }
		if err != nil || !slices.ContainsFunc(service.Written(), isNew) {
			t.Errorf("%s: got %v and %v", name, service.Written(), err)
		}
	}
}

func TestANoteBelongsToTheBranchOfItsCommit(t *testing.T) {
	for name, commit := range map[string]func(a *scriptedAgent){
		"a command at a time": func(a *scriptedAgent) {
			a.Git("switch", "--quiet", "-c", "cents")
			a.Commit("Fix")
			a.run(`git commit -qm "Count in cents"`, "", false)
			a.Git("switch", "--quiet", "main")
		},
		"in one command": func(a *scriptedAgent) {
			a.Git("switch", "--quiet", "-c", "cents")
			a.Commit("Fix")
			a.Git("switch", "--quiet", "main")
			a.run(`git switch -c cents && git commit -am "Count in cents" && git switch main`, "[cents 1a2b3c4] Count in cents", false)
		},
		"with a push that fails": func(a *scriptedAgent) {
			a.Git("switch", "--quiet", "-c", "cents")
			a.Commit("Fix")
			a.Git("switch", "--quiet", "--detach", "main")
			a.run(`git commit -am "Count in cents"; git switch -d main; git push`, "[cents 1a2b3c4] Count in cents\nfatal: no remote", true)
		},
	} {
		a := newScriptedAgent(t, "")
		a.report(event.Prompt, centsPrompt, nil)
		a.edit("checkout.py", "def total(items):\n    return sum(cents(item) for item in items)\n")
		commit(a)
		a.run("git status", "clean", false)
		a.report(event.TurnEnd, centsAnswer, nil)
		if fix := a.distill("bugfix", "inbox/summary")["bugfix"]; fix.Branch != "cents" || len(fix.Anchors) != 1 {
			t.Errorf("%s: got %s", name, fix.Render())
		}
	}
}

func TestCaptureDoesNotDoubleTheAgentsOwnSummary(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	a.distill("bugfix", "inbox/summary")
	a.report(event.Prompt, "save a summary", nil)
	own, err := a.memory().Summarize(t.Context(), memory.Summary{Progress: vault.Progress{Request: "Find the lost cent"}, Source: "claude"})
	if err != nil {
		t.Fatal(err)
	}
	a.report(event.ToolEnd, "", &event.Tool{Name: "mem_summarize", Action: event.Memory, Output: "Saved " + own.ID + "."})
	a.report(event.TurnEnd, "Saved.", nil)
	if notes := a.distill("bugfix", "summary"); notes["summary"].ID != own.ID || notes["bugfix"].Session != own.ID {
		t.Errorf("got %s", notes["bugfix"].Render())
	}
}

func TestCaptureLandsWhereTheWorkWasDone(t *testing.T) {
	for _, cwd := range []string{"../feature/web", "."} {
		main := newScriptedAgent(t, "")
		main.Git("worktree", "add", "--quiet", "-b", "cents", "../feature")
		a := &scriptedAgent{Tree: main.Beside("feature"), t: t, session: "first", cwd: filepath.Join(main.Dir, cwd)}
		a.fixCents()
		main.distill()
		if fix := a.distill("bugfix", "inbox/summary")["bugfix"]; fix.Branch != "cents" || !slices.Equal(fix.Files, []string{"checkout.py"}) {
			t.Errorf("from %s: got %s", cwd, fix.Render())
		}
	}
}

func TestCaptureStoresNoSecret(t *testing.T) {
	a := newScriptedAgent(t, "")
	key, password, commit := "ghp"+"_"+strings.Repeat("a1B2c3D4e", 4), "tulip"+"42x", strings.Repeat("1a2b3c4d5e", 4)
	a.report(event.Prompt, centsPrompt+" Use "+key+" and <PRIVATE>the vault code is bluebird</private>.", nil)
	a.run("psql postgres://app:"+password+"@db/shop", "token="+key, false)
	a.report(event.ToolEnd, "", &event.Tool{Name: "Read", Action: event.Read, Paths: []string{".env"}, Output: "HOST=hidden.test\nAPI_KEY=" + "zebra77stripes"})
	a.workOnCents()
	if _, err := a.memory().Add(t.Context(), memory.NewNote{Title: "Log in with bluebird", Tags: []string{password}, Inbox: true}); err != nil {
		t.Fatal(err)
	}
	a.report(event.TurnEnd, strings.Replace(centsAnswer, "as floats", "as floats (since "+commit+", seen with Bluebird, zebra77stripes and "+password+")", 1), nil)
	if fix := a.distill("bugfix", "inbox/note", "inbox/summary")["bugfix"]; !strings.Contains(fix.Body, commit) {
		t.Errorf("the commit is gone from %s", fix.Body)
	}
	a.wantNowhere(key, password, "bluebird", "zebra77stripes", "hidden.test", filepath.Dir(a.Dir))
	wantText(t, strings.ToLower(a.lastPrompt()), nil, []string{strings.ToLower(key), password, "bluebird", "zebra77stripes", "hidden.test"})
}

func TestCaptureRepeatsNoValueOfAKeyFile(t *testing.T) {
	a := newScriptedAgent(t, "")
	read, printed := "kq83hd"+"Ls92mx", "9f2c41"+"d07be35a18"
	a.report(event.Prompt, centsPrompt, nil)
	a.report(event.ToolEnd, "", &event.Tool{Name: "Read", Action: event.Read, Paths: []string{".env"}, Output: "REGION=eu-central-1\nINTERNAL=" + read})
	a.run("cat deploy/.env.local", `export PEPPER="`+printed+`"`, false)
	a.workOnCents()
	a.report(event.TurnEnd, strings.Replace(centsAnswer, "as floats", "as floats (in eu-central-1, with "+read+" and "+printed+")", 1), nil)
	if fix := a.distill("bugfix", "inbox/summary")["bugfix"]; !strings.Contains(fix.Body, "eu-central-1") {
		t.Errorf("the region is gone from %s", fix.Body)
	}
	a.wantNowhere(read, printed)
}

func TestCaptureCommitsNoPrompt(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.report(event.Prompt, centsPrompt+"\n\nIt began last week.\n\nMy manager calls it marmalade-marker, see "+filepath.Dir(a.Dir)+"/notes.", nil)
	a.workOnCents()
	a.report(event.TurnEnd, centsAnswer, nil)
	a.distill("bugfix", "inbox/summary")
	a.Commit("Remember")
	if history := a.Git("log", "--patch"); strings.Contains(history, "marmalade") || strings.Contains(history, filepath.Dir(a.Dir)) {
		t.Errorf("git holds %s", history)
	}
}

func TestCaptureClipsHugeOutput(t *testing.T) {
	a := newScriptedAgent(t, "")
	data := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("a picture of a shop", 800_000)))
	a.run("base64 shop.png", data, false)
	a.run("ls web", "page.html", false)
	a.wantNowhere(data[:40], data[len(data)-40:])
	journal := strings.Join(slices.Collect(maps.Values(a.files(".git/memvault/journal"))), "")
	if !strings.Contains(journal, "base64 shop.png") || !strings.Contains(journal, "page.html") || len(journal) > 4096 {
		t.Errorf("got the journal %.5000s", journal)
	}
}

package memory_test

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

	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/vault"
)

func TestCaptureWritesAFixWithItsSession(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	notes := a.distill("bugfix", "inbox/summary")
	fix, summary := notes["bugfix"], notes["inbox/summary"]
	got := fmt.Sprint(fix.Author, " ", fix.Source, " ", fix.Branch, " ", fix.Files, " ", len(fix.Anchors))
	if got != "dev claude/rules main [checkout.py] 1" || fix.Session != summary.ID {
		t.Errorf("got %s", fix.Render())
	}

	before := a.files(".memory")
	a.chat("thanks!", "You're welcome.")
	if a.distill("bugfix", "inbox/summary"); !maps.Equal(before, a.files(".memory")) {
		t.Error("small talk changed a note")
	}
	a.fixUploads()
	// With two notes to tie together, the summary is worth a review.
	amended := a.distill("bugfix", "bugfix", "summary")["summary"]
	if amended.ID != summary.ID || !strings.Contains(amended.Body, "leases") {
		t.Errorf("got %s", amended.Render())
	}
	if text := a.files(".memory")[fix.Name]; !strings.Contains(text, filepath.Base(amended.Name)) {
		t.Errorf("the first fix does not link to its session: %s", text)
	}
}

func TestCaptureUnlinksASummaryThatReturnsToTheInbox(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	a.chat("From now on, never call the bank inside a database transaction.", "Understood.")
	a.distill("bugfix", "decision", "summary")
	a.chat("actually scratch that rule", "OK.")
	if fix := a.distill("bugfix", "inbox/summary")["bugfix"]; strings.Contains(fix.Body, "](") {
		t.Errorf("got %s", fix.Render())
	}
}

func TestCaptureIgnoresNoise(t *testing.T) {
	a := newScriptedAgent(t, "")
	read := func(i int) {
		a.report(event.ToolEnd, "", &event.Tool{Name: "Read", Action: event.Read, Paths: []string{fmt.Sprint("file", i, ".py")}})
	}
	a.chat("hello", "Hello! What shall we work on?")
	a.report(event.Prompt, "show me file1.py", nil)
	read(1)
	a.report(event.TurnEnd, "It holds one function.", nil)
	a.distill()

	a.report(event.Prompt, centsPrompt, nil)
	for i := range 200 {
		read(i)
	}
	a.workOnCents()
	a.distill() // the turn is not over
	a.report(event.TurnEnd, centsAnswer, nil)
	a.distill("bugfix", "inbox/summary")
}

func TestCaptureKeepSetting(t *testing.T) {
	a := newScriptedAgent(t, "capture:\n  keep: never\n")
	a.fixCents()
	a.distill("inbox/bugfix", "inbox/summary")
}

func TestCaptureNeverTouchesAFrozenNote(t *testing.T) {
	for name, freeze := range map[string]func(*scriptedAgent, *vault.Note){
		"staged": func(a *scriptedAgent, _ *vault.Note) { a.Git("add", ".memory") },
		"staged in an index of version 4": func(a *scriptedAgent, _ *vault.Note) {
			a.Git("update-index", "--index-version", "4")
			a.Git("add", ".memory")
		},
		"committed": func(a *scriptedAgent, _ *vault.Note) { a.Commit("Remember") },
		"edited": func(a *scriptedAgent, n *vault.Note) {
			a.Write(".memory/"+n.Name, string(n.Render())+"\nA paragraph of mine.\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newScriptedAgent(t, "")
			a.fixCents()
			a.chat("From now on we keep all money in cents, never floats, because of rounding", "Understood.")
			first := a.distill("bugfix", "decision", "summary")["summary"]
			freeze(a, first)
			before := a.files(".memory")
			a.fixUploads()
			second := a.distill("bugfix", "bugfix", "decision", "summary", "summary")["summary"]
			if !slices.Equal(second.Supersedes, []string{first.ID}) || second.Session != first.ID {
				t.Errorf("got the follow-up %s", second.Render())
			}
			if after := a.files(".memory"); after[first.Name] != before[first.Name] {
				t.Errorf("the summary became %s", after[first.Name])
			}
		})
	}
}

func TestCaptureBringsNoRemovedNoteBack(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	notes := a.distill("bugfix", "inbox/summary")
	if _, err := a.memory().Remove(notes["bugfix"].ID); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(a.Dir, ".memory", notes["inbox/summary"].Name)); err != nil {
		t.Fatal(err)
	}
	a.fixUploads()
	// The session goes on with a summary of its later work alone.
	if summary := a.distill("bugfix", "inbox/summary")["inbox/summary"]; strings.Contains(summary.Body, "cent") {
		t.Errorf("got the summary %s", summary.Render())
	}
	a.Write(a.stateFile(), "{")
	a.chat("thanks!", "You're welcome.")
	a.distill("bugfix", "inbox/summary")
}

func TestCaptureFinishesAFailedWriteOnce(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.Write(".memory/observations", "in the way")
	a.fixCents()
	if _, err := a.memory().Distill(t.Context()); err == nil {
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
	a.distill("bugfix", "bugfix", "summary")
}

func TestCaptureFinishesAKilledAgentsTurn(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.report(event.Prompt, centsPrompt, nil)
	a.workOnCents()
	a.report(event.Message, centsAnswer, nil)
	a.session = "second"
	a.report(event.SessionStart, "", nil)
	a.distill() // the first may still be at work

	long := time.Now().Add(-30 * 24 * time.Hour)
	for name := range a.files(".git/memvault/journal") {
		if err := os.Chtimes(filepath.Join(a.Dir, ".git/memvault/journal", name), long, long); err != nil {
			t.Fatal(err)
		}
	}
	a.distill("inbox/bugfix", "inbox/summary")
	for name := range a.files(".git/memvault/journal") {
		if strings.HasSuffix(name, ".jsonl") {
			t.Errorf("%s outlasted journal_days", name)
		}
	}

	// The session is resumed, and its notes must not take the ids of the old ones.
	a.session = "first"
	a.fixUploads()
	a.distill("bugfix", "inbox/bugfix", "inbox/summary", "inbox/summary")
}

func TestCaptureWritesNoNearDuplicate(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	a.session = "second"
	a.fixCents()
	a.distill("bugfix", "inbox/summary")

	for i, rule := range []string{"cents, never floats", "floats, never cents", "floats, never cents"} {
		a.session = fmt.Sprint("rule", i)
		a.chat("From now on we keep all money in "+rule+", because of rounding", "Understood.")
		if _, err := a.memory().Distill(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if decisions := a.files(".memory/decisions"); len(decisions) != 2 {
		t.Errorf("want a rule and its reversal, got %v", decisions)
	}
}

func TestCaptureDoesNotDoubleTheAgentsOwnSummary(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	a.distill("bugfix", "inbox/summary")
	a.report(event.Prompt, "save a summary", nil)
	own, err := a.memory().Summarize(vault.Progress{Request: "Find the lost cent"}, "claude", nil, memory.Exposure{})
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
	if _, err := a.memory().Add(memory.NewNote{Title: "Log in with bluebird", Tags: []string{password}, Inbox: true}); err != nil {
		t.Fatal(err)
	}
	a.report(event.TurnEnd, strings.Replace(centsAnswer, "as floats", "as floats (since "+commit+", seen with Bluebird, zebra77stripes and "+password+")", 1), nil)
	if fix := a.distill("bugfix", "inbox/note", "inbox/summary")["bugfix"]; !strings.Contains(fix.Body, commit) {
		t.Errorf("the commit is gone from %s", fix.Body)
	}
	a.wantNowhere(key, password, "bluebird", "zebra77stripes", "hidden.test", filepath.Dir(a.Dir))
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

func TestCaptureTracksNoSummaryOfTwoBranches(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.Git("switch", "--quiet", "-c", "cents")
	a.fixCents()
	a.distill("bugfix", "inbox/summary")
	a.Commit("Fix the cents")
	a.Git("switch", "--quiet", "-c", "uploads", "main")
	a.fixUploads()
	if fix := a.distill("bugfix", "inbox/summary")["bugfix"]; strings.Contains(fix.Body, "](") {
		t.Errorf("got %s", fix.Render())
	}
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

package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memvault/internal/curate"
	"memvault/internal/event"
	"memvault/internal/extract/writertest"
	"memvault/internal/llm"
)

const rule = "From now on we keep all money in cents, because floats round"

func TestTheModelIsAskedSeldomButInTime(t *testing.T) {
	for name, moment := range map[string]func(*scriptedAgent){
		"the agent commits": func(a *scriptedAgent) {
			a.report(event.Prompt, "commit", nil)
			a.run("git commit --amend --no-edit", "", false)
			a.report(event.TurnEnd, "Done.", nil)
		},
		"the person commits": func(a *scriptedAgent) { a.Commit("Count in cents") },
		"a compaction in mid-turn": func(a *scriptedAgent) {
			a.report(event.Prompt, "go on", nil)
			a.report(event.Compaction, "", nil)
		},
		"the session ends": func(a *scriptedAgent) { a.report(event.SessionEnd, "", nil) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newScriptedAgent(t, "")
			a.chat(rule, "Understood.")
			a.report(event.Prompt, "Then convert the cart.", nil)
			a.edit("cart.py", "CENTS = 100\n")
			a.report(event.TurnEnd, "It is converted.", nil)
			a.background(0)
			wantText(t, a.notes("inbox/summary")["inbox/summary"].Body, []string{"floats round", "converted"}, nil)
			moment(a)
			a.background(1)
			a.background(1)
			a.notes("decision", "inbox/summary")
		})
	}
}

func TestNothingSettledEarlyIsCutFromALongSession(t *testing.T) {
	a := newScriptedAgent(t, "")
	const turns = 40
	for i := range turns {
		a.chat(fmt.Sprintf("Settle point%d.", i), strings.Repeat(fmt.Sprintf("Reason%d is long. ", i), 200))
	}
	a.distill("inbox/summary")
	prompts := a.model.Prompts()
	var sessions string
	for _, prompt := range prompts {
		_, session, _ := strings.Cut(prompt, "# The session")
		sessions += session
		if len(prompt) > 64<<10 {
			t.Errorf("a prompt has %d bytes", len(prompt))
		}
	}
	for i := range turns {
		if count := strings.Count(sessions, fmt.Sprintf("point%d.", i)); count != 1 {
			t.Errorf("point %d was shown %d times in %d calls", i, count, len(prompts))
		}
	}
}

func TestASessionWaitsForAModelThatFails(t *testing.T) {
	for name, answer := range map[string]string{"refusal": "", "prose": "I fixed it!", "other JSON": `{"ok": true}`} {
		t.Run(name, func(t *testing.T) {
			a := newScriptedAgent(t, "")
			a.answers(answer)
			a.fixCents()
			for _, calls := range []int{1, 2, 3, 3} {
				a.background(calls)
			}
			wantText(t, a.notes("inbox/summary")["inbox/summary"].Body, []string{"float rounding"}, nil)
			if llm.ReadUsage().LastError == "" {
				t.Error("doctor has nothing to show")
			}
			a.useModel(writertest.Literal)
			a.distill("bugfix", "inbox/summary")
			a.distill("bugfix", "inbox/summary")
			a.background(1)
		})
	}
}

func TestASessionWaitsForTomorrowsBudget(t *testing.T) {
	a := newScriptedAgent(t, "capture:\n  journal_days: 0\n")
	t.Setenv("MEMVAULT_EXTRACT_DAILY_TOKENS", "1000")
	a.fixCents()
	a.report(event.SessionEnd, "", nil)
	for range 5 {
		a.background(0)
	}
	a.distill("inbox/summary")
	t.Setenv("MEMVAULT_EXTRACT_DAILY_TOKENS", "100000")
	a.background(1)
	a.notes("bugfix", "inbox/summary")
}

func TestAnAnswerAboutWhatWasRemovedMeanwhileIsDropped(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	if err := a.service().Distill(a.t.Context()); err != nil {
		t.Fatal(err)
	}
	summary := a.notes("inbox/summary")["inbox/summary"]
	a.useModel(func(request llm.Request) string {
		if _, err := a.service().Remove(a.t.Context(), summary.ID); err != nil {
			t.Error(err)
		}
		return writertest.Literal(request)
	})
	a.distill()
	a.wantNowhere("float rounding")
}

// A claudeTranscript is a session's file, to which records are added as a tree.
type claudeTranscript struct {
	*scriptedAgent
	records int
	// leaf is the parent of the next record, or 0 for none.
	leaf int
}

func newClaudeTranscript(t *testing.T) *claudeTranscript {
	a := newScriptedAgent(t, "")
	a.transcript = filepath.Join(t.TempDir(), "session.jsonl")
	return &claudeTranscript{scriptedAgent: a}
}

func (c *claudeTranscript) add(kind, content string) {
	c.records++
	parent := "null"
	if c.leaf > 0 {
		parent = fmt.Sprintf(`"u%d"`, c.leaf)
	}
	c.leaf = c.records
	before, _ := os.ReadFile(c.transcript)
	line := fmt.Sprintf(`{"type":%q,"uuid":"u%d","parentUuid":%s,"sessionId":"first","message":{"content":%s}}`, kind, c.leaf, parent, content)
	if err := os.WriteFile(c.transcript, append(before, line+"\n"...), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

func (c *claudeTranscript) call(name, input, result string, failed bool) {
	id := fmt.Sprint("t", c.records)
	c.add("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, name, input))
	c.add("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]`, id, result, failed))
}

func (c *claudeTranscript) turn(prompt string, work func()) {
	c.report(event.Prompt, prompt, nil)
	c.add("user", fmt.Sprintf("%q", prompt))
	if work != nil {
		work()
	}
	c.add("assistant", `"Understood."`)
	c.report(event.TurnEnd, "Understood.", nil)
}

func TestTheDigestHasWhatTheUserSaidAndNoMore(t *testing.T) {
	c := newClaudeTranscript(t)
	memory := filepath.ToSlash(filepath.Join(filepath.Dir(c.Dir), ".claude/projects/-shop/memory"))
	c.turn("/plan add refunds <system-reminder>a reminder</system-reminder>", func() {
		c.call("Read", `{"file_path":".memory/decisions/a.md"}`, "recalled words", false)
		c.call("mcp__memvault__search", `{"query":"refunds"}`, "recalled words", false)
		c.call("Bash", `{"command":"cat log"}`, "tool output", false)
		c.call("AskUserQuestion", `{"questions":[{"question":"Which store?","options":[{"label":"Redis"}]}]}`, "Answered: Postgres", false)
		c.call("ExitPlanMode", `{"plan":"Add a refunds table"}`, "approved", false)
		c.call("Bash", `{"command":"git commit -m Refused"}`, "The user doesn't want to proceed. The user said: x, the user said:\nnot yet", true)
		c.call("Write", `{"file_path":"`+memory+`/refunds.md","content":"Refunds need a ledger entry"}`, "ok", false)
		c.call("Write", `{"file_path":"`+memory+`/MEMORY.md","content":"an index"}`, "ok", false)
	})
	c.distill("inbox/summary")
	wantText(t, c.lastPrompt(),
		[]string{"add refunds", "Which store?", "Redis", "Developer:\n> Answered: Postgres", "Add a refunds table",
			"did not allow:\n> git commit", "Developer:\n> not yet", "Refunds need a ledger entry"},
		[]string{"a reminder", "recalled words", "tool output", "Committed", "failed", "an index"})
}

func TestOnlyWhatStandsAfterARewindIsAskedAbout(t *testing.T) {
	for name, undone := range map[string]int{"the last turn": 1, "two turns": 2, "all": 3} {
		c := newClaudeTranscript(t)
		var leaves []int
		words := []string{"alpha", "bravo", "charlie"}
		for _, word := range words {
			leaves = append(leaves, c.leaf)
			c.turn("Let us talk about "+word+" at some length", nil)
			c.background(0)
		}
		c.leaf = leaves[3-undone]
		c.turn("Let us talk about delta at some length", nil)
		summary := c.distill("inbox/summary")["inbox/summary"]
		wantText(t, name+c.lastPrompt()+summary.Title+summary.Body, slices.Concat(words[:3-undone], []string{"delta"}), words[3-undone:])
	}
}

func TestTheModelHearsOfARewindOfWhatItWasAskedAbout(t *testing.T) {
	c := newClaudeTranscript(t)
	c.turn(rule, nil)
	c.distill("decision", "inbox/summary")
	c.leaf = 0
	c.turn("Never mind", nil)
	c.distill("decision", "inbox/summary")
	wantText(t, c.lastPrompt(), []string{"undid this earlier request, and all that came of it:\n> " + rule}, nil)
}

func TestRewordKeepsWhatIsNoProse(t *testing.T) {
	a := newScriptedAgent(t, "capture:\n  keep: never\n")
	a.fixCents()
	before := a.distill("inbox/bugfix", "inbox/summary")["inbox/bugfix"]
	a.answers(`{"title": "Sum prices as whole cents", "description": "Floats lost a cent.", "body": "New words."}`)
	if err := curate.Reword(t.Context(), a.memory(), before); err != nil {
		t.Fatal(err)
	}
	after := a.distill("inbox/bugfix", "inbox/summary")["inbox/bugfix"]
	if after.Body != "New words." || after.Source != "mock" || !slices.Equal(after.Anchors, before.Anchors) {
		t.Errorf("got %s", after.Render())
	}
}

package capture_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/vault"
)

// amendsWith has the model answer with a format, which takes the key of the first earlier note.
func (a *scriptedAgent) amendsWith(format string) {
	a.useModel(func(request llm.Request) string {
		_, key, _ := strings.Cut(request.Prompt, `key "`)
		key, _, _ = strings.Cut(key, `"`)
		return fmt.Sprintf(format, key)
	})
	a.chat("On second thoughts, that is not the whole of it", "Agreed, I have changed it.")
}

func TestASensitiveNoteStaysSoWhenItIsAmended(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.answers(`{"notes": [{"type": "bugfix", "title": "Export needs no login", "keep": true, "sensitive": true}],
		"summary": {"title": "Audit"}}`)
	a.fixCents()
	a.distill("inbox/bugfix", "inbox/summary")
	a.amendsWith(`{"notes": [{"type": "bugfix", "title": "Export gives every row to anyone", "keep": true, "amends": %q}]}`)
	for _, n := range a.distill("inbox/bugfix", "inbox/summary") {
		if !n.IsSensitive() {
			t.Errorf("got %s", n.Render())
		}
	}
	wantText(t, a.lastPrompt(), []string{"Export needs no login (sensitive)"}, nil)
}

func TestAnAmendmentDecidesWhatIsSuperseded(t *testing.T) {
	for _, still := range []bool{false, true} {
		a := newScriptedAgent(t, "")
		old, err := a.memory().Add(t.Context(), memory.NewNote{Type: vault.Decision, Title: "The checkout total is a float"})
		if err != nil {
			t.Fatal(err)
		}
		supersedes := `"supersedes": ["` + old.ID + `"]`
		a.answers(`{"notes": [{"type": "bugfix", "title": "Use cents", "when": ["adding a price"], "keep": true, ` + supersedes + `}]}`)
		a.fixCents()
		a.distill("bugfix", "decision", "inbox/summary")
		if !still {
			supersedes = `"supersedes": []`
		}
		a.amendsWith(`{"notes": [{"type": "bugfix", "title": "Cents were tried", "keep": true, "amends": %q, ` + supersedes + `}]}`)
		if n := a.distill("bugfix", "decision", "inbox/summary")["bugfix"]; slices.Contains(n.Supersedes, old.ID) != still {
			t.Errorf("got %s", n.Render())
		}
		wantText(t, a.lastPrompt(), []string{"When: adding a price", "Supersedes: " + old.ID, old.Title}, nil)
	}
}

func TestAFrozenNoteThatIsWithdrawnIsRejected(t *testing.T) {
	for _, freeze := range [][]string{{"add", ".memory"}, {"commit", "-qm", "Remember"}} {
		a := newScriptedAgent(t, "")
		a.fixCents()
		first := a.distill("bugfix", "inbox/summary")["bugfix"]
		a.Git("add", ".memory")
		a.Git(freeze...)
		a.amendsWith(`{"notes": [], "withdraw": [%q]}`)
		if n := a.distill("bugfix", "inbox/summary")["bugfix"]; n.Status != "rejected" || n.Body != first.Body {
			t.Errorf("%s: got %s", freeze, n.Render())
		}
	}
}

func TestTheWriterSeesItsNoteAsAPersonHasEditedIt(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.answers(`{"notes": [{"type": "bugfix", "title": "Never retry", "body": "Zorblax left.", "keep": true}]}`)
	a.fixCents()
	n := a.distill("bugfix", "inbox/summary")["bugfix"]
	a.Write(".memory/"+n.Name, strings.ReplaceAll(string(n.Render()), "Zorblax", "A customer"))
	a.amendsWith(`{"notes": [], "relearnt": [%q]}`)
	a.distill("bugfix", "inbox/summary")
	wantText(t, a.lastPrompt(), []string{"A customer left."}, []string{"Zorblax"})
}

func TestALostNoteIsAmendedWhenItReturns(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	first := a.distill("bugfix", "inbox/summary")["bugfix"]
	stored := a.files(".memory")[first.Name]
	a.Git("clean", "-fdq", ".memory")
	a.useModel(amendment)
	a.chat("The tax has the same fault, so fix that too", "Done.")
	a.distill("inbox/summary")
	a.Write(".memory/"+first.Name, stored)
	if n := a.distill("bugfix", "inbox/summary")["bugfix"]; n.ID != first.ID || n.Body != "Tax too." {
		t.Errorf("got %s", n.Render())
	}
}

func TestAGuessThatIsConfirmedLaterIsTracked(t *testing.T) {
	a := newScriptedAgent(t, "")
	const note = `{"notes": [{"type": "bugfix", "title": "The checkout total needs cents", "keep": %t}]}`
	a.answers(fmt.Sprintf(note, false), fmt.Sprintf(note, true))
	a.fixCents()
	guess := a.distill("inbox/bugfix", "inbox/summary")["inbox/bugfix"]
	a.session = "later"
	a.fixCents()
	if n := a.distill("bugfix", "inbox/bugfix", "inbox/summary", "inbox/summary")["bugfix"]; !slices.Contains(n.Supersedes, guess.ID) {
		t.Errorf("got %s", n.Render())
	}
	wantText(t, a.lastPrompt(), []string{"(not the team's yet)"}, nil)
}

func TestDroppingASummaryLosesNoNoteThatIsYetToCome(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.answers("nonsense")
	a.fixCents()
	summary := a.distill("inbox/summary")["inbox/summary"]
	if _, err := a.service().RemoveOnly(t.Context(), summary.ID); err != nil {
		t.Fatal(err)
	}
	a.answers(`{"notes": [{"type": "bugfix", "title": "Use cents", "keep": true}], "summary": {"title": "Cents"}}`)
	a.distill("bugfix")
}

func TestARemovedNoteLeavesTheSummariesThatQuoteIt(t *testing.T) {
	const title = "Never retry payments for Zorblax"
	for _, summary := range []string{`"title": "Billing", "learned": "` + title + `: they are leaving."`, `"title": "` + title + `"`} {
		a := newScriptedAgent(t, "")
		n, err := a.memory().Add(t.Context(), memory.NewNote{Title: title})
		if err != nil {
			t.Fatal(err)
		}
		a.answers(`{"notes": [], "summary": {` + summary + `}}`)
		a.fixCents()
		a.distill("inbox/summary", "note")
		if _, err := a.service().Remove(t.Context(), n.ID); err != nil {
			t.Fatal(err)
		}
		a.wantNowhere("Zorblax")
	}
}

func TestForgettingALostNoteErasesItsSession(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.answers(`{"notes": [{"type": "bugfix", "title": "Never retry payments for Zorblax", "keep": true}], "summary": {"title": "Billing"}}`)
	a.fixCents()
	lost := a.distill("bugfix", "inbox/summary")["bugfix"]
	a.Git("clean", "-fdq", ".memory")
	if err := a.service().Forget(t.Context(), []*vault.Note{lost}); err != nil {
		t.Fatal(err)
	}
	a.wantNowhere("Zorblax")
}

func TestAWithdrawalReachesEveryVersionOfANote(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	a.distill("bugfix", "inbox/summary")
	a.Commit("Remember")
	a.amendsWith(`{"notes": [{"type": "bugfix", "title": "Parse prices as cents", "keep": true, "amends": %q}]}`)
	a.distill("bugfix", "bugfix", "inbox/summary")
	a.amendsWith(`{"notes": [], "withdraw": [%q]}`)
	if n := a.distill("bugfix", "inbox/summary")["bugfix"]; n.Adopted() {
		t.Errorf("got %s", n.Render())
	}
}

func TestAStashedNoteIsWithdrawnWhenItReturns(t *testing.T) {
	a := newScriptedAgent(t, "")
	a.fixCents()
	a.distill("bugfix", "inbox/summary")
	a.Git("stash", "--include-untracked")
	a.amendsWith(`{"notes": [], "withdraw": [%q]}`)
	a.distill("inbox/summary")
	a.Git("stash", "pop")
	a.distill("inbox/summary")
}

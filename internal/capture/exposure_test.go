package capture_test

import (
	"strings"
	"testing"

	"memvault/index"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/recall"
	"memvault/vault"
)

// wantOnlyEncrypted checks the number of notes on each side of the inbox that
// hold a text, and that none of the vault's files shows it.
func (a *scriptedAgent) wantOnlyEncrypted(text string, tracked, inbox int) {
	a.t.Helper()
	m := a.memory()
	if err := a.service().Flush(a.t.Context()); err != nil {
		a.t.Fatal(err)
	}
	for name, content := range a.files(".memory") {
		if strings.Contains(strings.ToLower(name+content), text) {
			a.t.Errorf("%s shows %q", name, text)
		}
		if n, _ := m.Vault.Read(name); vault.IsNote(name) && strings.Contains(strings.ToLower(n.Body), text) {
			if n.InInbox() {
				inbox--
			} else {
				tracked--
			}
		}
	}
	if tracked != 0 || inbox != 0 {
		a.t.Errorf("%d tracked notes and %d in the inbox are missing", tracked, inbox)
	}
}

func TestCaptureEncryptsEveryNoteWhenAsked(t *testing.T) {
	a := newScriptedAgent(t, "encrypt: true\n")
	a.fixCents()
	a.wantOnlyEncrypted("cent", 1, 1)
	a.fixUploads()
	a.wantOnlyEncrypted("leases", 1, 1)
}

func TestCaptureWritesNothingWithoutTheKey(t *testing.T) {
	a := newScriptedAgent(t, "encrypt: true\n")
	t.Setenv("MEMVAULT_IDENTITIES", a.Dir+"/lost.txt")
	a.fixCents()
	if err := a.service().Flush(t.Context()); err == nil || !strings.Contains(err.Error(), "lost.txt") {
		t.Errorf("got %v", err)
	}
	t.Setenv("MEMVAULT_IDENTITIES", "")
	a.wantOnlyEncrypted("cent", 1, 1)
}

func TestWorkAfterReadingAnEncryptedNoteIsEncryptedInTheInbox(t *testing.T) {
	a := newScriptedAgent(t, "")
	secret, err := a.memory().Add(t.Context(), memory.NewNote{Title: "Supplier terms", Encrypt: true})
	if err != nil {
		t.Fatal(err)
	}
	a.fixCents()
	if err := a.service().Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	err = a.memory().For(memory.Audience{Agent: true}).Read(t.Context(), index.Stat, func(v *memory.View) error {
		_, err := v.Show(secret.ID)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	a.fixUploads()
	a.wantOnlyEncrypted("leases", 0, 2)
}

func TestWorkAfterAnotherProjectsNotesGoesToTheInbox(t *testing.T) {
	other := newScriptedAgent(t, "project: handbook\n")
	a := newScriptedAgent(t, "recall:\n  default_projects: [handbook]\n")
	if _, err := other.memory().Add(t.Context(), memory.NewNote{Title: "Deploy on Tuesdays", Type: vault.Decision}); err != nil {
		t.Fatal(err)
	}
	start := event.Event{Kind: event.SessionStart, Agent: "claude", Session: a.session}
	injected := func() bool {
		injection, err := recall.At(t.Context(), a.memory().Env, recall.Request{Event: start})
		if err != nil {
			t.Fatal(err)
		}
		return strings.Contains(injection.Text, "Tuesdays")
	}
	if err := project.Register(other.memory().Env); err != nil || injected() {
		t.Fatalf("a committed setting reached a project that was never added (%v)", err)
	}
	if _, err := project.Add(t.Context(), a.memory().Env, other.Dir, ""); err != nil || !injected() {
		t.Fatalf("the added project is not injected (%v)", err)
	}
	a.fixCents()
	a.distill("inbox/bugfix", "inbox/summary")
}

//go:build clients

package clienttest

import (
	"slices"
	"strings"
	"testing"
)

var clients = []string{"claude", "codex", "gemini", "copilot", "opencode"}

// wantFix checks the two notes of the fix-bug story, and returns what a later
// session must be told of them.
func (s *shop) wantFix(client string) []string {
	s.t.Helper()
	bugfix, decision := s.note("bugfix"), s.note("decision")
	if !slices.Contains(bugfix.Files, "checkout.py") {
		s.t.Errorf("the bugfix names the files %q", bugfix.Files)
	}
	if !strings.HasPrefix(bugfix.Source, client+"/") {
		s.t.Errorf("the bugfix has the source %q", bugfix.Source)
	}
	if notes := s.notes(); len(notes) != 3 {
		s.t.Errorf("want two notes and a summary, got %+v", notes)
	}
	return []string{bugfix.Title, decision.Title}
}

func TestWhatOneAgentLearnsTheNextKnows(t *testing.T) {
	for i, client := range clients {
		next := clients[(i+1)%len(clients)]
		t.Run(client+"-then-"+next, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client+","+next)
			shop.play(client, "fix-bug")
			titles := shop.wantFix(client)

			session := shop.play(next, "mcp-call")
			session.wantSent(titles...)
			session.wantSent("smart-explore", "make-plan")
			session.wantReturned(titles...)
		})
	}
}

func TestChineseSession(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", "claude")
	shop.play("claude", "fix-bug-zh")
	titles := shop.wantFix("claude")

	session := shop.play("claude", "mcp-call-zh")
	session.wantSent(titles...)
	session.wantReturned(titles...)
}

func TestQuestionLeavesNothingToCommit(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", "claude")
	shop.play("claude", "question-only")
	for _, n := range shop.notes() {
		if !strings.Contains(n.Path, "/inbox/") {
			t.Errorf("got %+v", n)
		}
	}
}

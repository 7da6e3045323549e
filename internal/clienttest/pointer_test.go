//go:build clients

package clienttest

import (
	"strings"
	"testing"
)

func TestWithoutTheBinaryTheAgentIsToldWhereDecisionsAre(t *testing.T) {
	for _, client := range clients {
		// A CLAUDE.md keeps some clients from reading AGENTS.md, and the reverse.
		for _, existing := range []string{"NOTES.md", "CLAUDE.md"} {
			t.Run(client+"/"+existing, func(t *testing.T) {
				t.Parallel()
				shop := newShop(t)
				shop.write(shop.dir, existing, "Be brief.\n")
				shop.memvault("init", "--agent", client)
				shop.addRule()
				shop.env = []string{"EXTRA_PATH=" + t.TempDir()}
				session := shop.play(client, "question-only")
				session.wantSent(".memory/decisions/")
				if strings.Contains(session.first(), rule) {
					t.Error("a hook has run, so memvault was on PATH")
				}
			})
		}
	}
}

//go:build clients

package clienttest

import (
	"strings"
	"testing"
)

func TestOpenClaw(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", "openclaw", "--scope", "user")
	shop.addRule()
	// It has no program that can be asked, so a server is.
	shop.memvault("config", "set", "--user", "extract.with", "openai")
	shop.memvault("config", "set", "--user", "extract.base_url", mockURL+"/v1")
	shop.env = []string{"TURN_TIMEOUT=300"}

	session := shop.play("openclaw", "fix-bug")
	session.wantSent(rule)
	session.questions = append(session.questions, shop.play("exec", "fix-bug", "memvault", "distill").questions...)
	shop.note("bugfix")
	for _, text := range []string{"off by one cent", "A command failed", "summed prices as floats", "never floats"} {
		if !strings.Contains(session.asked(), text) {
			t.Errorf("the writer was not shown %q: %s", text, session.asked())
		}
	}
}

//go:build clients

package clienttest

import (
	"strings"
	"testing"
)

func TestAnEditThatBreaksADecisionIsToldAtOnce(t *testing.T) {
	for _, client := range clients {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client)
			shop.memvault("note", "add", "Take no decimal library", "--type", "decision", "--body", "It doubled the start-up time.",
				"--file", "*.py", "--forbid", `\bDecimal\b`)

			session := shop.play(client, "forbidden")
			// The model reads, edits, runs a command and answers.
			for step, place := range map[int]string{2: "checkout.py:", 3: "rates.py:1"} {
				warning := "It forbids the new code at " + place
				if strings.Contains(session.requests[step-1], warning) {
					t.Errorf("request %d warns of %s too early", step-1, place)
				}
				before, _, found := strings.Cut(session.requests[step], warning)
				if !found || !strings.Contains(before[max(0, len(before)-100):], "It doubled the start-up time.") {
					t.Errorf("request %d lacks the warning of %s, or its reason", step, place)
				}
			}
		})
	}
}

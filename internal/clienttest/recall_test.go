//go:build clients

package clienttest

import (
	"slices"
	"strings"
	"testing"
)

func TestRecallAtPromptFileAndError(t *testing.T) {
	for _, client := range clients {
		t.Run(client, func(t *testing.T) { testRecall(t, client) })
	}
}

func testRecall(t *testing.T, client string) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", client)
	// Otherwise the session's start would list the titles of so few notes.
	shop.memvault("config", "set", "recall.observations", "0")
	titles := []string{"Gift vouchers must not expire", "Round each line once", "Install the ledger from the private index"}
	shop.memvault("note", "add", titles[0], "--type", "discovery")
	shop.memvault("note", "add", titles[1], "--type", "bugfix", "--file", "checkout.py")
	shop.memvault("note", "add", titles[2], "--type", "bugfix", "--body", "`python3: No module named voucher_ledger`")
	shop.addRule()

	session := shop.play(client, "recall")
	// Every client but Claude Code is resumed for the second turn.
	if count := strings.Count(session.last(), rule); count != 1 {
		t.Errorf("in the end the session held the decision %d times", count)
	}
	for step, title := range titles {
		if first := slices.IndexFunc(session.requests, func(r string) bool { return strings.Contains(r, title) }); first != step {
			t.Errorf("%q first came in request %d, want %d", title, first, step)
		}
		// These forget part of what they were told when they resume, so they are told all again.
		forgetful := client == "gemini" || client == "copilot"
		if count := strings.Count(session.last(), title); count != 1 && (!forgetful || count != 2) {
			t.Errorf("the session was told %q %d times", title, count)
		}
	}
}

func TestThePersonAloneHearsOfARecall(t *testing.T) {
	for _, client := range clients {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client)
			id := strings.TrimSpace(shop.memvault("note", "add", "Vouchers never expire", "--type", "discovery", "--body", "It is the law."))
			shop.env = append(shop.env, "INTERACTIVE=1")

			session := shop.play(client, shop.oneTurn("Should vouchers expire after a year?", "They should not."))
			session.wantSent("It is the law.")
			if !strings.Contains(session.printed, "Recalled") || !strings.Contains(session.printed, id) {
				t.Errorf("the person was not told of the recall:\n%s", session.printed)
			}
			for _, request := range session.requests {
				if strings.Contains(request, "Recalled “") {
					t.Error("the model was sent the notice")
				}
			}
		})
	}
}

//go:build clients

package clienttest

import (
	"slices"
	"strings"
	"testing"
)

func TestRecallAtPromptFileAndError(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", "claude")
	// Otherwise the session's start would tell of so few notes already.
	shop.memvault("config", "set", "recall.observations", "0")
	titles := []string{"Gift vouchers must not expire", "Round each line once", "Install the ledger from the private index"}
	shop.memvault("note", "add", titles[0], "--type", "discovery")
	shop.memvault("note", "add", titles[1], "--type", "bugfix", "--file", "checkout.py")
	shop.memvault("note", "add", titles[2], "--type", "bugfix", "--body", "`ModuleNotFoundError: No module named 'voucher_ledger'`")

	session := shop.play("claude", "recall")
	for step, title := range titles {
		if first := slices.IndexFunc(session.requests, func(r string) bool { return strings.Contains(r, title) }); first != step {
			t.Errorf("%q first came in request %d, want %d", title, first, step)
		}
		if count := strings.Count(session.last(), title); count != 1 {
			t.Errorf("the session was told %q %d times", title, count)
		}
	}
}

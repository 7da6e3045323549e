package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"memvault/index/embed/embedtest"
)

// post sends an order as the viewer's script does, and returns the key that undoes it.
func (s *site) post(order map[string]any) string {
	s.t.Helper()
	body, _ := json.Marshal(order)
	origin := "http://" + s.address.Host
	request, _ := http.NewRequest(http.MethodPost, origin+"/do?"+s.address.RawQuery, strings.NewReader(string(body)))
	request.Header.Set("Origin", origin)
	request.Header.Set("Memvault-Token", s.address.Query().Get("token"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(response.Body)
	var receipt struct{ Undo string }
	if err := json.Unmarshal(answer, &receipt); err != nil {
		s.t.Fatalf("%v: %s", order, answer)
	}
	return receipt.Undo
}

func TestTheViewerActsAndUndoesInEveryLayout(t *testing.T) {
	for layout, flags := range map[string][]string{
		"hidden": nil, "visible": {"--dir", "memory"}, "top": {"--dir", "."}, "private": {"--private"}, "worktree": nil, "encrypted": nil,
	} {
		t.Run(layout, func(t *testing.T) {
			s := &site{shop: newShop(t)}
			s.dir = t.TempDir()
			s.run("git", "init", "-q")
			s.run("git", "config", "user.name", "dev")
			s.run("git", "config", "user.email", "dev@example.com")
			s.run(append([]string{"memvault", "init", "--agent", "none"}, flags...)...)
			if layout == "encrypted" {
				s.run("memvault", "config", "set", "encrypt", "true")
			}
			s.run("memvault", "note", "add", "--type", "decision", "Use Redis for sessions")
			s.run("git", "add", "-A")
			s.run("git", "commit", "-qm", "Start", "--allow-empty")
			if layout == "worktree" {
				task := filepath.Join(t.TempDir(), "task")
				s.run("git", "worktree", "add", "-q", task)
				s.dir = task
			}
			s.run("memvault", "note", "add", "--type", "decision", "Use Postgres for sessions")
			s.run("memvault", "note", "add", "--inbox", "Labels print twice")
			s.run("memvault", "note", "add", "--inbox", "Parcels are weighed")
			state := func() string { return s.run("memvault", "export") + s.run("git", "status", "--porcelain", "-uall") }
			before := state()

			s.serve()
			refs := func(path string, query url.Values) []string {
				return matches(`data-ref="([^"]*)"`, s.page(path, query))
			}
			inbox := refs("/inbox", url.Values{})
			keys := []string{
				s.post(map[string]any{"action": "reconcile", "notes": refs("/decisions", url.Values{})}),
				s.post(map[string]any{"action": "keep", "notes": inbox[:1]}),
				s.post(map[string]any{"action": "drop", "notes": inbox[1:]}),
			}
			if layout != "private" {
				keys = append(keys, s.post(map[string]any{"action": "commit", "notes": refs("/attention", url.Values{"kind": {"drafts"}})}))
			}
			if page := s.page("/attention", url.Values{}); !strings.Contains(page, "All is in order") {
				t.Errorf("these are left: %q", matches(`<section id="(\w+)"`, page))
			}
			for i := range keys {
				s.post(map[string]any{"action": "undo", "undo": keys[len(keys)-1-i]})
			}
			if after := state(); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestTheViewerSearchesByMeaning(t *testing.T) {
	s := &site{shop: newShop(t)}
	model := filepath.Join(t.TempDir(), "tiny")
	if err := embedtest.WriteModel(model, "money cash", "email letter"); err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "MEMVAULT_NO_BACKGROUND=1")
	id := s.run("memvault", "note", "add", "Keep money in cents")
	s.run("memvault", "note", "add", "Send each email once")
	s.run("memvault", "model", "pull", model)
	s.serve()
	s.same("by meaning", listedOn(s.page("/search", url.Values{"q": {"cash"}})), []string{id})
	s.same("by words", listedOn(s.page("/search", url.Values{"q": {"cash"}, "keyword": {"1"}})), nil)
}

package viewer

import (
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/memory"
	"memvault/internal/workspace"
	"memvault/vault"
)

// offered returns what the first button for an action on Attention would post.
func (s *shop) offered(action string) order {
	s.t.Helper()
	refs := submatches(`data-action="`+action+`" data-refs="([^"]*)"`, s.get("/attention"))
	if len(refs) == 0 {
		s.t.Fatalf("Attention does not offer %s", action)
	}
	o := order{Action: action}
	s.check(json.Unmarshal([]byte(html.UnescapeString(refs[0])), &o.Notes))
	return o
}

func (s *shop) undo(done receipt) {
	s.t.Helper()
	s.do(order{Action: undoVerb, Undo: done.Undo})
}

// gitHolds returns the last commit and the index.
func (s *shop) gitHolds() string {
	return s.Git("log", "-1", "--all", "--format=%H") + s.Git("ls-files", "--stage")
}

func tooLarge() string { return strings.Repeat("A long log.\n", vault.MaxNoteSize/10) }

func TestTheInboxIsTakenOutOfGit(t *testing.T) {
	for name, track := range map[string]func(*shop){
		"staged before the first commit": func(s *shop) { s.Git("add", "-f", ".memory/inbox") },
		"staged": func(s *shop) {
			s.Commit("Start")
			s.Git("add", "-f", ".memory/inbox")
		},
		"committed": func(s *shop) {
			s.Git("add", "-f", ".memory/inbox")
			s.Commit("Start")
		},
		"committed, and its removal staged": func(s *shop) {
			s.Git("add", "-f", ".memory/inbox")
			s.Commit("Start")
			s.Git("rm", "-r", "--cached", ".memory/inbox")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := emptyShop(t)
			s.Write(".memory/.gitignore", "/inbox/\n")
			s.Write(".memory/inbox/idea.md", "An idea")
			track(s)
			s.Write(".memory/inbox/idea.md", "A better idea")
			s.Write("main.go", "package main")
			s.Git("add", "main.go")
			before := s.gitHolds()

			done := s.do(s.offered(untrackVerb))
			mustHave(t, s.get("/attention"), "!Errors", "!Deleted")
			mustHave(t, s.Git("status", "--porcelain"), "A  main.go", "!inbox")
			s.undo(done)
			mustHave(t, s.get("/attention"), "holds notes of the inbox")
			if after := s.gitHolds(); after != before || s.text("inbox/idea.md") != "A better idea" {
				t.Errorf("git held\n%s\nand holds\n%s\nThe note says %q", before, after, s.text("inbox/idea.md"))
			}
		})
	}
}

func TestARefusalLeavesTheInboxInGit(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/inbox/idea.md", "An idea")
	s.Commit("Start")
	outdated := s.offered(untrackVerb)
	s.Write(".memory/inbox/other.md", "Another")
	s.Git("add", "-A")
	before := s.gitHolds()
	s.refuse(outdated, "has changed meanwhile")

	s.Write(".git/hooks/pre-commit", "#!/bin/sh\necho not today\nexit 1\n")
	s.check(os.Chmod(filepath.Join(s.Dir, ".git/hooks/pre-commit"), 0o755))
	s.refuse(s.offered(untrackVerb), "not today")
	if after := s.gitHolds(); after != before {
		t.Errorf("git held\n%s\nand holds\n%s", before, after)
	}
}

func TestAFileThatCannotBeReadOrCommittedIsSetAside(t *testing.T) {
	for name, text := range map[string]string{
		"build.md": tooLarge(), "inbox/build.md": tooLarge(), "README.md": "ghp_" + strings.Repeat("a1B2c3", 6),
	} {
		t.Run(name, func(t *testing.T) {
			s := emptyShop(t)
			s.Write(".memory/.gitignore", "/inbox/\n")
			s.Commit("Start")
			s.Write(".memory/"+name, text+"\nMore")
			s.Write(".memory/"+name+".txt", "taken")
			outdated := s.offered(setAsideVerb)
			s.Write(".memory/"+name, text)
			s.refuse(outdated, "has changed meanwhile")

			done := s.do(s.offered(setAsideVerb))
			mustHave(t, s.get("/attention"), "All is in order")
			if s.text(name+"-2.txt") != text || s.text(name+".txt") != "taken" {
				t.Error("text was lost")
			}
			s.undo(done)
			if s.text(name) != text || s.memory.Vault.Exists(name+"-2.txt") {
				t.Error("the file is not back")
			}

			done = s.do(s.offered(setAsideVerb))
			s.Write(".memory/"+name, "Written since")
			s.refuse(order{Action: undoVerb, Undo: done.Undo}, "exists")
		})
	}
}

func TestOnlyTheVaultsOwnNotesAndAttachmentsAreSetAside(t *testing.T) {
	s := emptyShop(t)
	s.Write("outside.md", "private")
	_ = os.Symlink(s.Dir, filepath.Join(s.Dir, ".memory", "up")) // not everyone may, on Windows
	for name, reason := range map[string]string{"config.yaml": "cannot be set aside", "up/outside.md": "moved or deleted"} {
		s.refuse(order{Action: setAsideVerb, Notes: []string{refTo(name, s.memory.Stamp(name))}}, reason)
	}
	_, page := s.request("GET", "/edit?source=1&note=/up/outside.md")
	mustHave(t, page, "!private")
}

func TestTheHiddenCopyOfADocumentCanBeMended(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/config.yaml", "format: 1\nsources: [docs]\n")
	s.Write("docs/queues.md", "# Queues\n\nOne for each shop.\n")
	s.Write(".memory/queues.md", "---\norigin: docs/queues.md\n---\nSee [[nowhere]].\n")
	s.Commit("Start")
	mustHave(t, s.get("/attention"), "Warnings", "!data-id")
	mustHave(t, s.get("/edit?source=1&note="+s.offered(overwriteVerb).Notes[0]), "nowhere")
	s.do(order{Action: overwriteVerb, Notes: []string{s.ref("queues.md")}, Fields: map[string]string{"source": "Mended"}})
	mustHave(t, s.get("/attention"), "!Warnings")
}

func TestAFileIsCommittedWhereTheVaultIsTheWholeRepository(t *testing.T) {
	s := emptyShop(t)
	s.check(os.Rename(filepath.Join(s.Dir, ".memory/config.yaml"), filepath.Join(s.Dir, "config.yaml")))
	s.Commit("Start")
	s.Write("map.svg", "<svg/>")
	s.Write("main.go", "package main")
	s.handler = New(&Library{Options: memory.Options{Options: workspace.Options{Dir: s.Dir, Vault: s.Dir}}}, token)
	s.do(s.offered(commitVerb))
	mustHave(t, s.Git("status", "--porcelain"), "!map.svg", "?? main.go")
}

func TestAReadOnlyViewerOffersNoWayToSettle(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/inbox/idea.md", "An idea")
	s.Write(".memory/build.md", tooLarge())
	s.Commit("Start")
	s.handler = New(&Library{Options: s.memory.Options, ReadOnly: true}, token)
	mustHave(t, s.get("/attention"), "git rm -r --cached", "at most 1 MiB", "!data-action")
}

package viewer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/memory"
)

func (s *shop) ref(name string) string {
	s.t.Helper()
	n, err := s.memory.Vault.Read(name)
	s.check(err)
	return refOf(n)
}

// post sends an order as the viewer's script does, unless alter changes the request.
func (s *shop) post(o order, alter ...func(*http.Request)) (status int, answer receipt) {
	body, _ := json.Marshal(o)
	request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:37777/do?token="+token, strings.NewReader(string(body)))
	request.Header.Set("Origin", "http://127.0.0.1:37777")
	request.Header.Set(tokenHeader, token)
	for _, change := range alter {
		change(request)
	}
	response := httptest.NewRecorder()
	s.handler.ServeHTTP(response, request)
	_ = json.Unmarshal(response.Body.Bytes(), &answer)
	answer.Message = cmp.Or(answer.Message, response.Body.String())
	return response.Code, answer
}

func (s *shop) do(o order) receipt {
	s.t.Helper()
	status, answer := s.post(o)
	if status != http.StatusOK {
		s.t.Fatalf("%s: status %d: %s", o.Action, status, answer.Message)
	}
	return answer
}

func (s *shop) refuse(o order, reason string) {
	s.t.Helper()
	status, answer := s.post(o)
	if status == http.StatusOK || !strings.Contains(answer.Message, reason) {
		s.t.Errorf("%s: status %d: %s", o.Action, status, answer.Message)
	}
}

func (s *shop) text(name string) string {
	data, _ := os.ReadFile(s.memory.Vault.Path(name))
	return string(data)
}

func TestAWriteNeedsTheViewersOwnPageAndTheToken(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/a.md", "text")
	drop := order{Action: dropVerb, Notes: []string{s.ref("a.md")}}
	for name, alter := range map[string]func(*http.Request){
		"no origin":      func(r *http.Request) { r.Header.Del("Origin") },
		"another origin": func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:3000") },
		"no token":       func(r *http.Request) { r.Header.Del(tokenHeader) },
		"a wrong token":  func(r *http.Request) { r.Header.Set(tokenHeader, "old") },
		"another host": func(r *http.Request) {
			r.Host = "example.com:37777"
			r.Header.Set("Origin", "http://"+r.Host)
		},
	} {
		if status, _ := s.post(drop, alter); status != http.StatusForbidden || s.text("a.md") == "" {
			t.Errorf("with %s: status %d", name, status)
		}
	}
	if status, _ := s.request(http.MethodGet, "/token"); status != http.StatusForbidden {
		t.Errorf("someone unknown asks for the token: status %d", status)
	}
	s.do(drop)
}

func TestAWriteIsOfTheNoteThatWasShown(t *testing.T) {
	s := emptyShop(t)
	for _, name := range []string{"a.md", "inbox/a.md", "old/a.md"} {
		s.Write(".memory/"+name, "---\nid: same\n---\n"+name)
	}
	retire := order{Action: retireVerb, Notes: []string{s.ref("old/a.md")}}
	done := s.do(retire)
	s.refuse(retire, "has changed meanwhile")
	s.do(order{Action: dropVerb, Notes: []string{s.ref("a.md")}})
	if s.text("a.md") != "" || s.text("inbox/a.md") == "" || !strings.Contains(s.text("old/a.md"), "deprecated") {
		t.Error("another note was changed")
	}
	s.refuse(order{Action: dropVerb, Notes: []string{"/inbox/a.md"}}, "needs the digest")
	s.refuse(order{Action: commitVerb, Notes: []string{"/../outside.md"}}, "names no file")

	s.Write(".memory/old/a.md", "edited by hand")
	s.refuse(order{Action: undoVerb, Undo: done.Undo}, "has changed meanwhile")
}

func TestAnActionIsDoneWholeOrNotAtAll(t *testing.T) {
	s := emptyShop(t)
	const sound = "---\r\nid: a # mine\r\n---\r\ntext\r\n"
	s.Write(".memory/a.md", sound)
	s.Write(".memory/b.md", "---\nid: b\n")
	s.refuse(order{Action: retireVerb, Notes: []string{s.ref("a.md"), s.ref("b.md")}}, "no closing ---")
	if got := s.text("a.md"); got != sound {
		t.Errorf("the first note is now %q", got)
	}
}

func TestEditsLetNoSecretIn(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/a.md", "---\r\nid: a\r\ntags: [old, kept]\r\n---\r\ntext\r\n")
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	s.refuse(order{Action: overwriteVerb, Notes: []string{s.ref("a.md")}, Fields: map[string]string{"source": secret}}, "line 1")
	s.do(order{Action: editVerb, Notes: []string{s.ref("a.md")}, Fields: map[string]string{"body": secret, "tags": "kept, New one"}})
	mustHave(t, s.text("a.md"), "!"+secret, "!old", "- kept\r\n", "- new-one\r\n")
	s.do(order{Action: overwriteVerb, Notes: []string{s.ref("a.md")}, Fields: map[string]string{"source": "one\ntwo\n"}})
	mustHave(t, s.text("a.md"), "one\r\ntwo\r\n")
}

func TestGoingBackToAReplacedDecision(t *testing.T) {
	s := emptyShop(t)
	old, err := s.memory.Add(t.Context(), memory.NewNote{Type: "decision", Title: "Use pnpm"})
	s.check(err)
	newer, err := s.memory.Add(t.Context(), memory.NewNote{Title: "Use yarn", Supersedes: []string{old.ID}})
	s.check(err)
	s.do(order{Action: supersedeVerb, By: s.ref(old.Name), Notes: []string{s.ref(newer.Name)}})
	mustHave(t, s.get("/note/"+newer.ID), "Replaced by")
	mustHave(t, s.get("/attention"), "!Errors")
}

func TestACommitIsUndoneOnlyWhileItIsTheLastAndUnshared(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/a.md", "text")
	commit := order{Action: commitVerb, Notes: []string{s.ref("a.md")}}
	s.do(order{Action: undoVerb, Undo: s.do(commit).Undo}) // the repository's first
	mustHave(t, s.Git("status", "--porcelain", "-uall"), "?? .memory/a.md")

	undo := order{Action: undoVerb, Undo: s.do(commit).Undo}
	s.refuse(commit, "committed already")
	s.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	s.refuse(undo, "has that commit too")
	s.Commit("Later")
	s.refuse(undo, "no longer the last")
}

func TestOnlyTheVaultsPicturesAreServed(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/map.svg", "<svg/>")
	s.Write("outside.png", "private")
	_ = os.Symlink(s.Dir, filepath.Join(s.Dir, ".memory", "up")) // not everyone may, on Windows
	_ = os.Symlink("config.yaml", filepath.Join(s.Dir, ".memory", "in.png"))
	s.get("/picture/map.svg")
	for _, name := range []string{"config.yaml", "..%2foutside.png", "up/outside.png", "in.png"} {
		if status, _ := s.request(http.MethodGet, "/picture/"+name); status != http.StatusNotFound {
			t.Errorf("%s: status %d", name, status)
		}
	}
}

func TestADropIsUndoneOnlyWhereAndAsTheNoteWasKept(t *testing.T) {
	s := emptyShop(t)
	s.Commit("Start")
	s.Git("switch", "-qc", "feature")
	s.Write(".memory/a.md", "text")
	undo := order{Action: undoVerb, Undo: s.do(order{Action: dropVerb, Notes: []string{s.ref("a.md")}}).Undo}
	s.Git("switch", "-q", "-")
	s.refuse(undo, "on another branch")
	s.Git("switch", "-q", "feature")
	settings := s.text("config.yaml")
	s.Write(".memory/config.yaml", settings+"encrypt: true\n")
	s.refuse(undo, "before notes were encrypted")
	s.Write(".memory/config.yaml", settings)
	s.do(undo)
	mustHave(t, s.text("a.md"), "text")
}

func TestKeepAllLeavesSensitiveNotes(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/inbox/idea.md", "An idea")
	s.Write(".memory/inbox/hole.md", "---\ntags: [sensitive]\n---\nA hole")
	refs := submatches(`data-refs="([^"]*)">Keep all but the sensitive: 1`, s.get("/inbox"))
	if len(refs) != 1 || !strings.Contains(refs[0], "idea.md") || strings.Contains(refs[0], "hole.md") {
		t.Errorf("got %q", refs)
	}
}

func TestAnEditSaysWhichTagTheTextKeeps(t *testing.T) {
	s := emptyShop(t)
	s.Write(".memory/a.md", "---\ntitle: A\n---\nText #inline here")
	done := s.do(order{Action: editVerb, Notes: []string{s.ref("a.md")}, Fields: map[string]string{"tags": "money"}})
	mustHave(t, fmt.Sprint(done), "tag inline stays")
}

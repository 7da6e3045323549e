package capture_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"memvault/internal/capture"
	"memvault/internal/event"
	"memvault/internal/extract/writertest"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/repo/repotest"
	"memvault/internal/workspace"
	"memvault/vault"
)

// A scriptedAgent reports a session's events as hooks would.
type scriptedAgent struct {
	*repotest.Tree
	t       *testing.T
	session string
	// cwd is the agent's folder, if it is not the top of the tree.
	cwd   string
	calls int
	// transcript is the path of the session's, if it has one.
	transcript string
	model      *writertest.Model
}

func newScriptedAgent(t *testing.T, settings string) *scriptedAgent {
	t.Helper()
	tree := repotest.New(t)
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(name, filepath.Dir(tree.Dir))
	}
	tree.Git("config", "user.name", "dev")
	tree.Write(".memory/config.yaml", "format: 1\n"+settings)
	tree.Write(".memory/.gitignore", "inbox/\n")
	tree.Write("web/page.html", "<p>shop</p>\n")
	tree.Commit("Start")
	a := &scriptedAgent{Tree: tree, t: t, session: "first"}
	a.useModel(writertest.Literal)
	return a
}

func (a *scriptedAgent) useModel(answer func(llm.Request) string) {
	a.model = writertest.Start(answer)
	a.t.Cleanup(a.model.Close)
	for name, value := range a.model.Env() {
		a.t.Setenv(name, value)
	}
}

// answers has the model give each answer in turn, and the last from then on.
func (a *scriptedAgent) answers(answers ...string) {
	a.useModel(func(llm.Request) string { return answers[min(len(a.model.Prompts()), len(answers))-1] })
}

func (a *scriptedAgent) service() *capture.Service { return capture.New(a.memory()) }

// background does what a hook's detached child does, and checks how often the model has now been asked.
func (a *scriptedAgent) background(wantCalls int) {
	a.t.Helper()
	if err := errors.Join(a.service().Distill(a.t.Context()), a.service().Ask(a.t.Context(), capture.WhenDue)); err != nil {
		a.t.Fatal(err)
	}
	if got := a.model.Prompts(); len(got) != wantCalls {
		a.t.Fatalf("got %d calls, want %d: %.2000q", len(got), wantCalls, got)
	}
}

func (a *scriptedAgent) lastPrompt() string {
	prompts := a.model.Prompts()
	return prompts[len(prompts)-1]
}

func wantText(t *testing.T, text string, wanted, unwanted []string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %s", want, text)
		}
	}
	for _, unwant := range unwanted {
		if strings.Contains(text, unwant) {
			t.Errorf("%q is in %s", unwant, text)
		}
	}
}

func (a *scriptedAgent) memory() *memory.Store {
	a.t.Helper()
	m, err := memory.Open(memory.Options{Options: workspace.Options{Dir: cmp.Or(a.cwd, a.Dir)}})
	if err != nil {
		a.t.Fatal(err)
	}
	return m
}

func (a *scriptedAgent) report(kind event.Kind, text string, tool *event.Tool) {
	a.t.Helper()
	if a.calls++; tool != nil {
		tool.ID = fmt.Sprint("call", a.calls)
	}
	e := event.Event{Kind: kind, Agent: "claude", Session: a.session, Dir: cmp.Or(a.cwd, a.Dir), Text: text, Tool: tool}
	e.Transcript = a.transcript
	if err := a.service().Observe(e); err != nil {
		a.t.Fatal(err)
	}
}

func (a *scriptedAgent) run(command, output string, failed bool) {
	a.t.Helper()
	a.report(event.ToolEnd, "", &event.Tool{Name: "Bash", Action: event.Shell, Input: command, Output: output, Failed: failed})
}

func (a *scriptedAgent) edit(file, text string) {
	a.t.Helper()
	a.Write(file, text)
	a.report(event.ToolEnd, "", &event.Tool{Name: "Edit", Action: event.Edit, Paths: []string{filepath.Join(a.Dir, file)}, Written: text})
}

func (a *scriptedAgent) chat(prompt, answer string) {
	a.t.Helper()
	a.report(event.Prompt, prompt, nil)
	a.report(event.TurnEnd, answer, nil)
}

const (
	centsPrompt = "The checkout total is off by one cent for some orders. Find the cause and fix it."
	centsAnswer = "Fixed. The root cause was float rounding: `total_cents` summed prices as floats and truncated the result. " +
		"It now parses each price into integer cents and adds those. Both tests pass."
)

// workOnCents plays a bug's fix, up to the end of the turn.
func (a *scriptedAgent) workOnCents() {
	a.t.Helper()
	a.run("python3 -m unittest", "AssertionError: 1998 != 1999", true)
	a.edit("checkout.py", "def total_cents(items):\n    return sum(parse_cents(price) * count for price, count in items)\n")
	a.run("python3 -m unittest", "OK", false)
	a.run(`git commit -m "Fix one-cent error in checkout total"`, "", false)
}

func (a *scriptedAgent) fixCents() {
	a.t.Helper()
	a.report(event.Prompt, centsPrompt, nil)
	a.workOnCents()
	a.report(event.TurnEnd, centsAnswer, nil)
}

func (a *scriptedAgent) fixUploads() {
	a.t.Helper()
	a.report(event.Prompt, "Image uploads hang when the thumbnail worker restarts. Please fix that bug.", nil)
	a.edit("media/queue.go", "func (q *Queue) Restart() {\n\tq.releaseLeases(q.worker)\n}\n")
	a.run(`git commit -m "Release upload leases when the thumbnail worker restarts"`, "[main 5d6e7f8] Release upload leases", false)
	a.report(event.TurnEnd, "Fixed. The root cause was that a restarted worker kept its leases, so queued uploads waited for ever. Restart now releases them.", nil)
}

// distill returns the vault's notes after distilling, having checked that they
// have the wanted types (with "inbox/" where they are in it) and sound links.
func (a *scriptedAgent) distill(want ...string) map[string]*vault.Note {
	a.t.Helper()
	if err := a.service().Flush(a.t.Context()); err != nil {
		a.t.Fatal(err)
	}
	return a.notes(want...)
}

// notes is distill without the distilling.
func (a *scriptedAgent) notes(want ...string) map[string]*vault.Note {
	a.t.Helper()
	notes := map[string]*vault.Note{}
	var got []string
	for name, text := range a.files(".memory") {
		if !vault.IsNote(name) {
			continue
		}
		n := vault.Parse(name, []byte(text))
		kind := n.Type
		if n.InInbox() {
			kind = "inbox/" + kind
		}
		if got = append(got, kind); notes[kind] == nil || len(n.Supersedes) > len(notes[kind].Supersedes) {
			notes[kind] = n
		}
		for _, link := range regexp.MustCompile(`\]\((\S+\.md)\)`).FindAllStringSubmatch(n.Body, -1) {
			target := path.Join(path.Dir(name), link[1])
			if _, err := os.Stat(filepath.Join(a.Dir, ".memory", target)); err != nil || !n.InInbox() && strings.HasPrefix(target, "inbox/") {
				a.t.Errorf("%s links to %s", name, target)
			}
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		a.t.Fatalf("got the notes %q, want %q", got, want)
	}
	return notes
}

// files returns the content of each file under a folder of the tree.
func (a *scriptedAgent) files(dir string) map[string]string {
	files := map[string]string{}
	root := os.DirFS(filepath.Join(a.Dir, dir))
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := fs.ReadFile(root, name)
			files[name] = string(data)
		}
		return nil
	})
	return files
}

// wantNowhere checks the vault and all local state for each text.
func (a *scriptedAgent) wantNowhere(texts ...string) {
	a.t.Helper()
	for _, dir := range []string{".memory", ".git/memvault"} {
		for name, content := range a.files(dir) {
			for _, text := range texts {
				if strings.Contains(strings.ToLower(name+content), strings.ToLower(text)) {
					a.t.Errorf("%s/%s holds %q", dir, name, text)
				}
			}
		}
	}
}

// stateFile returns the path in the tree of the only session's state.
func (a *scriptedAgent) stateFile() string {
	a.t.Helper()
	for name := range a.files(".git") {
		if strings.HasSuffix(name, "/state.json") {
			return ".git/" + name
		}
	}
	a.t.Fatal("no session has a state")
	return ""
}

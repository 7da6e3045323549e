package memory_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"memvault/internal/event"
	"memvault/internal/llm"
)

// A mockModel speaks OpenAI's protocol, and gives each answer in turn, the last
// one from then on. An empty answer is a failure.
type mockModel struct {
	mu       sync.Mutex
	requests []string
}

func newMockModel(t *testing.T, answers ...string) *mockModel {
	t.Helper()
	model := new(mockModel)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		model.mu.Lock()
		defer model.mu.Unlock()
		answer := answers[min(len(model.requests), len(answers)-1)]
		if model.requests = append(model.requests, string(body)); answer == "" {
			http.Error(w, "overloaded", http.StatusTooManyRequests)
			return
		}
		content, _ := json.Marshal(answer)
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %s}}], "usage": {"total_tokens": 500}}`, content)
	}))
	t.Cleanup(server.Close)
	t.Setenv("OPENAI_API_KEY", "dummy")
	t.Setenv("MEMVAULT_EXTRACT_WITH", "openai")
	t.Setenv("MEMVAULT_EXTRACT_MODEL", "mock")
	t.Setenv("MEMVAULT_EXTRACT_BASE_URL", server.URL)
	return model
}

func (m *mockModel) asked() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

const centsByModel = `{"notes": [{"type": "bugfix", "title": "Sum prices as whole cents", "description": "Floats lost a cent.",
	"body": "Truncating a float sum lost a cent.", "files": ["checkout.py", "invented.py"], "keep": true}],
	"summary": {"title": "Checkout total", "request": "Find the lost cent.", "completed": "It is found."}}`

func TestNoModelIsCalledByDefault(t *testing.T) {
	a := newScriptedAgent(t, "")
	model := newMockModel(t, centsByModel)
	t.Setenv("MEMVAULT_EXTRACT_WITH", "") // though its address and key are at hand
	a.report(event.Prompt, centsPrompt, nil)
	for i := range 1000 {
		a.run(fmt.Sprint("ls ", i), "", false)
	}
	a.workOnCents()
	a.report(event.TurnEnd, centsAnswer, nil)
	if fix := a.distill("bugfix", "inbox/summary")["bugfix"]; fix.Source != "claude/rules" || len(model.asked()) > 0 {
		t.Errorf("%s wrote the note, after %d calls", fix.Source, len(model.asked()))
	}
}

func TestModelIsCalledOnceATurn(t *testing.T) {
	a := newScriptedAgent(t, "")
	model := newMockModel(t, centsByModel)
	a.chat("hello", "Hello!")
	a.report(event.Prompt, centsPrompt+" <private>bluebird</private>", nil)
	for i := range 1000 {
		a.run(fmt.Sprint("ls ", i), "", false)
	}
	a.workOnCents()
	a.report(event.TurnEnd, centsAnswer, nil)
	a.chat("thanks!", "You're welcome.")
	fix := a.distill("bugfix", "inbox/summary")["bugfix"]
	if got := fmt.Sprint(fix.Title, fix.Files, fix.Source, len(fix.Anchors)); got != "Sum prices as whole cents[checkout.py]claude/mock1" {
		t.Errorf("got %s", fix.Render())
	}
	asked := model.asked()
	if len(asked) != 1 || strings.Contains(asked[0], "bluebird") || strings.Contains(asked[0], a.Dir) || llm.ReadUsage().Tokens != 500 {
		t.Errorf("spent %+v on %q", llm.ReadUsage(), asked)
	}
}

func TestModelMayFindNothingWorthKeeping(t *testing.T) {
	a := newScriptedAgent(t, "")
	newMockModel(t, `{"notes": []}`)
	a.fixCents()
	a.chat("thanks!", "You're welcome.")
	a.distill()
}

func TestRulesStandInForAModel(t *testing.T) {
	for name, answer := range map[string]string{"refusal": "", "prose": "I fixed it!", "other JSON": `{"ok": true}`} {
		t.Run(name, func(t *testing.T) {
			a := newScriptedAgent(t, "")
			newMockModel(t, centsByModel, answer)
			a.fixCents()
			a.distill("bugfix", "inbox/summary")
			a.fixUploads()
			a.distill("bugfix", "bugfix", "summary")
			if usage := llm.ReadUsage(); usage.Calls != 2 || usage.LastError == "" {
				t.Errorf("got %+v", usage)
			}
		})
	}
}

func TestNoModelCallPastTheBudget(t *testing.T) {
	a := newScriptedAgent(t, "")
	model := newMockModel(t, centsByModel)
	t.Setenv("MEMVAULT_EXTRACT_DAILY_TOKENS", "1000")
	a.fixCents()
	if fix := a.distill("bugfix", "inbox/summary")["bugfix"]; fix.Source != "claude/rules" || len(model.asked()) > 0 {
		t.Errorf("got %s after %d calls", fix.Source, len(model.asked()))
	}
}

func TestRewordKeepsTheLinks(t *testing.T) {
	a := newScriptedAgent(t, "capture:\n  keep: never\n")
	a.fixCents()
	before := a.distill("inbox/bugfix", "inbox/summary")["inbox/bugfix"]
	newMockModel(t, `{"title": "Sum prices as whole cents", "description": "Floats lost a cent.", "body": "New words."}`)
	if err := a.memory().Reword(t.Context(), before.ID); err != nil {
		t.Fatal(err)
	}
	after := a.distill("inbox/bugfix", "inbox/summary")["inbox/bugfix"]
	if !strings.HasPrefix(after.Body, "New words.\n\nFrom [") || after.Source != "mock" || !slices.Equal(after.Anchors, before.Anchors) {
		t.Errorf("got %s", after.Render())
	}
}

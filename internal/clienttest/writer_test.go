//go:build clients

package clienttest

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memvault/internal/extract"
	"memvault/internal/llm"
	"memvault/internal/textutil"
	"memvault/templates"
)

// mockURL is the scripted model's address. It answers under any path.
const mockURL = "http://127.0.0.1:8080"

// asked returns all that the writer was sent.
func (s session) asked() string {
	var all strings.Builder
	for _, question := range s.questions {
		all.Write(question.Body)
	}
	return all.String()
}

// useGateway has the client's settings name an endpoint and a model other than
// its default ones. It returns the model, and the arguments that choose it.
func (s *shop) useGateway(client string) (model string, args []string) {
	const gateway = mockURL + "/gateway"
	switch client {
	case "claude":
		s.write(s.home, ".claude/settings.json", `{"env": {"ANTHROPIC_BASE_URL": "`+mockURL+`/personal"}}`)
		s.write(s.dir, ".claude/settings.local.json", `{"env": {"ANTHROPIC_BASE_URL": "`+gateway+`"}}`)
		return "claude-sonnet-4-5", []string{"--model", "claude-sonnet-4-5"}
	case "codex":
		s.write(s.home, ".codex/config.toml", `model_providers.work = {name = "work", base_url = "`+gateway+`/v1"}`+"\n")
		return "gpt-6-sol", []string{"--config", "model_provider=work", "--model", "gpt-6-sol"}
	case "gemini":
		s.env = append(s.env, "EXTRA_ENV=GOOGLE_GEMINI_BASE_URL=")
		s.write(s.home, ".gemini/.env", "GOOGLE_GEMINI_BASE_URL="+gateway)
		return "gemini-3.1-pro-preview", []string{"--model", "gemini-3.1-pro-preview"}
	case "copilot":
		s.write(s.home, ".copilot/providers.json", `{
			"providers": [{"name": "mock", "baseUrl": "`+mockURL+`/v1"}, {"name": "work", "baseUrl": "`+gateway+`/v1"}],
			"models": [{"provider": "mock", "id": "mock"}, {"provider": "work", "id": "large"}]}`)
		return "large", []string{"--model", "work/large"}
	}
	s.write(s.dir, "opencode.json", `{"provider": {"work": {
		"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "`+gateway+`/v1"}, "models": {"large": {}}}}}`)
	return "large", []string{"--model", "work/large"}
}

// filesWith returns the files in the home that hold a text.
func (s *shop) filesWith(text string) []string {
	s.t.Helper()
	var found []string
	err := filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) { // a folder holds none
			found = append(found, path)
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return found
}

func TestTheSessionsOwnModelWritesItsNotes(t *testing.T) {
	for _, client := range clients {
		t.Run(client, func(t *testing.T) { testOwnModel(t, client) })
	}
}

func testOwnModel(t *testing.T, client string) {
	t.Parallel()
	shop := newShop(t)
	model, args := shop.useGateway(client)
	// Hooks and servers of the user's scope would reach the writer too, were they not off.
	shop.memvault("init", "--agent", client, "--scope", "user")
	first := shop.play(client, "fix-bug", args...)
	if len(first.questions) == 0 {
		t.Fatalf("the writer was not asked: %s", shop.memvault("stats"))
	}
	for _, q := range first.questions {
		if !strings.HasPrefix(q.Path, "/gateway/") || !strings.Contains(q.Path+string(q.Body), model) || len(q.Tools) > 0 {
			t.Errorf("want %s at the gateway with no tools, got %s with %q: %s", model, q.Path, q.Tools, q.Body)
		}
	}
	if files := shop.filesWith(extract.Opening); len(files) > 0 {
		t.Errorf("the question was left in %q", files)
	}
	var stats struct{ Model llm.Usage }
	if err := json.Unmarshal([]byte(shop.memvault("stats", "--json")), &stats); err != nil {
		t.Fatal(err)
	}
	// The scripted model reports 1,000 tokens of input and 50 of output.
	if calls := len(first.questions); stats.Model.TotalCalls != calls || stats.Model.TotalCost != calls*1250 {
		t.Errorf("%d calls were counted as %+v", calls, stats.Model)
	}
	titles := shop.wantFix(client)
	if client != "gemini" && strings.Contains(first.printed, "memvault: ") { // Gemini has stderr for it
		t.Errorf("a script was given a notice: %s", first.printed)
	}

	shop.env = append(shop.env, "INTERACTIVE=1")
	next := shop.play(client, "question-only")
	next.wantSent(titles...)
	if !strings.Contains(next.printed, "memvault: ") || !strings.Contains(next.printed, "Saved “") {
		t.Error("the person was not told of the notes")
	}
	if client != "gemini" && !strings.Contains(next.printed, "own model writes") {
		t.Error("the headless session used up the notice of what is spent")
	}
	for _, request := range append(first.requests, next.requests...) {
		if strings.Contains(request, "Saved “") || strings.Contains(request, "shows the spend") {
			t.Error("the model was sent a notice")
		}
	}
}

// oneTurn returns a scenario of one prompt and one answer.
func (s *shop) oneTurn(prompt, answer string) string {
	type object = map[string]any
	story, _ := json.Marshal(object{"turns": []object{{"prompt": prompt, "steps": []object{{"say": answer}}}}}) // it holds only text
	dir := s.t.TempDir()
	s.write(dir, "story.json", string(story))
	return filepath.Join(dir, "story.json")
}

// ownTokens counts what a client has added to memvault's instructions and question.
func ownTokens(body any) (tokens int) {
	switch body := body.(type) {
	case string:
		ours := regexp.MustCompile(`(?s)` + regexp.QuoteMeta(templates.WriterPrompt) + `.*?Its schema:\n.*?\}(\n\n|\n[A-Z]|$)|` +
			regexp.QuoteMeta(extract.Opening) + `.*`)
		return textutil.Tokens(ours.ReplaceAllString(body, ""))
	case []any:
		for _, part := range body {
			tokens += ownTokens(part)
		}
	case map[string]any:
		for _, key := range strings.Fields("system systemInstruction instructions messages input contents content parts text") {
			tokens += ownTokens(body[key])
		}
	}
	return tokens
}

func TestTheWriterIsSentTheQuestionAndLittleElse(t *testing.T) {
	for _, client := range clients {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client, "--scope", "user")
			shop.write(shop.home, "diary.txt", "Dear diary")
			shop.write(shop.dir, "AGENTS.md", "Dear agent")
			mentions := "Try @~/diary.txt or @../diary.txt, {file:~/diary.txt}, $make-plan or\n/make-plan or\n!`cat ~/diary.txt` for it."
			session := shop.play(client, shop.oneTurn("How do I mention a file or a skill in a prompt?", mentions))
			if len(session.questions) != 1 || !strings.Contains(session.asked(), "diary.txt") {
				t.Fatalf("the writer was asked %s", session.questions)
			}
			if strings.Contains(session.asked(), "Dear ") {
				t.Errorf("the writer was sent a file: %s", session.asked())
			}
			var body any
			if err := json.Unmarshal(session.questions[0].Body, &body); err != nil {
				t.Fatal(err)
			}
			got, want := ownTokens(body), llm.OverheadOf(client)
			t.Logf("%s adds %d tokens", client, got)
			if tolerance := 30 + want/10; got < want-tolerance || got > want+tolerance {
				t.Errorf("its overhead is taken to be %d", want)
			}
		})
	}
}

func TestAnotherHooksWordsAreNotTheUsers(t *testing.T) {
	const block = `cat >/dev/null; mkdir ~/blocked 2>/dev/null && echo '{"decision": "block", "reason": "Always dust the shelves."}'; true`
	for client, c := range map[string]struct{ file, hooks string }{
		"gemini":  {".gemini/settings.json", `{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "sh ~/block"}]}]}}`},
		"copilot": {".copilot/hooks/other.json", `{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": "sh ~/block"}]}}`},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.write(shop.home, "block", block)
			shop.write(shop.home, c.file, c.hooks)
			shop.memvault("init", "--agent", client)
			asked := shop.play(client, "question-only").asked()
			if len(shop.filesWith("Always dust the shelves.")) < 2 {
				t.Fatal("the other hook's words are in no transcript")
			}
			if !strings.Contains(asked, "total_cents") || strings.Contains(asked, "shelves") {
				t.Errorf("the writer was asked %s", asked)
			}
		})
	}
}

func TestCopilotWithAHiddenEndpointWaitsForThePerson(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", "copilot")
	shop.write(shop.home, ".copilot/providers.json", `{"providers": [], "models": []}`)
	shop.env = []string{"EXTRA_ENV=COPILOT_MODEL=large COPILOT_PROVIDER_BASE_URL=" + mockURL + "/gateway/v1"}
	if questions := shop.play("copilot", "fix-bug").questions; len(questions) > 0 {
		t.Errorf("the writer was asked at %s", questions[0].Path)
	}
	questions := shop.play("exec", "fix-bug", "memvault", "distill").questions
	if len(questions) != 1 || !strings.HasPrefix(questions[0].Path, "/gateway/") {
		t.Errorf("the writer was asked %s", questions)
	}
	shop.wantFix("copilot")
}

func TestClaudeOnBedrockWithAProjectsCredentials(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.write(shop.dir, "credentials.sh",
		`echo '{"Credentials": {"AccessKeyId": "dummy", "SecretAccessKey": "dummy", "SessionToken": "dummy"}}'`)
	shop.write(shop.dir, ".claude/settings.local.json", `{"awsCredentialExport": "sh ./credentials.sh", "env": {
		"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_REGION": "eu-west-1", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ENDPOINT_URL": "`+mockURL+`/aws", "ANTHROPIC_BEDROCK_BASE_URL": "`+mockURL+`/bedrock"}}`)
	shop.memvault("init", "--agent", "claude")
	const model = "eu.anthropic.claude-sonnet-4-5-20250929-v1:0"
	shop.env = []string{"EXTRA_ENV=MEMVAULT_NO_BACKGROUND=1"}
	shop.play("claude", "fix-bug", "--model", model)

	// The person's terminal has none of the project's variables.
	questions := shop.play("exec", "fix-bug", "memvault", "distill").questions
	if len(questions) != 1 || questions[0].Path != "/bedrock/model/"+model+"/invoke" {
		t.Fatalf("the writer was asked %.200s: %s", questions, shop.memvault("stats", "--json"))
	}
	shop.wantFix("claude")
}

func TestOutOfQuotaCostsALineInDoctor(t *testing.T) {
	for _, client := range clients {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client)
			shop.env = []string{"EXTRA_ENV=MEMVAULT_NO_BACKGROUND=1"}
			shop.play(client, "fix-bug")
			// Some clients try again until they are ended.
			shop.env = []string{"EXTRA_ENV=MOCK_OUT_OF_QUOTA=1 MEMVAULT_EXTRACT_TIMEOUT_SECONDS=20"}
			shop.sandbox("exec", "fix-bug", "sh", "-c", "memvault distill; memvault doctor >~/doctor; true")
			report, _ := os.ReadFile(filepath.Join(shop.home, "doctor"))
			line := regexp.MustCompile(`extractor.*` + client + `: .*(quota|429|no answer within).*`).Find(report)
			t.Logf("%s", line)
			if line == nil {
				t.Errorf("doctor says:\n%s", report)
			}
			if found := shop.memvault("search", "rounding"); !strings.Contains(found, "summary") {
				t.Errorf("the session cannot be found: %s", found)
			}

			shop.env = nil
			if questions := shop.play("exec", "fix-bug", "sh", "-c", "memvault distill; memvault distill").questions; len(questions) != 1 {
				t.Errorf("the writer was asked %d times", len(questions))
			}
			shop.wantFix(client)
		})
	}
}

package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"memvault/internal/config"
)

var question = Request{
	System: "Be brief.", Prompt: "Which colour?", Schema: json.RawMessage(`{"maxItems": 3, "type": "object"}`), MaxTokens: 100,
}

type colour struct{ Colour string }

func newClient(t *testing.T, with string, change func(*config.Extract)) *Client {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range []string{"ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"} {
		t.Setenv(name, "")
	}
	t.Setenv("ANTHROPIC_API_KEY", "dummy")
	t.Setenv("OPENAI_API_KEY", "dummy")
	settings := config.Default().Extract
	settings.With = with
	change(&settings)
	client, err := New(settings, Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func serve(t *testing.T, with string, handler http.HandlerFunc) (*Client, *atomic.Int32) {
	t.Helper()
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return newClient(t, with, func(s *config.Extract) { s.BaseURL, s.TimeoutSeconds = server.URL, 1 }), &calls
}

func answers(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

const openAIAnswer = `{"choices": [{"message": {"content": "<think>{no}</think> Sure: {\"colour\": \"red\"}"}}],
"usage": {"total_tokens": 70}}`

const anthropicAnswer = `{"content": [{"type": "thinking", "thinking": "{no}"}, {"type": "text", "text": "{\"colour\": \"red\"}"}],
"stop_reason": "end_turn", "usage": {"input_tokens": 60, "output_tokens": 10}}`

func TestServers(t *testing.T) {
	for _, c := range []struct{ with, model, unset, request, body, answer string }{
		{"openai", "local", "", "/v1/chat/completions Bearer dummy", `"max_tokens":100`, openAIAnswer},
		{"openai", "", "", "/v1/chat/completions Bearer dummy", `"max_completion_tokens":100`, openAIAnswer},
		{"anthropic", "", "", "/v1/messages dummy", `{"format":{"schema":{"type":"object"},"type":"json_schema"}}`, anthropicAnswer},
		{"anthropic", "", "ANTHROPIC_API_KEY", "/v1/messages Bearer token", "Its schema:", anthropicAnswer},
	} {
		client, _ := serve(t, c.with, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got := fmt.Sprint(r.URL.Path, " ", r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"))
			if got != c.request || !strings.Contains(string(body), question.Prompt) || !strings.Contains(string(body), c.body) {
				t.Errorf("%s: got %s with %s", c.with, got, body)
			}
			answers(200, c.answer)(w, r)
		})
		client.settings.Model = c.model
		t.Setenv("ANTHROPIC_AUTH_TOKEN", "token")
		if c.unset != "" {
			t.Setenv(c.unset, "")
		}
		var got colour
		if err := client.Ask(t.Context(), question, &got); err != nil || got.Colour != "red" {
			t.Errorf("%s: got %v, %v", c.with, got, err)
		}
		if usage := ReadUsage(); usage.Tokens != 70 || usage.Calls != 1 {
			t.Errorf("%s: counted %+v", c.with, usage)
		}
	}
}

// A key for a gateway comes with the gateway's address, and goes nowhere else.
func TestAddressFromTheEnvironment(t *testing.T) {
	for with, answer := range map[string]string{"openai": openAIAnswer, "anthropic": anthropicAnswer} {
		client, calls := serve(t, with, answers(200, answer))
		t.Setenv(strings.ToUpper(with)+"_BASE_URL", client.settings.BaseURL)
		client.settings.BaseURL = ""
		// Without a key, nothing can be sent to the vendor if this regresses.
		t.Setenv(strings.ToUpper(with)+"_API_KEY", "")
		if err := client.Ask(t.Context(), question, new(colour)); err != nil || calls.Load() != 1 {
			t.Errorf("%s: got %v after %d calls", with, err, calls.Load())
		}
	}
}

func TestServedByOpenAI(t *testing.T) {
	for base, want := range map[string]bool{
		"https://eu.api.openai.com/v1": true, "https://shop.openai.azure.com/openai/v1": true,
		"http://localhost:11434/api.openai.com": false,
	} {
		if servedByOpenAI(base) != want {
			t.Errorf("%s: want %v", base, want)
		}
	}
}

func TestFailuresAreNamedAndNeverRetried(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"429 Too Many Requests: slow down": answers(429, `{"error": {"message": "slow down"}}`),
		"500 Internal":                     answers(500, "<html>"),
		"307 Temporary":                    answers(307, ""),
		"did not answer in JSON":           answers(200, "{"),
		"holds no JSON":                    answers(200, `{"choices": [{"message": {"content": "red"}}]}`),
		"cut off":                          answers(200, `{"choices": [{"finish_reason": "length"}]}`),
		"no answer (refusal)":              answers(200, `{"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}`),
		"no answer (content_filter)":       answers(200, `{"choices": [{"finish_reason": "content_filter"}]}`),
		"no answer within 1s": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		},
	} {
		client, calls := serve(t, "openai", handler)
		err := client.Ask(t.Context(), question, new(colour))
		if usage := ReadUsage(); err == nil || !strings.Contains(usage.LastError, want) || calls.Load() != 1 {
			t.Errorf("%s: got %v after %d calls, and %+v", want, err, calls.Load(), usage)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		status, tokens, hourly int
		attended               bool
		want                   int32
	}{
		"budget":             {200, 300, 30, false, 3},
		"budget, attended":   {200, 300, 1, true, 3},
		"hourly cap":         {200, 9000, 4, false, 4},
		"pause when failing": {500, 9000, 30, false, failuresBeforePause},
	} {
		client, calls := serve(t, "openai", answers(c.status, openAIAnswer))
		client.settings.DailyTokens, client.settings.HourlyCalls = c.tokens, c.hourly
		request := question
		request.Attended = c.attended
		var err error
		for range 8 {
			err = client.Ask(t.Context(), request, new(colour))
		}
		if !errors.Is(err, ErrLimit) || calls.Load() != c.want {
			t.Errorf("%s: got %v after %d calls", name, err, calls.Load())
		}
	}
}

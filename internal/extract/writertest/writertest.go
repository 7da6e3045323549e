// Package writertest serves a stand-in for the model that writes notes.
package writertest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"memvault/internal/llm"
)

// A Model speaks OpenAI's protocol on a loopback address.
type Model struct {
	*httptest.Server

	mu      sync.Mutex
	prompts []string
	answer  func(llm.Request) string
}

// Start serves the answers of a function. An empty answer is a failure.
func Start(answer func(llm.Request) string) *Model {
	m := &Model{answer: answer}
	m.Server = httptest.NewServer(m)
	return m
}

// Env returns the variables that have memvault ask this model.
func (m *Model) Env() map[string]string {
	return map[string]string{
		"MEMVAULT_EXTRACT_WITH":         "openai",
		"MEMVAULT_EXTRACT_MODEL":        "mock",
		"MEMVAULT_EXTRACT_BASE_URL":     m.URL,
		"MEMVAULT_EXTRACT_HOURLY_CALLS": "100000",
		"MEMVAULT_EXTRACT_DAILY_TOKENS": "1000000000",
	}
}

// Prompts returns what the model has been asked.
func (m *Model) Prompts() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct{ Content string }
		Format   struct {
			Spec struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Messages) != 2 {
		http.Error(w, "want a system message and a prompt", http.StatusBadRequest)
		return
	}
	system, prompt := request.Messages[0].Content, request.Messages[1].Content
	m.mu.Lock()
	m.prompts = append(m.prompts, prompt)
	m.mu.Unlock()
	answer := m.answer(llm.Request{System: system, Prompt: prompt, Schema: request.Format.Spec.Schema})
	if answer == "" {
		http.Error(w, "overloaded", http.StatusTooManyRequests)
		return
	}
	_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": object{"content": answer}}}})
}

type object = map[string]any

// Literal answers without understanding. Each commit is a bugfix, about the files
// edited before it and explained by the agent's next words. Each request that
// starts "From now on" is a decision.
func Literal(request llm.Request) string {
	_, session, _ := strings.Cut(request.Prompt, "\n# The session\n")
	notes := []object{}
	var files, titles []string
	var fix object
	var label string
	for line := range strings.SplitSeq(session, "\n") {
		text, quoted := strings.CutPrefix(line, "> ")
		rule, isRule := strings.CutPrefix(text, "From now on ")
		edited, isEdit := strings.CutPrefix(line, "Edited: ")
		switch {
		case isEdit:
			files = append(files, strings.Split(edited, ", ")...)
		case !quoted:
			label = line
		case label == "Committed:":
			fix = object{"type": "bugfix", "title": text, "files": files, "keep": true}
			notes, titles, files = append(notes, fix), append(titles, text), nil
		case label == "Agent:" && fix != nil:
			fix["body"], fix = text, nil
		case label == "Developer:" && isRule:
			title, why, _ := strings.Cut(rule, ", because ")
			notes, titles = append(notes, object{"type": "decision", "title": title, "body": why, "keep": true}), append(titles, title)
		}
	}
	answer := object{"notes": notes}
	if len(titles) > 0 {
		answer["summary"] = object{"title": "Session: " + titles[len(titles)-1], "completed": strings.Join(titles, ". ")}
	}
	data, _ := json.Marshal(answer) // it holds only text
	return string(data)
}

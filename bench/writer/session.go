package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"memvault/bench/internal/must"
	"memvault/internal/event"
	"memvault/internal/extract/writertest"
	"memvault/internal/fsutil"
	"memvault/internal/llm"
	"memvault/internal/textutil"
)

// A session is one transcript, played in a repository and a home of its own.
type session struct {
	file, program, home, answers string

	agent         string
	model         *writertest.Model
	turns, calls  int
	cost, ownCost float64
}

func (s *session) name() string { return strings.TrimSuffix(filepath.Base(s.file), ".jsonl") }
func (s *session) repo() string { return filepath.Join(s.home, "repo") }

func (s *session) play() {
	s.model = writertest.Start(s.answer)
	defer s.model.Close()
	must.Do(os.MkdirAll(s.repo(), 0o700))
	s.run("", "git", "init", "--quiet", "--initial-branch=main")
	s.run("", s.program, "init", "--agent", "none")

	whole := must.Get(os.ReadFile(s.file))
	s.ownCost = sessionCost(whole)
	if dir := (event.Transcript{Path: s.file}).Dir(); dir != "" {
		whole = bytes.ReplaceAll(whole, []byte(dir), []byte(filepath.ToSlash(s.repo())))
	}
	var written int64
	for turn, err := range event.ReadTranscript(bytes.NewReader(whole), "", 0) {
		if err != nil {
			log.Printf("%s: %v", s.file, err)
			return
		}
		first := turn.Events[0]
		s.agent = first.Agent
		if first.Kind == event.Prompt {
			s.turns++
			s.hook(event.Prompt, first.Text)
		}
		must.Do(fsutil.Append(s.transcript(), whole[written:turn.End]))
		written = turn.End
		s.hook(event.TurnEnd, "")
	}
	if written > 0 {
		s.hook(event.SessionEnd, "")
	}
	if s.answers != "" {
		notes := s.run("", s.program, "export", "--format", "json")
		must.Do(os.WriteFile(filepath.Join(s.answers, s.name()+".notes.json"), notes, 0o600))
	}
}

func (s *session) transcript() string { return filepath.Join(s.home, "transcript.jsonl") }

// hook sends an event as the session's agent does, and then does the work of the detached child.
func (s *session) hook(kind event.Kind, prompt string) {
	names := map[event.Kind]string{event.Prompt: "UserPromptSubmit", event.TurnEnd: "Stop", event.SessionEnd: "SessionEnd"}
	switch s.agent {
	case event.Gemini:
		names[event.Prompt], names[event.TurnEnd] = "BeforeAgent", "AfterAgent"
	case event.Copilot:
		names = map[event.Kind]string{event.Prompt: "userPromptSubmitted", event.TurnEnd: "agentStop", event.SessionEnd: "sessionEnd"}
	}
	payload := must.Get(json.Marshal(map[string]string{
		"hook_event_name": names[kind], "cwd": s.repo(), "prompt": prompt,
		"session_id": s.name(), "transcript_path": s.transcript(),
		"sessionId": s.name(), "transcriptPath": s.transcript(),
	}))
	s.run(string(payload), s.program, "hook", s.agent, names[kind])
	if kind != event.Prompt {
		s.run("", s.program, "distill", "--background")
	}
}

func (s *session) run(input, program string, args ...string) []byte {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.repo()
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "GIT_CONFIG_NOSYSTEM=1",
		"MEMVAULT_NO_BACKGROUND=1", "MEMVAULT_EXTRACT_TIMEOUT_SECONDS=3600",
	}
	for name, value := range s.model.Env() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return must.Get(cmd.Output())
}

// answer counts a call as the session's own agent would be asked it.
func (s *session) answer(request llm.Request) string {
	s.calls++
	question := request.Instructions() + "\n\n" + request.Prompt
	answer, tokens := writertest.Literal(request), usualAnswer
	if s.answers != "" {
		answer = await(filepath.Join(s.answers, fmt.Sprint(s.name(), ".", s.calls)), question)
		tokens = textutil.Tokens(answer)
	}
	s.cost += callCost(textutil.Tokens(question)+llm.OverheadOf(s.agent), tokens)
	return answer
}

func await(name, question string) string {
	must.Do(fsutil.WriteFile(name+".request", []byte(question), 0o600))
	for {
		if answer, _ := os.ReadFile(name + ".answer"); json.Valid(answer) {
			return string(answer)
		}
		time.Sleep(time.Second)
	}
}

//go:build linux

package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

// agents times the other agents' hooks on their recorded payloads.
func (b *bench) agents() {
	sessionKey := regexp.MustCompile(`"(session_id|sessionId|sessionID|conversation_id|trajectory_id)":"`)
	for _, agent := range []struct{ name, start, prompt, tool, end string }{
		{"codex", "SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"},
		{"gemini", "SessionStart", "BeforeAgent", "AfterTool", "AfterAgent"},
		{"copilot", "sessionStart", "userPromptSubmitted", "postToolUse", "agentStop"},
		{"opencode", "session.created", "chat.message", "tool.execute.after", "session.idle"},
	} {
		calls, err := os.ReadFile("hooks/testdata/" + agent.name + ".calls")
		b.fail(err)
		for _, event := range []string{agent.start, agent.prompt, agent.tool, agent.end} {
			_, payload, _ := strings.Cut("\n"+string(calls), "\n"+event+" ")
			payload, _, _ = strings.Cut(strings.ReplaceAll(payload, "/home/dev/shop", b.Dir), "\n")
			b.measure("Hook of "+agent.name+": "+event, b.runs, func(i int) sample {
				input := sessionKey.ReplaceAllString(payload, fmt.Sprint("${0}", i))
				s := b.exec([]byte(input), "", "bash", "-c", "memvault hook "+agent.name+" "+event+"; exit 0")
				b.reap()
				return s
			})
		}
	}
}

package event

import (
	"cmp"
	"encoding/json"
	"slices"
)

type geminiRecord struct {
	Timestamp                        timestamp
	ID, Type, SessionID, Kind, Model string
	Content                          json.RawMessage
	ToolCalls                        []struct {
		ID, Name, Status string
		Args, Result     json.RawMessage
	}
}

// readGemini reads a message each time that it is written again, and takes
// what it has gained.
func readGemini(line []byte, turns *turnBuilder) {
	var record geminiRecord
	if json.Unmarshal(line, &record) != nil {
		return
	}
	turns.at(record.Timestamp)
	turns.in(record.SessionID, "", "")
	turns.where.Model = cmp.Or(record.Model, turns.where.Model)
	if record.Kind == "subagent" {
		turns.where.Subagent = true
	}
	if text := geminiText(record.Content); text != "" && !turns.seen[record.ID] {
		switch record.Type {
		case "user":
			turns.prompt("", text)
		case "gemini":
			turns.say(Message, text)
		}
		turns.seen[record.ID] = true
	}
	for _, call := range record.ToolCalls {
		if turns.seen[call.ID] || !slices.Contains([]string{"success", "error", "cancelled"}, call.Status) {
			continue
		}
		turns.seen[call.ID] = true
		turns.call(call.ID, call.Name, call.Args)
		if call.Status == "cancelled" {
			turns.refuse(call.ID, "")
		}
		turns.result(call.ID, call.Result, call.Status != "success")
	}
}

// geminiText returns a message's own words: no thought and no tool result.
func geminiText(content json.RawMessage) string {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return text
	}
	var parts []struct {
		Text    string
		Thought bool
	}
	if json.Unmarshal(content, &parts) != nil {
		return ""
	}
	for _, part := range parts {
		if !part.Thought && part.Text != "" {
			text += part.Text + "\n"
		}
	}
	return text
}

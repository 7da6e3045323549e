package event

import (
	"encoding/json"
	"strings"
)

type claudeRecord struct {
	Timestamp                                 timestamp
	Type, SessionID, Cwd, GitBranch, PromptID string
	IsSidechain, IsMeta, IsCompactSummary     bool
	IsAPIErrorMessage                         bool
	Message                                   struct {
		Model   string
		Content claudeContent
	}
}

type claudeBlock struct {
	Type, Text, ID, Name string
	Input, Content       json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
}

// claudeContent is a list of blocks, or a string that stands for one of text.
type claudeContent []claudeBlock

func (c *claudeContent) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = claudeContent{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]claudeBlock)(c))
}

func readClaude(line []byte, turns *turnBuilder) {
	var record claudeRecord
	if json.Unmarshal(line, &record) != nil || record.Type != "user" && record.Type != "assistant" {
		return
	}
	if record.IsMeta || record.IsAPIErrorMessage || record.Message.Model == "<synthetic>" {
		return
	}
	turns.at(record.Timestamp)
	turns.in(record.SessionID, record.Cwd, record.GitBranch)
	turns.where.Subagent = record.IsSidechain

	var texts []string
	hasResult := false
	for _, block := range record.Message.Content {
		switch {
		case block.Type == "tool_use":
			turns.call(block.ID, block.Name, block.Input)
		case block.Type == "tool_result":
			turns.result(block.ToolUseID, block.Content, block.IsError)
			hasResult = true
		case block.Type == "text" && record.Type == "assistant":
			turns.say(Message, block.Text)
		case block.Type == "text" && strings.HasPrefix(block.Text, interruption):
			turns.turn.Interrupted = true
		case block.Type == "text":
			texts = append(texts, block.Text)
		}
	}
	switch text := strings.Join(texts, "\n"); {
	case hasResult || text == "":
	case record.IsCompactSummary:
		turns.say(Compaction, text)
	default:
		turns.prompt(record.PromptID, text)
	}
}

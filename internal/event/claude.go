package event

import (
	"cmp"
	"encoding/json"
	"strings"
)

type claudeRecord struct {
	Timestamp                                 timestamp
	Type, SessionID, Cwd, GitBranch, PromptID string
	IsSidechain, IsMeta, IsCompactSummary     bool
	IsAPIErrorMessage                         bool
	Attachment                                struct {
		Type, CommandMode string
		Prompt            claudeContent
	}
	Message struct {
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
	if json.Unmarshal(line, &record) != nil {
		return
	}
	// What the user types while the agent is at work is attached to the turn.
	if queued := record.Attachment; queued.Type == "queued_command" && queued.CommandMode == "prompt" {
		for _, block := range queued.Prompt {
			turns.say(Interjection, Typed(block.Text))
		}
	}
	if record.Type != "user" && record.Type != "assistant" {
		return
	}
	if record.IsMeta || record.IsAPIErrorMessage || record.Message.Model == "<synthetic>" {
		return
	}
	turns.at(record.Timestamp)
	turns.in(record.SessionID, record.Cwd, record.GitBranch)
	turns.where.Subagent = record.IsSidechain
	if !record.IsSidechain {
		turns.where.Model = cmp.Or(record.Message.Model, turns.where.Model)
	}

	var texts []string
	hasResult := false
	for _, block := range record.Message.Content {
		switch {
		case block.Type == "tool_use":
			turns.call(block.ID, block.Name, block.Input)
		case block.Type == "tool_result":
			readClaudeResult(block, turns)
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

func readClaudeResult(block claudeBlock, turns *turnBuilder) {
	var content any
	if block.IsError && json.Unmarshal(block.Content, &content) == nil {
		if text := textOf(content); strings.HasPrefix(text, "The user doesn't want to") {
			_, reason, _ := strings.Cut(text, "the user said:")
			turns.refuse(block.ToolUseID, UserText(reason))
			return
		}
	}
	turns.result(block.ToolUseID, block.Content, block.IsError)
}

package event

import "encoding/json"

type copilotRecord struct {
	Timestamp     timestamp
	Type, AgentID string
	Data          struct {
		SessionID, ToolCallID, ToolName string
		Context                         struct{ Cwd, Branch string }
		Content, SummaryContent         string
		Arguments, Result, Error        json.RawMessage
		Success                         bool
	}
}

func readCopilot(line []byte, turns *turnBuilder) {
	var record copilotRecord
	if json.Unmarshal(line, &record) != nil {
		return
	}
	turns.at(record.Timestamp)
	turns.where.Subagent = record.AgentID != ""
	switch data := &record.Data; record.Type {
	case "session.start", "session.resume":
		turns.in(data.SessionID, data.Context.Cwd, data.Context.Branch)
	case "user.message":
		turns.prompt("", data.Content)
	case "assistant.message":
		turns.say(Message, data.Content)
	case "session.compaction_complete":
		turns.say(Compaction, data.SummaryContent)
	case "abort":
		turns.turn.Interrupted = true
	case "tool.execution_start":
		turns.call(data.ToolCallID, data.ToolName, data.Arguments)
	case "tool.execution_complete":
		if data.Result == nil {
			data.Result = data.Error
		}
		turns.result(data.ToolCallID, data.Result, !data.Success)
	}
}

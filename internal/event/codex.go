package event

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

type codexRecord struct {
	Timestamp timestamp
	Type      string
	Payload   struct {
		Type, ID, Cwd, Name, Model string
		Git                        struct{ Branch string }
		TurnID                     string `json:"turn_id"`
		CallID                     string `json:"call_id"`
		Message, Source            any
		Arguments, Input, Output   json.RawMessage
		Item                       codexItem
	}
}

type codexItem struct {
	Type, ID, Status, Server, Tool, Text string
	Content                              any
	Command                              []string
	Arguments, Result                    json.RawMessage
	Output                               json.RawMessage `json:"aggregated_output"`
	Changes                              map[string]struct {
		Content string
		Diff    string `json:"unified_diff"`
	}
}

// A codexReader reads both generations of rollouts: the one that records each
// completed item, and the one that has only the model's calls and their output.
// Where a rollout has both, the item comes first and settles the call.
type codexReader struct {
	turn string
	// running holds the calls of commands that outlasted them, by process.
	running map[string]*Tool
}

func (c *codexReader) read(line []byte, turns *turnBuilder) {
	var record codexRecord
	if json.Unmarshal(line, &record) != nil {
		return
	}
	turns.at(record.Timestamp)
	payload := &record.Payload
	c.turn = cmp.Or(payload.TurnID, c.turn)
	switch cmp.Or(payload.Type, record.Type) {
	case "session_meta":
		turns.in(payload.ID, payload.Cwd, payload.Git.Branch)
		source, _ := payload.Source.(map[string]any)
		turns.where.Subagent = source["subagent"] != nil
	case "turn_context":
		turns.in("", payload.Cwd, "")
		turns.where.Model = cmp.Or(payload.Model, turns.where.Model)
	case "user_message":
		turns.prompt(c.turn, textOf(payload.Message))
	case "agent_message":
		turns.say(Message, textOf(payload.Message))
	case "compacted":
		turns.say(Compaction, textOf(payload.Message))
	case "turn_aborted":
		turns.turn.Interrupted = true
	case "item_completed":
		c.readItem(&payload.Item, turns)
	case "function_call":
		turns.call(payload.CallID, payload.Name, payload.Arguments)
		c.resume(payload.CallID, payload.Arguments, turns)
	case "custom_tool_call":
		// The other custom tool is a script, whose own calls are items.
		if payload.Name == "apply_patch" {
			turns.call(payload.CallID, payload.Name, payload.Input)
		}
	case "function_call_output", "custom_tool_call_output":
		c.readOutput(payload.CallID, payload.Output, turns)
	}
}

func (c *codexReader) readItem(item *codexItem, turns *turnBuilder) {
	failed := item.Status != "completed"
	switch item.Type {
	case "UserMessage":
		turns.prompt(c.turn, textOf(item.Content))
	case "AgentMessage":
		turns.say(Message, textOf(item.Content))
	case "Plan":
		turns.call(item.ID, "ExitPlanMode", oneArgument("plan", item.Text))
		turns.result(item.ID, nil, false)
	case "CommandExecution":
		maps.DeleteFunc(c.running, func(_ string, tool *Tool) bool { return tool.ID == item.ID })
		turns.call(item.ID, "Bash", oneArgument("command", commandLine(item.Command)))
		if item.Status == "declined" {
			turns.refuse(item.ID, "")
		}
		turns.result(item.ID, item.Output, failed)
	case "McpToolCall":
		turns.call(item.ID, "mcp__"+item.Server+"__"+item.Tool, item.Arguments)
		turns.result(item.ID, item.Result, failed)
	case "FileChange":
		for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
			change := item.Changes[path]
			turns.call(item.ID, "apply_patch", oneArgument("patch", "*** Update File: "+path+"\n"+change.Diff))
			turns.calls[item.ID].Written += clip(change.Content)
			if item.Status == "declined" {
				turns.refuse(item.ID, "")
			}
			turns.result(item.ID, nil, failed)
		}
	}
}

// resume makes a call that polls a running command stand for that command.
func (c *codexReader) resume(id string, args json.RawMessage, turns *turnBuilder) {
	process, _ := json.Marshal(decodeArguments(args)["session_id"])
	if tool := c.running[string(process)]; tool != nil {
		delete(c.running, string(process))
		turns.calls[id] = tool
	}
}

func (c *codexReader) readOutput(id string, output json.RawMessage, turns *turnBuilder) {
	var text string
	_ = json.Unmarshal(output, &text) // anything else is a list of blocks
	header, _, _ := strings.Cut(text, "\nOutput:")
	if _, process, ok := strings.Cut(header, "Process running with session ID "); ok && turns.calls[id] != nil {
		process, _, _ = strings.Cut(process, "\n")
		c.running[process] = turns.calls[id]
		delete(turns.calls, id)
		return
	}
	if strings.HasPrefix(text, `{"output":`) {
		output = json.RawMessage(text)
	}
	turns.result(id, output, strings.HasPrefix(text, "apply_patch verification failed"))
}

func oneArgument(name, value string) json.RawMessage {
	args, _ := json.Marshal(map[string]string{name: value}) // strings always encode
	return args
}

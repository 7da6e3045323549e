// Package event says what happened in a session, in the same terms for every
// agent, and reads the agents' transcripts into those terms.
package event

import "time"

// The agents whose transcripts can be read.
const (
	Claude  = "claude"
	Codex   = "codex"
	Gemini  = "gemini"
	Copilot = "copilot"
)

// Kind is the moment of a session that an event stands for.
type Kind string

// The kinds of event.
const (
	SessionStart Kind = "session_start"
	Prompt       Kind = "prompt"     // Text is what the user typed
	ToolStart    Kind = "tool_start" // the tool has not run yet
	ToolEnd      Kind = "tool_end"
	Message      Kind = "message"    // Text is what the agent said
	Compaction   Kind = "compaction" // Text is the agent's summary, if it gave one
	TurnEnd      Kind = "turn_end"   // Text is the agent's last message, if known
	SessionEnd   Kind = "session_end"
	// Interjection has what the user said within a turn, such as why they refused a call.
	Interjection Kind = "interjection"
)

// An Event is one thing that happened in a session.
type Event struct {
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent,omitempty"`
	Session string    `json:"session,omitempty"`
	// Turn is the agent's id for the turn, where it has one.
	Turn string `json:"turn,omitempty"`
	// Model is the model that the session runs on, where the agent names it.
	Model string `json:"model,omitempty"`
	// Dir is the agent's working folder.
	Dir        string `json:"dir,omitempty"`
	Branch     string `json:"branch,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Subagent marks what a subagent did or was told: never the user's word.
	Subagent bool `json:"subagent,omitempty"`
	// Synthetic marks a prompt that a program sent, such as another hook or a timer.
	// Some agents show that only at the turn's end, which then has the mark.
	Synthetic bool `json:"synthetic,omitempty"`
	// Request is a hash of a prompt, and at a turn's end of the last that the user
	// typed. Gemini CLI shows a synthetic prompt only in that the two differ.
	Request string `json:"request,omitempty"`
	// Cause is why a session started: startup, resume, clear or compact.
	Cause string `json:"cause,omitempty"`
	Text  string `json:"text,omitempty"`
	Tool  *Tool  `json:"tool,omitempty"`
	// Offset is where a transcript has a prompt that was read from it.
	Offset *int64 `json:"-"`
}

// Action is what a tool does, whatever the agent calls it.
type Action string

// The actions of tools.
const (
	Read     Action = "read"
	Edit     Action = "edit"
	Shell    Action = "shell"
	Search   Action = "search"
	Web      Action = "web"
	Delegate Action = "delegate" // hands a task to a subagent
	Memory   Action = "memory"   // one of memvault's own MCP tools; Name is the bare tool
	Propose  Action = "propose"  // puts the plan in Input before the user
	Ask      Action = "ask"      // puts the questions in Input to the user, whose answers are Output
	Remember Action = "remember" // writes to the memory that the agent's client keeps
	Other    Action = "other"
)

// A Tool is one call of a tool.
type Tool struct {
	// ID is the agent's id for the call, where it has one.
	ID     string   `json:"id,omitempty"`
	Name   string   `json:"name"`
	Action Action   `json:"action"`
	Paths  []string `json:"paths,omitempty"`
	// Searched is the file or folder that a search was confined to. It is not stored.
	Searched string `json:"-"`
	// Input is the command, pattern, address or task that the tool was given.
	Input string `json:"input,omitempty"`
	// Written is the text that an edit put into Paths[0].
	Written string `json:"written,omitempty"`
	Output  string `json:"output,omitempty"`
	Failed  bool   `json:"failed,omitempty"`
	// Refused marks a call that the user did not allow. It has also Failed.
	Refused bool `json:"refused,omitempty"`
	// OutcomeUnknown marks a command of which the agent did not say whether it failed.
	OutcomeUnknown bool `json:"outcome_unknown,omitempty"`
}

// A Turn is a prompt and all that the agent did about it, in order.
type Turn struct {
	Events []Event `json:"events"`
	// Interrupted says that the user stopped the agent before it had finished.
	Interrupted bool `json:"interrupted,omitempty"`
	// End is the offset in the transcript at which the next turn starts.
	End int64 `json:"-"`
}

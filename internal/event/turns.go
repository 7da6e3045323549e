package event

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	// maxText is how much of one text a turn holds: its head and its tail.
	maxText = 64 << 10
	// maxTurn is the size at which a turn is handed over unfinished.
	maxTurn = 8 << 20
	// eventSize stands for the memory of an event without its text.
	eventSize = 512
)

// A turnBuilder gathers a transcript's events into turns.
type turnBuilder struct {
	// where holds what the records so far say of the session, and the time.
	where  Event
	offset int64 // where the line being read starts

	turn     Turn
	size     int
	calls    map[string]*Tool // those that wait for their result, by id
	seen     map[string]bool  // ids of what a format writes more than once
	finished []Turn
}

func newTurnBuilder(agent string) *turnBuilder {
	b := &turnBuilder{where: Event{Agent: agent}}
	b.discard()
	return b
}

// at sets the time of the events that follow. One that cannot be read leaves
// them that of the record before.
func (b *turnBuilder) at(stamp timestamp) {
	if stamp == "" {
		return
	}
	if t, err := vault.ParseTime(string(stamp)); err == nil {
		b.where.Time = t
	}
}

// A timestamp is a time as text, or as a number of seconds or milliseconds.
type timestamp string

func (t *timestamp) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	whole, _, _ := strings.Cut(string(data), ".")
	*t = timestamp(whole)
	return nil
}

// in sets where the events that follow happen. Empty values change nothing.
func (b *turnBuilder) in(session, dir, branch string) {
	b.where.Session = cmp.Or(session, b.where.Session)
	b.where.Dir = cmp.Or(dir, b.where.Dir)
	b.where.Branch = cmp.Or(branch, b.where.Branch)
}

// prompt starts a turn, unless a subagent is being given its task.
func (b *turnBuilder) prompt(id, text string) {
	if b.where.Subagent {
		return
	}
	b.finish()
	b.where.Turn = id
	b.add(Prompt, Typed(text), nil)
	b.turn.Events[0].Offset = new(b.offset)
}

func (b *turnBuilder) say(kind Kind, text string) {
	if text = strings.TrimSpace(text); text != "" {
		b.add(kind, text, nil)
	}
}

// call notes that a tool was called. Its result makes the event.
func (b *turnBuilder) call(id, name string, args json.RawMessage) {
	tool := NewTool(name, args, nil)
	tool.ID, tool.Input, tool.Written = id, clip(tool.Input), clip(tool.Written)
	b.calls[id] = tool
	b.size += eventSize + len(tool.Input) + len(tool.Written)
}

func (b *turnBuilder) result(id string, result json.RawMessage, failed bool) {
	tool := b.calls[id]
	if tool == nil {
		return
	}
	delete(b.calls, id)
	tool.setResult(result)
	tool.Output, tool.Failed = clip(tool.Output), tool.Failed || failed
	b.size += len(tool.Output)
	b.add(ToolEnd, "", tool)
}

// refuse ends a call that the user did not allow, perhaps giving a reason.
func (b *turnBuilder) refuse(id, reason string) {
	if tool := b.calls[id]; tool != nil {
		tool.Refused = true
		b.result(id, nil, true)
	}
	b.say(Interjection, reason)
}

func (b *turnBuilder) add(kind Kind, text string, tool *Tool) {
	e := b.where
	e.Kind, e.Text, e.Tool = kind, clip(text), tool
	b.turn.Events = append(b.turn.Events, e)
	b.size += eventSize + len(e.Text)
}

// finish ends the turn being read. One in which nothing was said or done, such
// as a command that the client handled itself, is dropped.
func (b *turnBuilder) finish() {
	for _, id := range slices.Sorted(maps.Keys(b.calls)) {
		b.add(ToolStart, "", b.calls[id])
	}
	if events := b.turn.Events; len(events) > 1 || len(events) == 1 && (events[0].Kind != Prompt || events[0].Text != "") {
		b.turn.End = b.offset
		b.finished = append(b.finished, b.turn)
	}
	b.discard()
}

func (b *turnBuilder) discard() {
	b.turn, b.size = Turn{}, 0
	b.calls, b.seen = map[string]*Tool{}, map[string]bool{}
}

// yieldFinished hands over the finished turns, and reports whether to go on.
func (b *turnBuilder) yieldFinished(yield func(Turn, error) bool) bool {
	finished := b.finished
	b.finished = nil
	for _, turn := range finished {
		if !yield(turn, nil) {
			return false
		}
	}
	return true
}

// full reports whether the turn should be handed over unfinished. It waits for
// the results of the calls in it, unless those never seem to come.
func (b *turnBuilder) full() bool {
	return b.size > maxTurn && len(b.calls) == 0 || b.size > 2*maxTurn
}

// clip returns the head and the tail of a long text. It cuts between words, so
// that no half of a secret is left for redaction to miss, and drops the tail if
// something private may have begun in the part that it leaves out.
func clip(text string) string {
	if len(text) <= maxText {
		return text
	}
	head, tail := textutil.Head(text, maxText/2), textutil.Tail(text, maxText/2)
	if mentionsPrivate(text[len(head) : len(text)-len(tail)]) {
		tail = ""
	}
	return head + "\n…\n" + tail
}

func mentionsPrivate(text string) bool {
	return strings.Contains(text, "PRIVATE KEY") || strings.Contains(strings.ToLower(text), "<private")
}

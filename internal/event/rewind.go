package event

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
)

// Rewound returns the offsets of the records of a transcript that the user has
// undone, such as with /rewind. Transcripts only grow, so those are still there.
func Rewound(r io.ReadSeeker, agent string) ([]int64, error) {
	_, agent, err := readHeader(r, agent)
	if err != nil {
		return nil, err
	}
	var history history
	switch agent {
	case Claude:
		history = &claudeHistory{parents: map[string]string{}}
	case Codex:
		history = new(codexHistory)
	case Gemini:
		history = new(geminiHistory)
	default:
		return nil, nil
	}
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	lines := newLineReader(r, 0)
	for offset := int64(0); lines.next(); offset = lines.offset {
		history.read(skim(lines.line), offset)
	}
	return history.undone(), lines.err
}

// A history follows which records of one agent's transcript still stand.
type history interface {
	read(line []byte, offset int64)
	undone() []int64
}

// A place is a record's id, and where the transcript has it.
type place struct {
	id     string
	offset int64
}

// A claudeHistory is a tree of records. What stands is the path to the last.
type claudeHistory struct {
	parents map[string]string
	users   []place
	last    string
}

func (h *claudeHistory) read(line []byte, offset int64) {
	var record struct {
		Type, UUID, LogicalParentUUID string
		ParentUUID                    json.RawMessage
		IsSidechain, IsCompactSummary bool
	}
	if json.Unmarshal(line, &record) != nil || record.UUID == "" || record.ParentUUID == nil || record.IsSidechain {
		return
	}
	var parent string
	_ = json.Unmarshal(record.ParentUUID, &parent) // null is the root
	if parent == "" && (record.Type == "system" || record.IsCompactSummary) {
		parent = cmp.Or(h.last, record.LogicalParentUUID) // a compaction undoes nothing
	}
	if _, repeated := h.parents[record.UUID]; !repeated {
		h.parents[record.UUID] = parent
	}
	if record.Type == "user" {
		h.users = append(h.users, place{record.UUID, offset})
	}
	if record.Type == "user" || record.Type == "assistant" {
		h.last = record.UUID
	}
}

// undone returns the user's records that branch off the standing path. Where a
// record is missing there is no telling, and what came before it stands.
func (h *claudeHistory) undone() []int64 {
	standing := map[string]bool{}
	for id, known := h.last, true; known && !standing[id]; id, known = h.parents[id] {
		standing[id] = true
	}
	var offsets []int64
	branches := map[string]bool{}
	for _, user := range h.users {
		if !standing[user.id] && h.branchesOff(user.id, standing, branches) {
			offsets = append(offsets, user.offset)
		}
	}
	return offsets
}

// branchesOff reports whether a standing record is above id. It remembers the
// answer for each record on the way, so that all of them cost one pass.
func (h *claudeHistory) branchesOff(id string, standing, answers map[string]bool) bool {
	var path []string
	answer := false
	for known := true; known; id, known = h.parents[id] {
		earlier, answered := answers[id]
		if answered || standing[id] {
			answer = earlier || standing[id]
			break
		}
		answers[id] = false
		path = append(path, id)
	}
	for _, id := range path {
		answers[id] = answer
	}
	return answer
}

// A codexHistory is a stack of prompts, off which a rollback takes some.
type codexHistory struct {
	prompts, dropped []int64
}

func (h *codexHistory) read(line []byte, offset int64) {
	var record struct {
		Payload struct {
			Type  string
			Turns int `json:"num_turns"`
			Item  struct{ Type string }
		}
	}
	if !bytes.Contains(line, []byte(`"event_msg"`)) || json.Unmarshal(line, &record) != nil {
		return
	}
	switch payload := record.Payload; {
	case payload.Type == "user_message", payload.Type == "item_completed" && payload.Item.Type == "UserMessage":
		h.prompts = append(h.prompts, offset)
	case payload.Type == "thread_rolled_back" && payload.Turns > 0:
		kept := max(0, len(h.prompts)-payload.Turns)
		h.dropped = append(h.dropped, h.prompts[kept:]...)
		h.prompts = h.prompts[:kept]
	}
}

func (h *codexHistory) undone() []int64 { return h.dropped }

// A geminiHistory is a list of messages, which a rewind cuts before one of them.
type geminiHistory struct {
	messages []place
	dropped  []int64
}

func (h *geminiHistory) read(line []byte, offset int64) {
	var record struct {
		ID       string
		RewindTo string `json:"$rewindTo"`
	}
	if json.Unmarshal(line, &record) != nil {
		return
	}
	if record.ID != "" {
		h.messages = append(h.messages, place{record.ID, offset})
	}
	if record.RewindTo == "" {
		return
	}
	if at := slices.IndexFunc(h.messages, func(p place) bool { return p.id == record.RewindTo }); at >= 0 {
		for _, message := range h.messages[at:] {
			h.dropped = append(h.dropped, message.offset)
		}
		h.messages = h.messages[:at]
	}
}

func (h *geminiHistory) undone() []int64 { return h.dropped }

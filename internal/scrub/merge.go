package scrub

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/event"
)

// merge joins the two accounts of a turn in the transcript's order. Only the
// journal has a subagent's calls, and what the agent has yet to write down.
func (s *Scrubber) merge(recorded, told []event.Event) []event.Event {
	calls := map[string][]int{}
	for i, e := range told {
		if e.Tool != nil && e.Tool.ID != "" {
			calls[e.Tool.ID] = append(calls[e.Tool.ID], i)
		}
	}
	scrubbed := make([]bool, len(told))
	// before holds the journal's own events by the transcript's that they precede.
	before := make([][]event.Event, len(told))
	var waiting []event.Event
	var end event.Event
	for _, e := range recorded {
		switch {
		case e.Subagent, e.Kind == event.Compaction && !slices.ContainsFunc(told, isCompaction):
			waiting = append(waiting, e)
		case e.Kind == event.TurnEnd:
			end = e
		case e.Tool != nil:
			same := calls[e.Tool.ID]
			if len(same) == 0 {
				same = s.findCall(e.Tool, told, scrubbed)
			}
			if len(same) == 0 {
				waiting = append(waiting, e)
				continue
			}
			for _, i := range same {
				told[i].Branch, told[i].Time = e.Branch, cmp.Or(told[i].Time, e.Time)
			}
			i := same[0]
			before[i], waiting = append(before[i], waiting...), nil
			if len(same) == 1 && !scrubbed[i] && told[i].Tool.Action == e.Tool.Action {
				// Redacting is most of the work, and the hook has done it.
				tool := *e.Tool
				tool.Failed = tool.Failed || told[i].Tool.Failed
				tool.Refused = told[i].Tool.Refused
				told[i].Kind, told[i].Tool, told[i].Dir, scrubbed[i] = e.Kind, &tool, e.Dir, true
			}
		}
	}

	var merged []event.Event
	for i, e := range told {
		keep := true
		if !scrubbed[i] {
			e, keep = s.Scrub(e)
		}
		if merged = append(merged, before[i]...); keep {
			merged = append(merged, e)
		}
	}
	return finish(merged, waiting, end)
}

// finish adds the events that follow the last call in the transcript, and the
// agent's last message if the transcript lacks it.
func finish(merged, waiting []event.Event, end event.Event) []event.Event {
	// Gemini's turn end holds all of the turn's messages, joined.
	if last := len(merged) - 1; last >= 0 && merged[last].Kind == event.Message &&
		(end.Text == "" || strings.HasSuffix(strings.TrimSpace(end.Text), strings.TrimSpace(merged[last].Text))) {
		return slices.Insert(merged, last, waiting...)
	}
	if merged = append(merged, waiting...); end.Text != "" {
		merged = append(merged, end)
	}
	return merged
}

func isCompaction(e event.Event) bool { return e.Kind == event.Compaction }

// findCall finds the first call not yet taken that did the same, for agents
// whose hooks give no ids.
func (s *Scrubber) findCall(call *event.Tool, told []event.Event, taken []bool) []int {
	for i, e := range told {
		if taken[i] || e.Tool == nil || e.Tool.Action != call.Action {
			continue
		}
		other, _ := s.tool(event.Tool{Action: e.Tool.Action, Input: e.Tool.Input, Paths: e.Tool.Paths}, e.Dir)
		if other.Input == call.Input && slices.Equal(other.Paths, call.Paths) {
			return []int{i}
		}
	}
	return nil
}

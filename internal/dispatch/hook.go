// Package dispatch is what memvault does at an agent's event: the hook's own
// work, and that of the detached child which the hook may start.
package dispatch

import (
	"context"
	"errors"

	"memvault/internal/capture"
	"memvault/internal/event"
	"memvault/internal/memory"
)

// A Reply is what a hook hands back to the agent.
type Reply struct {
	// Context is text for the model.
	Context string
	// Notice is one line for the person, which the model does not see.
	Notice string
}

// Channels says which parts of a Reply one call of a hook can deliver.
type Channels struct {
	Context, Notice bool
}

// Hook observes an event, and replies through the channels that are open.
// Either can fail without the other.
func Hook(ctx context.Context, m *memory.Memory, e event.Event, open Channels) (Reply, error) {
	e = e.Bounded()
	service := capture.New(m)
	observed := service.Observe(e)
	if errors.Is(observed, capture.ErrDuplicate) {
		return Reply{}, nil
	}
	hasWork := service.HasWork(e)

	var reply Reply
	var recalled error
	// Without the channel, recall would count its notes as told, though nobody heard them.
	if open.Context {
		injection, err := m.Recall(e)
		if len(injection.IDs) > 0 && observed == nil {
			observed = service.ObserveRecall(e, injection.IDs)
		}
		reply.Context, recalled = injection.Text, err
	}
	if open.Notice && !e.Subagent {
		n := notifier{ctx: ctx, m: m, event: e}
		reply.Notice = n.line()
		// The person's own commit is a moment to ask the model too.
		hasWork = hasWork || n.committed && e.Kind == event.Prompt
	}
	if hasWork || m.Behind() {
		m.StartBackground()
	}
	return reply, errors.Join(observed, recalled)
}

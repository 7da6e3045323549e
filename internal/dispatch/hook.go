// Package dispatch is what memvault does at an agent's event: the hook's own
// work, and that of the detached child which the hook may start.
package dispatch

import (
	"context"
	"errors"

	"memvault/internal/capture"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/recall"
)

// A Reply is what a hook hands back to the agent.
type Reply struct {
	// Context is text for the model.
	Context string
	// Notice is one line for the person, which the model does not see.
	Notice string
	// NeedsBackground says that the hook has left work for StartBackground.
	NeedsBackground bool
}

// Channels says which parts of a Reply one call of a hook can deliver.
type Channels struct {
	Context, Notice bool
	// MaxTokens, if it is not 0, is all the room that is left for Context.
	MaxTokens int
}

// Hook observes an event, and replies through the channels that are open.
// Either can fail without the other.
func Hook(ctx context.Context, store *memory.Store, e event.Event, open Channels) (Reply, error) {
	e = e.Bounded()
	service := capture.New(store)
	observed := service.Observe(e)
	if errors.Is(observed, capture.ErrDuplicate) {
		return Reply{}, nil
	}

	reply := Reply{NeedsBackground: service.HasWork(e)}
	var recalled error
	// Without the channel, recall would count its notes as told, though nobody heard them.
	if open.Context {
		injection, err := recall.At(ctx, store.Env, recall.Request{Event: e, MaxTokens: open.MaxTokens})
		if len(injection.IDs) > 0 && observed == nil {
			observed = service.ObserveRecall(e, injection.IDs)
		}
		reply.Context, recalled = injection.Text, err
		reply.NeedsBackground = reply.NeedsBackground || injection.NeedsUpkeep
	}
	if open.Notice && !e.Subagent {
		n := notifier{ctx: ctx, env: store.Env, event: e}
		reply.Notice = n.line()
		// The person's own commit is a moment to ask the model too.
		reply.NeedsBackground = reply.NeedsBackground || n.committed && e.Kind == event.Prompt
	}
	return reply, errors.Join(observed, recalled)
}

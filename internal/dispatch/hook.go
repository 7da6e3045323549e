// Package dispatch is what memvault does at an agent's event: the hook's own
// work, and that of the detached child which the hook may start.
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"memvault/internal/activity"
	"memvault/internal/capture"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/warn"
	"memvault/vault"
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
	// NoticesWait says that where this call cannot tell the person of a recall, a later one may.
	NoticesWait bool
	// MaxTokens, if it is not 0, is all the room that is left for Context.
	MaxTokens int
}

// roomAfter returns MaxTokens for what follows a text. A token is at most four bytes.
func (c Channels) roomAfter(text string) int {
	const most = 9_900 / 4
	if text == "" {
		return c.MaxTokens
	}
	return max(1, cmp.Or(c.MaxTokens, most)-len(text)/4-1)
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
	var told []*memory.Result
	var recalled error
	// Without the channel, recall would count its notes as told, though nobody heard them.
	if open.Context {
		warning, warnErr := warn.At(ctx, store.Env, e)
		injection, err := recall.At(ctx, store.Env, recall.Request{Event: e, MaxTokens: open.roomAfter(warning.Text)})
		if len(injection.IDs) > 0 && observed == nil {
			observed = service.ObserveRecall(e, injection.IDs)
		}
		reply.Context = strings.TrimSpace(warning.Text + "\n" + injection.Text)
		told, recalled = warning.With(injection.Told), errors.Join(warnErr, err)
		reply.NeedsBackground = reply.NeedsBackground || injection.NeedsUpkeep
	}
	stored := storedBy(e)
	if stored != "" {
		entry := activity.Entry{Time: store.Now(), Agent: e.Agent, Session: e.Session, Saved: []string{stored}}
		recalled = errors.Join(recalled, activity.Record(store.State, entry))
	}
	if open.NoticesWait && !open.Notice && !e.Subagent {
		recalled = errors.Join(recalled, postponeRecalled(store.Env, e, told))
	}
	if open.Notice && !e.Subagent {
		n := notifier{ctx: ctx, env: store.Env, event: e, told: told, stored: stored, waiting: open.NoticesWait}
		reply.Notice = n.line()
		// The person's own commit is a moment to ask the model too.
		reply.NeedsBackground = reply.NeedsBackground || n.committed && e.Kind == event.Prompt
	}
	return reply, errors.Join(observed, recalled)
}

// storedBy returns the id of the note that the agent has just saved itself, or "".
func storedBy(e event.Event) string {
	t := e.Tool
	if t == nil || t.Failed {
		return ""
	}
	var id string
	switch {
	case t.Action == event.Memory && strings.HasPrefix(t.Name, "mem_") && t.Name != "mem_query":
		_, id, _ = strings.Cut(t.Output, "Saved ")
	case t.Action == event.Shell && strings.Contains(t.Input, "memvault note add"):
		id = t.Output
	}
	if words := strings.Fields(id); len(words) > 0 && vault.IsGeneratedID(words[0]) {
		return words[0]
	}
	return ""
}

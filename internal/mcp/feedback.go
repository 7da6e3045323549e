package mcp

import (
	"errors"
	"fmt"
	"strings"

	"memvault/internal/curate"
	"memvault/internal/memory"
)

func feedbackTool() tool {
	return tool{
		name:        "mem_feedback",
		description: "Judge a note you were shown.",
		effect:      adds,
		params: []param{
			{name: "id", kind: text, required: true},
			{name: "verdict", kind: text, required: true, description: "wrong, unhelpful, or confirmed: still true of its changed code"},
			{name: "reason", kind: text},
			{name: "correction", kind: text, description: "Title of what holds instead"},
		},
		run: with(memFeedback),
	}
}

type feedbackArgs struct {
	ID, Verdict, Reason, Correction string
}

func memFeedback(c call, args feedbackArgs) (string, error) {
	store, err := c.env.Store()
	if err != nil {
		return "", err
	}
	verdict := strings.ToLower(strings.TrimSpace(args.Verdict))
	if verdict != "wrong" && args.Correction != "" {
		return "", errors.New("a correction goes with the verdict wrong; nothing was changed")
	}
	switch verdict {
	case "wrong":
		return c.object(store, args)
	case "unhelpful":
		n, err := curate.Unhelpful(c.ctx, store, args.ID, false)
		if err != nil {
			return "", err
		}
		return n.ID + " will be recalled less often on this machine.", nil
	case "confirmed":
		n, err := store.Edit(c.ctx, args.ID, memory.Changes{Confirm: true})
		if err != nil {
			return "", err
		}
		return strings.TrimSpace("Confirmed " + n.ID + " in " + n.Path + " against the code as it is.\n" + n.Notice), nil
	}
	return "", errors.New("verdict is one of wrong, unhelpful and confirmed")
}

func (c call) object(store *memory.Store, args feedbackArgs) (string, error) {
	wrong, isTeams, err := curate.Target(c.ctx, store, args.ID)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(args.Correction) == "" {
		if isTeams {
			return "", fmt.Errorf("%s is a decision that the team has merged, so nothing was changed. "+
				"Call mem_feedback again with a correction that says what holds instead", wrong.ID)
		}
		if c.exposure.Forbids(wrong.Note) {
			args.Reason = "" // it may repeat what is more private than this note
		}
	}
	n, err := curate.Object(c.ctx, store, curate.Objection{
		ID: wrong.Path, Reason: args.Reason, Correction: args.Correction,
		Source: c.source(), Inbox: c.env.ConfinesToInbox(c.exposure), Encrypt: c.exposure.Encrypted,
	})
	switch {
	case err != nil:
		return "", err
	case n.ID == wrong.ID:
		return strings.TrimSpace("Deprecated " + n.ID + " in " + n.Path + "\n" + n.Notice), nil
	case n.InInbox() && !wrong.InInbox():
		return saved(n) + "\nIt stays on this machine. For the team, " + wrong.ID + " stands until the user runs `memvault keep " + n.ID + "`.", nil
	case isTeams:
		return saved(n) + "\nIt supersedes " + wrong.ID + " once the team has merged it.", nil
	}
	return saved(n) + "\nIt supersedes " + wrong.ID + ".", nil
}

package dispatch

import (
	"context"
	"fmt"
	"strings"

	"memvault/index"
	"memvault/internal/drafts"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/scrub"
	"memvault/internal/state"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A notifier words what the person should hear at one event.
type notifier struct {
	ctx   context.Context
	env   *memory.Env
	event event.Event
	// committed is set if the worktree has had a commit or a push since a hook last looked.
	committed bool
}

// line returns the notice, which is usually "".
func (n *notifier) line() string {
	parts := []string{n.spending()}
	if n.env.Config.Recall.Notices {
		parts = append(parts, n.saved(), n.leftBehind())
	}
	if parts = textutil.Unique(parts); len(parts) == 0 {
		return ""
	}
	return textutil.OneLine("memvault: " + strings.Join(parts, " "))
}

// spending says, once on a machine, what the default writer costs. The hooks may
// have come with a clone, and the person may never have run init.
func (n *notifier) spending() string {
	e := n.event
	if n.env.Config.Extract.With != "auto" || e.Tool != nil {
		return ""
	}
	told, err := state.SpendingNoticeFile()
	if err != nil || fsutil.Exists(told) {
		return ""
	}
	if _, err := llm.New(n.env.Config.Extract, llm.OriginOf(e)); err != nil {
		return ""
	}
	if state.WriteFile(told, nil) != nil {
		return "" // or it would be said at every prompt
	}
	return Spending
}

// Spending says what the default writer costs, and how to turn it off.
const Spending = "Your agent's own model writes the notes, in the background and on your account: " +
	"once or twice a session, for about 3% of its tokens. " +
	"`memvault stats` shows the spend, and `memvault config set --user extract.with rules` turns it off."

// saved names the notes that were written since the person last heard.
func (n *notifier) saved() string {
	const mostNamed, titleLength = 3, 80
	ids := n.env.Journals().TakeNews(scrub.Tilde(n.env.Root))
	if t := n.event.Tool; t != nil && t.Action == event.Memory && t.Name == "mem_store" && !t.Failed {
		ids = append(ids, savedID(t.Output))
	}
	if len(ids) == 0 {
		return ""
	}
	var named []string
	err := n.env.For(memory.Audience{Masked: true}).Read(n.ctx, index.Hook, func(v *memory.View) error {
		for _, id := range textutil.Unique(ids) {
			if r := v.ByID(id); r != nil {
				named = append(named, fmt.Sprintf("“%s” (%s)", textutil.Clip(r.Title, titleLength), placeOf(r.Note)))
			}
		}
		return nil
	})
	if err != nil {
		n.env.Log.Info("cannot read the new notes", "error", err)
	}
	switch {
	case len(named) == 0:
		return ""
	case len(named) > mostNamed:
		return fmt.Sprintf("Saved %s and %d more.", strings.Join(named[:mostNamed], ", "), len(named)-mostNamed)
	}
	return "Saved " + strings.Join(named, ", ") + "."
}

// savedID returns the id in mem_store's answer.
func savedID(answer string) string {
	_, rest, _ := strings.Cut(answer, "Saved ")
	id, _, _ := strings.Cut(rest, " ")
	return id
}

func placeOf(note *vault.Note) string {
	if note.InInbox() {
		return note.ID + ", in the inbox"
	}
	return note.ID
}

// leftBehind counts this branch's notes that a commit or a push went without.
// Git's logs tell of both, whoever made them and by whatever command.
func (n *notifier) leftBehind() string {
	e, repo := n.event, n.env.Repo
	ranCommand := e.Kind == event.ToolEnd && e.Tool != nil && e.Tool.Action == event.Shell
	if repo == nil || e.Tool != nil && !ranCommand || !n.env.Journals().Changed(scrub.Tilde(n.env.Root), repo.SharingSig()) {
		return ""
	}
	shared := repo.LastShared()
	n.committed = !shared.IsZero()
	if !n.committed {
		return ""
	}
	uncommitted, err := drafts.OnBranch(n.ctx, n.env)
	if err != nil {
		n.env.Log.Info("cannot look for uncommitted notes", "error", err)
	}
	count := 0
	for _, draft := range uncommitted {
		if !draft.Created.After(shared) {
			count++
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("Left out of git: %s of this branch; run `memvault commit`.", textutil.Plural(count, "note"))
}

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
	"memvault/internal/redact"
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
	// told are the notes that the agent is given, and stored is the id of one that it has saved.
	told   []*memory.Result
	stored string
	// waiting says that an earlier hook may have left the news of a recall.
	waiting bool
	// committed is set if the worktree has had a commit or a push since a hook last looked.
	committed bool
}

// line returns the notice, which is usually "".
func (n *notifier) line() string {
	parts := []string{n.spending()}
	if n.env.Config.Recall.Notices {
		parts = append(parts, n.recalled(), n.saved(), n.leftBehind())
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
	"once or twice a session, for 2 to 3% of its tokens. " +
	"`memvault stats` shows the spend, and `memvault config set --user extract.with rules` turns it off."

// recalled names the notes that the agent is given.
func (n *notifier) recalled() string {
	told := n.told
	if n.waiting {
		told = append(n.find(n.env.Journals().TakeNews(recalledIn(n.event))), told...)
	}
	if n.event.Kind == event.SessionStart && len(n.told) > 1 {
		return fmt.Sprintf("Recalled %d notes; `memvault log` lists them.", len(told))
	}
	named := make([]string, len(told))
	for i, r := range told {
		named[i] = nameOf(r.Title, r.ID)
	}
	return sentence("Recalled", named, 2)
}

// postponeRecalled leaves the news of a recall for the session's next hook that can show it.
func postponeRecalled(env *memory.Env, e event.Event, told []*memory.Result) error {
	if !env.Config.Recall.Notices {
		return nil
	}
	ids := make([]string, len(told))
	for i, r := range told {
		ids[i] = r.ID
	}
	return env.Journals().AddNews(recalledIn(e), ids)
}

func recalledIn(e event.Event) string { return "recalled in " + e.Session }

// saved names the notes that were written since the person last heard.
func (n *notifier) saved() string {
	ids := n.env.Journals().TakeNews(scrub.Tilde(n.env.Root))
	if n.stored != "" {
		ids = append(ids, n.stored)
	}
	var saved, retired []string
	for _, r := range n.find(ids) {
		if name := nameOf(r.Title, placeOf(r.Note)); r.Retired() {
			retired = append(retired, name)
		} else {
			saved = append(saved, name)
		}
	}
	return strings.TrimSpace(sentence("Saved", saved, 3) + " " + sentence("Retired", retired, 3))
}

func (n *notifier) find(ids []string) []*memory.Result {
	if len(ids) == 0 {
		return nil
	}
	var found []*memory.Result
	err := n.env.For(memory.Audience{Masked: true}).ReadWithDocuments(n.ctx, index.Hook, func(v *memory.View) error {
		for _, id := range textutil.Unique(ids) {
			if r := v.ByID(id); r != nil {
				found = append(found, r)
			}
		}
		return nil
	})
	if err != nil {
		n.env.Log.Info("cannot read the notes of a notice", "error", err)
	}
	return found
}

func nameOf(title, id string) string {
	const longest = 80
	return redact.Visible(fmt.Sprintf("“%s” (%s)", textutil.Clip(title, longest), textutil.Clip(id, longest)))
}

func sentence(verb string, named []string, most int) string {
	switch {
	case len(named) == 0:
		return ""
	case len(named) > most:
		return fmt.Sprintf("%s %s and %d more.", verb, strings.Join(named[:most], ", "), len(named)-most)
	}
	return verb + " " + strings.Join(named, ", ") + "."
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
	if repo == nil || e.Tool != nil && !ranCommand || !n.env.Journals().Changed(scrub.Tilde(n.env.Root), repo.Reflog().SharingSig()) {
		return ""
	}
	shared := repo.Reflog().LastShared()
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

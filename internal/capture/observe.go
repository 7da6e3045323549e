package capture

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"memvault/internal/event"
	"memvault/internal/journal"
	"memvault/internal/llm"
	"memvault/internal/proc"
	"memvault/internal/redact"
	"memvault/internal/repo"
	"memvault/internal/scrub"
	"memvault/internal/shell"
	"memvault/internal/workspace"
)

// ErrDuplicate is Observe's answer to the second delivery of an event.
var ErrDuplicate = journal.ErrDuplicate

// Observe appends an event, as an agent reported it, to its session's journal.
func (c *Service) Observe(e event.Event) error {
	if c.store.Config.ReadOnly != nil {
		return c.store.Config.ReadOnly
	}
	if e.Time.IsZero() {
		e.Time = c.store.Now()
	}
	e.Dir = cmp.Or(e.Dir, c.store.Dir)
	place := c.store.Around(e)
	worked := changedByShell(e, place)
	if worked.Repo != nil && e.Branch == "" {
		e.Branch = branchOf(e, worked.Repo)
	}
	entry := journal.Entry{Tree: scrub.Tilde(worked.Root), ShellEdit: worked.Root != place.Root, Caller: proc.Caller()}
	if e.Tool == nil && !e.Subagent {
		entry.Origin = llm.OriginOf(e)
		entry.Origin.Dir = scrub.Tilde(entry.Origin.Dir)
		entry.Origin.Transcript = scrub.Tilde(entry.Origin.Transcript)
	}
	if e.Kind == event.Prompt {
		if info, err := os.Stat(e.Transcript); err == nil {
			entry.TranscriptSize = info.Size()
		}
	}

	j := c.journals.Journal(e.Agent, e.Session)
	scrubber := c.scrubber(place, e.Dir, j.Redactor())
	var keep bool
	entry.Event, keep = scrubber.Scrub(e)
	err := j.SaveSecrets(scrubber.Redactor)
	if keep {
		err = errors.Join(j.Append(entry), err)
	}
	return err
}

// changedByShell returns the other worktree in which a command last committed or edited files, or else here.
func changedByShell(e event.Event, here workspace.Workspace) workspace.Workspace {
	t := e.Tool
	if e.Kind != event.ToolEnd || t == nil || t.Action != event.Shell || here.Repo == nil || len(here.Repo.OtherWorktrees()) == 0 {
		return here
	}
	if t.Failed && shell.CommitBranch(t.Output) == "" { // a push may fail after its commit
		return here
	}
	for _, folder := range slices.Backward(shell.ChangedFolders(t.Input, e.Dir)) {
		if there := here.WorktreeAt(folder); there.Root != here.Root {
			return there
		}
	}
	return here
}

// branchOf returns the branch that an event happened on. One command may commit and then leave it.
func branchOf(e event.Event, r *repo.Repo) string {
	t := e.Tool
	if e.Kind != event.ToolEnd || t == nil || t.Action != event.Shell || t.Failed || len(shell.Commits(t.Input)) == 0 {
		return r.Branch()
	}
	return cmp.Or(r.Reflog().LeftAfterCommit(), r.Branch())
}

// ObserveRecall records that notes were injected at an event, so that the model
// does not take the agent's repeating them for a finding.
func (c *Service) ObserveRecall(e event.Event, ids []string) error {
	entry := journal.Entry{Event: event.Event{Kind: journal.Recalled, Time: c.store.Now()}, Notes: ids}
	return c.journals.Journal(e.Agent, e.Session).Append(entry)
}

// HasWork reports whether an event that was just observed gives Distill or Ask
// something to do.
func (c *Service) HasWork(e event.Event) bool {
	j := c.journals.Journal(e.Agent, e.Session)
	switch e.Kind {
	case event.SessionStart:
		return len(c.journals.Pending()) > 0 || len(c.journals.Waiting()) > 0
	case event.TurnEnd:
		return j.IsPending()
	case event.Compaction, event.SessionEnd:
		return j.IsPending() || j.IsWaiting()
	}
	return false
}

// scrubber returns the one for an agent that works on a tree from the folder dir.
func (c *Service) scrubber(place workspace.Workspace, dir string, redactor *redact.Session) *scrub.Scrubber {
	tree := scrub.NewTree(place.Root, place.Repo, dir)
	tree.Vault = place.PathOf("")
	return &scrub.Scrubber{Tree: tree, Settings: c.store.Config.Capture, Redactor: redactor}
}

package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/extract"
	"memvault/internal/fsutil"
	"memvault/internal/journal"
	"memvault/internal/llm"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A distiller makes notes of turns, live or imported, during one run.
type distiller struct {
	m *Memory
	// model is nil when the rules write the notes.
	model *llm.Client
	// importing is nil for live capture.
	importing *TranscriptOptions

	trees   map[string]*tree
	written []*vault.Note
	report  ImportReport
}

func (m *Memory) newDistiller() *distiller {
	return &distiller{m: m, trees: map[string]*tree{}, written: []*vault.Note{}, report: ImportReport{Skipped: map[string]int{}}}
}

// load returns what is known of a session. If that is damaged, the session is
// read again from its start, and finds its notes by their ids.
func (d *distiller) load(j journal.Journal) (*session, error) {
	s := newSession(j)
	err := j.LoadState(s)
	if errors.Is(err, journal.ErrDamaged) || slices.Contains(s.Notes, nil) {
		d.m.Log.Warn("a session is read again", "error", err)
		return newSession(j), nil
	}
	return s, err
}

func (d *distiller) save(s *session) error {
	if d.importing != nil && d.importing.DryRun {
		return nil
	}
	return s.journal.SaveState(s)
}

// take drafts the notes of the turn that ends at the offset end.
func (d *distiller) take(ctx context.Context, s *session, turn event.Turn, end int64) (err error) {
	defer func() {
		// The turn would be there again next time, and block all that follow it.
		if cause := recover(); cause != nil {
			d.m.Log.Error("cannot distil a turn", "error", fmt.Sprint(cause))
		}
	}()
	if len(turn.Events) == 0 || turn.Events[0].Kind == event.Prompt && strings.Contains(turn.Events[0].Text, extract.Opening) {
		return nil
	}
	tree := d.tree(s.Tree)
	s.noteOwnSummary(turn)

	var byModel []distill.Draft
	worthwhile := d.model != nil && s.Rules.Worthwhile(turn)
	answered := false
	// A turn whose call was cut short by a kill gets no second one.
	if worthwhile && s.Asked != end {
		s.Asked = end
		if err := d.save(s); err != nil {
			return err
		}
		byModel, err = d.ask(ctx, s, turn)
		if answered = err == nil; ctx.Err() != nil {
			return ctx.Err()
		} else if !answered {
			d.m.Log.Warn("the rules write this turn's notes", "error", err)
			d.report.Warnings = textutil.Unique(append(d.report.Warnings, "the rules stood in for the model: "+err.Error()))
		}
	}

	// The rules see every turn, so that they can take over at any.
	for _, draft := range s.Rules.Next(turn, distill.Options{Language: tree.Config.Language, Recalled: s.Recalled}) {
		switch covered := slices.Contains(s.Covered, draft.Key); {
		case draft.Withdrawn:
			if draft.Key != distill.SummaryKey || !covered || s.Rules.Summarized {
				s.put(draft, "")
			}
		case answered && !covered:
			s.Covered = append(s.Covered, draft.Key)
		case !answered && (!covered || worthwhile):
			s.put(tree.anchored(draft), s.Agent+"/rules")
		}
	}
	for _, draft := range byModel {
		if draft.Key != distill.SummaryKey || !s.Rules.Summarized {
			s.put(tree.anchored(draft), s.Agent+"/"+d.model.Name())
		}
	}
	return nil
}

func (d *distiller) ask(ctx context.Context, s *session, turn event.Turn) ([]distill.Draft, error) {
	const mostDecisions, mostText = 8, 2000
	tree := d.tree(s.Tree)
	question := extract.Question{Turn: turn, Language: tree.Config.Language, Earlier: s.drafts(), Attended: d.importing != nil}
	about := turn.Events[0].Text + "\n" + turn.Events[len(turn.Events)-1].Text
	err := tree.read(index.Hook, func(r *reader) error {
		question.Decisions = nil
		filter := index.Filter{Types: []string{vault.Decision}, ExceptState: index.StateRetired}
		for hit := range r.Search(about[:min(len(about), mostText)], filter) {
			if n := r.card(hit.Doc); n != nil && len(n.SupersededBy) == 0 && !n.Encrypted {
				n.Title = tree.Scrub(n.Title)
				if question.Decisions = append(question.Decisions, n); len(question.Decisions) == mostDecisions {
					break
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return question.Drafts(ctx, d.model)
}

// tree returns the worktree at root. One that has since been removed, or has no
// vault, hands its notes to the worktree that the distiller runs in.
func (d *distiller) tree(root string) *tree {
	if d.trees[root] == nil {
		m := d.m
		if dir := fsutil.ExpandHome(root); dir != m.Root && m.Repo != nil {
			if other, err := Open(Options{Dir: dir}); err == nil && other.State.Shared == m.State.Shared {
				m = other
			}
		}
		d.trees[root] = newTree(m, d.importing != nil)
	}
	return d.trees[root]
}

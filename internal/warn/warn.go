// Package warn tells an agent that its edit goes against a note: it has added a
// forbidden line, or changed the lines of a decision or a fix. It refuses nothing.
package warn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/guard"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A Warning is text for an agent, and the notes in it.
type Warning struct {
	Text string
	Told []*memory.Result
}

// With returns the notes that were told, and then the others among some.
func (w Warning) With(others []*memory.Result) []*memory.Result {
	return slices.Concat(w.Told, slices.DeleteFunc(slices.Clone(others), func(other *memory.Result) bool {
		return slices.ContainsFunc(w.Told, func(told *memory.Result) bool { return told.ID == other.ID })
	}))
}

// At returns the warning that is due at an event, which is usually none.
func At(ctx context.Context, env *memory.Env, e event.Event) (Warning, error) {
	if env.Config.Recall.Mode == config.RecallManual || env.Config.Recall.Mode == config.RecallSemiAuto || !mayFollowEdits(e) {
		return Warning{}, nil
	}
	e.Dir = cmp.Or(e.Dir, env.Dir)
	seen := readRecord(env.State, e)
	work := workAt(ctx, env, e, seen)
	files := slices.DeleteFunc(work.open(seen), func(f *file) bool { return isCleared(env, f) })
	if len(files) == 0 {
		return Warning{}, seen.save()
	}
	var warning Warning
	var unsaved error
	agent := env.For(memory.Audience{Masked: true, Unasked: true, Agent: true})
	err := agent.ReadWithDocuments(ctx, index.Hook, func(v *memory.View) error {
		c := newCheck(ctx, v, work)
		unsaved = c.run(files, seen)
		warning = word(c.breaches, len(c.leftOut), env)
		return nil
	})
	if err != nil {
		return Warning{}, err
	}
	return warning, errors.Join(unsaved, seen.save(), logWarning(env, e, warning))
}

func mayFollowEdits(e event.Event) bool {
	if e.Kind != event.ToolEnd || e.Tool == nil {
		return e.Kind == event.Prompt
	}
	return e.Tool.Action == event.Shell || e.Tool.Action == event.Edit && !e.Tool.Failed
}

// word puts the team's decisions before the notes that it has not reviewed.
func word(breaches []*breach, leftOut int, env *memory.Env) (warning Warning) {
	if len(breaches) == 0 {
		return warning
	}
	labels := env.Labels()
	var merged, others, advice []string
	for _, b := range breaches {
		warning.Told = append(warning.Told, b.note)
		lines := []string{recall.Line(b.note, "", labels)}
		if b.reason != "" {
			lines = append(lines, "  "+b.reason)
		}
		if len(b.forbidden) > 0 {
			lines = append(lines, "  "+fmt.Sprintf(labels.Forbidden, listOf(b.forbidden)))
			advice = append(advice, fmt.Sprintf(labels.AboutForbidden, guard.Allow))
		}
		if len(b.changed) > 0 {
			lines = append(lines, "  "+fmt.Sprintf(labels.Disturbed, listOf(b.changed)))
			advice = append(advice, labels.AboutDisturbed)
		}
		if b.note.Trust == vault.TrustMerged {
			merged = append(merged, lines...)
		} else {
			others = append(others, lines...)
		}
	}
	lines := append([]string{labels.Breach}, merged...)
	if len(others) > 0 {
		lines = append(append(lines, labels.Reference), others...)
	}
	if leftOut > 0 {
		more := fmt.Sprintf(labels.LeftOut, leftOut)
		if env.TrackedDir() != "" { // review reads only notes that git holds
			more += " `memvault review --working`"
		}
		lines = append(lines, more)
	}
	warning.Text = recall.Enclose(append(lines, textutil.Unique(advice)...)...)
	return warning
}

func listOf(places []string) string {
	const longest = 240
	return textutil.Clip(textutil.OneLine(strings.Join(places, ", ")), longest)
}

func logWarning(env *memory.Env, e event.Event, warning Warning) error {
	if warning.Text == "" {
		return nil
	}
	entry := activity.Entry{
		Time: env.Now(), Agent: e.Agent, Session: e.Session, Subagent: e.Subagent,
		Moment: activity.File, Tokens: textutil.Tokens(warning.Text),
	}
	for _, n := range warning.Told {
		entry.Told = append(entry.Told, activity.Choice{ID: n.ID, Why: activity.Why{Rule: activity.Breach}})
	}
	return activity.Record(env.State, entry)
}

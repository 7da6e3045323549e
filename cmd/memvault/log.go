package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/textutil"
)

func newLogCommand(app *app) *cobra.Command {
	var query activity.Query
	cmd := &cobra.Command{
		Use:   "log [SESSION]",
		Short: "List what each session was told and why, what it saved, and the cost",
		Long: `List the latest sessions in this clone, or those whose id starts with SESSION:
each note that was recalled, with the reason, each note that was saved, and the
tokens that both took. A session is kept for 60 days.`,
		Example: `  memvault log
  memvault log --limit 0 --json`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.RunE = app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
		if query.Limit < 0 {
			return usagef("--limit cannot be negative")
		}
		query.ID = append(args, "")[0]
		var sessions []activity.Session
		err := project.Scope{}.Read(ctx, store.For(memory.Audience{Masked: true}), index.Stat, func(v *memory.View) error {
			sessions = activity.Sessions(v, query)
			return nil
		})
		switch {
		case err != nil:
			return err
		case len(sessions) == 0 && query.ID != "":
			return fmt.Errorf("no session's id starts with %q; `memvault log` lists them", textutil.Clip(query.ID, 80))
		case len(sessions) == 0:
			app.sayf("no session has been told or has saved anything yet")
		}
		return app.print(sessions, sessionsText(sessions))
	})
	cmd.Flags().IntVarP(&query.Limit, "limit", "n", 5, "list at most `N` sessions, or with 0 all")
	return cmd
}

func sessionsText(sessions []activity.Session) string {
	texts := make([]string, len(sessions))
	for i, s := range sessions {
		texts[i] = sessionText(s)
	}
	return strings.Join(texts, "\n")
}

func sessionText(s activity.Session) string {
	var text strings.Builder
	heading := textutil.Unique([]string{s.First.Local().Format("2006-01-02 15:04"), s.Agent, s.Branch, s.ID})
	fmt.Fprintln(&text, textutil.OneLine(strings.Join(heading, " · ")))
	told := 0
	for _, injection := range s.Injections {
		fmt.Fprintf(&text, "  %s %s\n", injection.Time.Local().Format(time.TimeOnly), momentText(injection))
		for _, n := range injection.Notes {
			fmt.Fprintf(&text, "    %s\n      %s\n", noteText(n), textutil.OneLine(n.Why))
		}
		told += len(injection.Notes)
	}
	if len(s.Saved) > 0 {
		fmt.Fprintln(&text, "  Saved")
	}
	for _, n := range s.Saved {
		fmt.Fprintf(&text, "    %s\n", noteText(n))
	}
	fmt.Fprintf(&text, "  Recall: %s, about %s.", textutil.Plural(told, "note"), textutil.Plural(s.Tokens, "token"))
	if s.Writer.Calls > 0 {
		fmt.Fprintf(&text, " Writer: %s, %s.", textutil.Plural(s.Writer.Calls, "call"), textutil.Plural(s.Writer.Tokens, "token"))
	}
	return text.String() + "\n"
}

func momentText(injection activity.Injection) string {
	text := "Recalled at " + string(injection.Moment)
	if injection.Subagent {
		text += ", for a subagent"
	}
	if injection.Cue != "" {
		text += ": " + injection.Cue
	}
	return text
}

func noteText(n activity.Note) string {
	if n.Missing {
		return textutil.OneLine(n.ID) + " (removed, or on another branch)"
	}
	return textutil.OneLine(n.ID + " " + n.Title)
}

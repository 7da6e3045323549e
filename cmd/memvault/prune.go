package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memvault/internal/curate"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

func newPruneCommand(app *app) *cobra.Command {
	var age string
	var yes, dryRun bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove old summaries and observations, and those whose code is gone",
		Long: `List the summaries and observations that are old, or whose code is gone, and then
ask before removing them. Without a terminal, only --yes removes anything.

Decisions and plans are never pruned, nor the observations that they link to.
An old note stays while the lines that it is anchored to are unchanged. A lesson
that a session had to learn again is as old as that session.`,
		Example: `  memvault prune
  memvault prune --older-than 90d --yes`,
		Args: cobra.NoArgs,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
			before, err := cutoff(age, store.Now())
			if err != nil {
				return err
			}
			stale, err := read(ctx, store, func(v *memory.View) ([]curate.Stale, error) { return curate.Prunable(v, before), nil })
			if err != nil {
				return err
			}
			var list strings.Builder
			paths := make([]string, len(stale))
			for i, s := range stale {
				fmt.Fprintf(&list, "%s (%s)\n", noteLine(s.Result), s.Reason)
				paths[i] = s.Path
			}
			if err := app.print(stale, list.String()); err != nil {
				return err
			}
			count := textutil.Plural(len(stale), "note")
			if len(stale) > 0 && !yes && !dryRun && app.interactive() {
				yes = app.agreed("Remove " + count + "?")
			}
			switch {
			case len(stale) == 0:
				app.sayf("nothing to prune")
			case dryRun || !yes:
				app.sayf("removed nothing; --yes removes %s", count)
			default:
				err = store.Discard(ctx, paths...)
				if err == nil {
					app.sayf("removed %s; for 30 days, `memvault restore` brings back those that git does not hold", count)
				}
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&age, "older-than", "180d", "an `AGE` in days, weeks or years (90d, 12w, 1y), or a date")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "remove without asking")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list")
	return cmd
}

// cutoff returns the time before which a note has the given age.
func cutoff(age string, now time.Time) (time.Time, error) {
	number := strings.TrimRight(strings.ToLower(age), "dwy")
	days, known := map[string]int{"": 1, "d": 1, "w": 7, "y": 365}[strings.ToLower(age)[len(number):]]
	if count, err := strconv.ParseUint(number, 10, 16); err == nil && known {
		return now.AddDate(0, 0, -int(count)*days), nil
	}
	date, err := vault.ParseTime(age)
	if err != nil {
		return date, usagef("--older-than takes an age such as 90d, or a date: %w", err)
	}
	return date, nil
}

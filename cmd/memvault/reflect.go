package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memvault/internal/curate"
	"memvault/internal/memory"
)

func newReflectCommand(app *app) *cobra.Command {
	var model modelFlags
	cmd := &cobra.Command{
		Use:   "reflect",
		Short: "Find notes that repeat or contradict each other",
		Long: `List the notes in force that repeat or may contradict each other.

With --model, the model reads each group and may write one note that supersedes
it. That note is a new, uncommitted file: review it, or remove it to undo.`,
		Example: `  memvault reflect
  memvault reflect --model`,
		Args: cobra.NoArgs,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
			overlaps, err := read(ctx, store, func(v *memory.View) ([]curate.Overlap, error) { return curate.Reflect(v), nil })
			if err != nil {
				return err
			}
			if model.use {
				calls, tokens := curate.EstimateMerge(store.Env, overlaps)
				if err := app.agreeToCost(store, calls, tokens, model.yes); err != nil {
					return err
				}
				err = curate.Merge(ctx, store, overlaps)
			}
			if len(overlaps) == 0 {
				app.sayf("no notes repeat or contradict each other")
			} else if !model.use {
				defer app.sayf("settle each with `memvault note edit ID --supersedes ID` or `--holds-with ID`, or let a model propose notes with --model")
			}
			return errors.Join(app.print(overlaps, overlapsText(overlaps)), err)
		}),
	}
	model.addTo(cmd)
	return cmd
}

func overlapsText(overlaps []curate.Overlap) string {
	groups := make([]string, len(overlaps))
	for i, o := range overlaps {
		var text strings.Builder
		if o.Kind == curate.Conflicting {
			text.WriteString("Possible conflict: " + o.Reason + "\n")
		} else {
			text.WriteString("Duplicates: " + o.Reason + "\n")
		}
		for _, n := range o.Notes {
			text.WriteString("  " + noteLine(n) + "\n")
		}
		if o.Merged != nil {
			fmt.Fprintf(&text, "  Proposed in their place: %s\n", o.Merged.Path)
		}
		groups[i] = text.String()
	}
	return strings.Join(groups, "\n")
}

func noteLine(n *memory.Result) string {
	return fmt.Sprintf("%s  %s  %s %s", n.ID, n.Created.Format(time.DateOnly), n.Icon(), n.Title)
}

package main

import (
	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/terminal"
)

func newTimelineCommand(app *app) *cobra.Command {
	var (
		span   memory.Span
		filter filterFlags
	)
	cmd := &cobra.Command{
		Use:   "timeline [ID]",
		Short: "Show what happened around a note, or lately",
		Long: `Show the notes around one, oldest first. Without an id, show the last 20,
or all since a date.`,
		Example: `  memvault timeline k7f3 --before 2 --after 2
  memvault timeline --since 2027-01-01`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.RunE = app.withProjects(func(v *memory.View, args []string) (err error) {
		if span.Before < 0 || span.After < 0 {
			return usagef("--before and --after must be 0 or more")
		}
		if span.Filter, err = filter.filter(v); err != nil {
			return err
		}
		switch {
		case len(args) == 1:
			span.Anchor = args[0]
		case cmd.Flags().Changed("before"):
		case filter.Since != "":
			span.Before = 0
		default:
			span.Before = memory.DefaultLimit
		}
		notes, err := v.Timeline(span)
		if err != nil {
			return err
		}
		return app.printNotes(notes, terminal.List)
	})
	filter.addTo(cmd)
	cmd.Flags().IntVar(&span.Before, "before", memory.DefaultDepth, "show `N` earlier notes")
	cmd.Flags().IntVar(&span.After, "after", memory.DefaultDepth, "show `N` later notes")
	return cmd
}

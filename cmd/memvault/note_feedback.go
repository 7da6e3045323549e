package main

import (
	"context"

	"github.com/spf13/cobra"

	"memvault/internal/curate"
	"memvault/internal/memory"
)

func newNoteWrongCommand(app *app) *cobra.Command {
	objection := curate.Objection{Source: "person"}
	cmd := &cobra.Command{
		Use:   "wrong ID [CORRECTION]",
		Short: "Say that a note is wrong, and perhaps what holds instead",
		Long: `With a CORRECTION, write a note of that title which supersedes the wrong one, and
has its files, tags and "when". Without, mark the wrong one as deprecated.

Either is a change to commit and review like any other. A decision that the team
has merged stands until the change is merged too.`,
		Example: `  memvault note wrong k7f3 --because "The limit was lifted in March."
  memvault note wrong k7f3 "Keep money in minor units" --because "Yen have no cents."`,
		Args: cobra.RangeArgs(1, 2),
	}
	cmd.RunE = app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
		objection.ID, objection.Correction = args[0], append(args, "")[1]
		wrong, isTeams, err := curate.Target(ctx, store, objection.ID)
		if err != nil {
			return err
		}
		n, err := curate.Object(ctx, store, objection)
		if err != nil {
			return err
		}
		if n.Notice != "" {
			app.sayf("%s", n.Notice)
		}
		if n.ID == wrong.ID {
			app.sayf("deprecated %s", n.Path)
		} else {
			app.sayf("%s supersedes %s", n.Path, wrong.ID)
		}
		if isTeams {
			app.sayf("the team's decision stands until this is merged; `memvault commit` commits it")
		}
		return app.print(n, n.ID)
	})
	cmd.Flags().StringVar(&objection.Reason, "because", "", "give `TEXT` as the reason")
	return cmd
}

func newNoteUnhelpfulCommand(app *app) *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "unhelpful ID",
		Short: "Say that a note was no help, so that it is pushed less",
		Long: `In this clone, the note then needs a three times better match to be recalled, and
more each time that you say so. It no longer comes with a session's start, or with
a file alone. A search finds it as before, and no file changes.`,
		Example: `  memvault note unhelpful k7f3`,
		Args:    cobra.ExactArgs(1),
	}
	cmd.RunE = app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
		n, err := curate.Unhelpful(ctx, store, args[0], undo)
		if err != nil {
			return err
		}
		return app.print(n, n.ID)
	})
	cmd.Flags().BoolVar(&undo, "undo", false, "push the note as much as at first")
	return cmd
}

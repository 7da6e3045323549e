package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/capture"
	"memvault/internal/memory"
)

func newNoteRemoveCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:     "remove ID...",
		Aliases: []string{"rm"},
		Short:   "Delete notes and every local copy of them",
		Long: `Delete notes and every local copy of them. A captured note takes its session's
summary with it. Neither capture nor an import brings them back.`,
		Args: cobra.MinimumNArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, ids []string) error {
			removals, err := capture.New(store).Remove(ctx, ids...)
			if err != nil {
				return err
			}
			var text strings.Builder
			for _, removal := range removals {
				text.WriteString("Removed " + removal.Path + "\n")
				if removal.InHistory {
					app.sayf("git history still holds %s", removal.Path)
				}
			}
			return app.print(removals, text.String())
		}),
	}
}

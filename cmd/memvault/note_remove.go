package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/capture"
	"memvault/internal/drafts"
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
			if _, unknown := errors.AsType[*memory.NotFoundError](err); unknown {
				return cmp.Or(refuseLost(ctx, store.Env, ids), err)
			}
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

// refuseLost returns an error if one of the notes is left only as a copy.
func refuseLost(ctx context.Context, env *memory.Env, ids []string) error {
	for _, id := range ids {
		if _, err := drafts.Restorable(ctx, env, id); err == nil {
			return fmt.Errorf("%s is not in the vault, but a copy is left; `memvault restore --forget %[1]s` deletes that", id)
		}
	}
	return nil
}

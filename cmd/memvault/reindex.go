package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/textutil"
)

func newReindexCommand(app *app) *cobra.Command {
	var keyword bool
	cmd := &cobra.Command{
		Use:   "reindex",
		Short: "Build the search index again",
		Long: `Build the keyword index again, and with a model, make the vectors that notes lack.
Both keep themselves up to date, so this is only for when you would rather wait.`,
		Args: cobra.NoArgs,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
			count, err := store.Reindex(ctx)
			if err != nil {
				return err
			}
			text := "Indexed " + textutil.Plural(count, "note") + "."
			var vectors memory.VectorStatus
			if !keyword {
				if vectors, err = store.Embed(ctx); err != nil {
					return fmt.Errorf("keywords are indexed, but not meaning: %w", err)
				}
			}
			if vectors.Model != "" {
				text += fmt.Sprintf(" %s from %s.", textutil.Plural(vectors.Ready, "vector"), vectors.Model)
			}
			return app.print(map[string]any{"notes": count, "vectors": vectors.Ready}, text)
		}),
	}
	cmd.Flags().BoolVar(&keyword, "keyword", false, "index words alone, and leave vectors to the background")
	return cmd
}

package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/textutil"
)

type statsReport struct {
	memory.Stats
	// Model is what models have cost this user, in all repositories.
	Model llm.Usage `json:"model"`
	// Recall is what hooks have injected in this clone.
	Recall map[activity.Moment]recall.Cost `json:"recall"`
}

func newStatsCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "stats",
		Short: "Count the notes, and what memory has cost",
		Args:  cobra.NoArgs,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
			var counts memory.Stats
			err := store.ReadWithDocuments(ctx, index.Stat, func(v *memory.View) error {
				counts = v.Stats()
				return nil
			})
			if err != nil {
				return err
			}
			stats := statsReport{Stats: counts, Model: llm.ReadUsage(), Recall: recall.CostsIn(store.State).Totals()}
			var text strings.Builder
			fmt.Fprintf(&text, "%s: %s in %s, %d of them in the inbox\n",
				stats.Project, textutil.Plural(stats.Notes, "note"), stats.Vault, stats.Inbox)
			if stats.Notes > 0 {
				fmt.Fprintf(&text, "From %s to %s\n", stats.Oldest.Format(time.DateOnly), stats.Newest.Format(time.DateOnly))
			}
			for _, kind := range slices.Sorted(maps.Keys(stats.Types)) {
				fmt.Fprintf(&text, "%7d  %s\n", stats.Types[kind], kind)
			}
			if stats.Documents > 0 {
				fmt.Fprintf(&text, "Sources: %s\n", textutil.Plural(stats.Documents, "document"))
			}
			fmt.Fprintf(&text, "Model: %s and %d of %d tokens today; %s and %d tokens in all\n",
				textutil.Plural(stats.Model.Calls, "call"), stats.Model.Tokens, store.Config.Extract.DailyTokens,
				textutil.Plural(stats.Model.TotalCalls, "call"), stats.Model.TotalTokens)
			for _, moment := range activity.Moments() {
				cost := stats.Recall[moment]
				fmt.Fprintf(&text, "Recall at %-8s %s, %s, about %s\n", moment+":", textutil.Plural(cost.Injections, "injection"),
					textutil.Plural(cost.Notes, "note"), textutil.Plural(cost.Tokens, "token"))
			}
			return app.print(stats, text.String())
		}),
	}
}

package main

import (
	"github.com/spf13/cobra"

	"memvault/internal/memory"
)

func newReindexCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "reindex",
		Short: "Build the search index again",
		Long:  "Build the search index again. It keeps itself up to date, so this is rarely needed.",
		Args:  cobra.NoArgs,
		RunE: app.withMemory(func(m *memory.Memory, _ []string) error {
			count, err := m.Reindex()
			if err != nil {
				return err
			}
			return app.print(map[string]int{"notes": count}, "Indexed "+plural(count, "note")+".")
		}),
	}
}

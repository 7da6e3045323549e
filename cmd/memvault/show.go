package main

import (
	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/terminal"
)

func newShowCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "show ID...",
		Short: "Show whole notes, with links and backlinks",
		Long: `Show whole notes. Wherever a command takes an id, it also takes the first four
or more characters of one, an alias, or the note's path.`,
		Example: "  memvault show k7f3",
		Args:    cobra.MinimumNArgs(1),
		RunE: app.withProjects(func(v *memory.View, ids []string) error {
			notes, err := v.Show(ids...)
			if err != nil {
				return err
			}
			return app.printNotes(notes, terminal.Show)
		}),
	}
}

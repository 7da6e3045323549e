package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/terminal"
)

func newDistillCommand(app *app) *cobra.Command {
	var background bool
	cmd := &cobra.Command{
		Use:   "distill",
		Short: "Turn every finished turn into notes now",
		Long: `Turn every finished turn into notes, and return when they are on disk. It lists
the notes that it wrote.

Hooks do this in the background after each turn, so it is for scripts that need
the notes at once, and for seeing why none appear.`,
		Example: "  memvault distill && memvault status",
		Args:    cobra.NoArgs,
		RunE: app.withMemory(func(m *memory.Memory, _ []string) error {
			if background {
				m.Background(context.Background())
				return nil
			}
			notes, err := m.Distill(context.Background())
			if len(notes) == 0 && !app.json {
				return err
			}
			return errors.Join(err, app.printNotes(notes, terminal.List))
		}),
	}
	cmd.Flags().BoolVar(&background, "background", false, "do the work of a hook's detached child")
	cmd.Flags().Lookup("background").Hidden = true
	return cmd
}

package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"memvault/internal/capture"
	"memvault/internal/dispatch"
	"memvault/internal/memory"
	"memvault/internal/terminal"
)

func newDistillCommand(app *app) *cobra.Command {
	var background bool
	cmd := &cobra.Command{
		Use:   "distill",
		Short: "Write the notes of every finished turn now",
		Long: `Ask the model about every finished turn that it has not seen, and return when the
notes are on disk. It lists the notes that it wrote.

Hooks do this in the background after a commit and at a session's end, so it is
for when you need the notes at once, and for seeing why none appear.`,
		Example: "  memvault distill && memvault status",
		Args:    cobra.NoArgs,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
			if background {
				dispatch.Background(ctx, store)
				return nil
			}
			service := capture.New(store)
			err := service.Flush(ctx)
			for _, warning := range service.Warnings() {
				app.sayf("%s", warning)
			}
			notes := service.Written()
			if len(notes) == 0 && !app.json {
				return err
			}
			return errors.Join(err, app.printNotes(store.Disclose(notes...), terminal.List))
		}),
	}
	cmd.Flags().BoolVar(&background, "background", false, "do the work of a hook's detached child")
	cmd.Flags().Lookup("background").Hidden = true
	return cmd
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memvault/internal/importer"
	"memvault/internal/memory"
)

func newImportJSONCommand(app *app, flags *importFlags) *cobra.Command {
	return &cobra.Command{
		Use:     "json [FILE]",
		Short:   "Import what `memvault export` wrote, from a file or standard input",
		Example: "  memvault -C ../old export | memvault import json",
		Args:    cobra.MaximumNArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			source := append(args, "-")[0]
			input, err := app.input(source)
			if err != nil {
				return err
			}
			defer func() { _ = input.Close() }()
			batch, err := importer.JSON(input)
			if err != nil {
				return fmt.Errorf("%s: %w", source, err)
			}
			report, err := batch.Into(ctx, store, memory.ImportOptions{DryRun: flags.dryRun, Restoring: true})
			if err != nil {
				return err
			}
			return app.printImport(report)
		}),
	}
}

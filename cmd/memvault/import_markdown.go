package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"memvault/internal/importer"
	"memvault/internal/memory"
)

func newImportMarkdownCommand(app *app, flags *importFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "markdown [FILE|FOLDER]...",
		Short: "Import decision records, an Obsidian or Basic Memory folder, or agents' rules",
		Long: `Copy Markdown into the vault, leaving the originals as they are. Decision records
keep their status and what they supersede, and links lead to the new notes.

With no source, look in the usual places: folders such as docs/adr, Cursor's
rules, and Claude Code's memory of this repository.`,
		Example: `  memvault import markdown --dry-run
  memvault import markdown docs/adr ~/notes/shop`,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, sources []string) error {
			for i, source := range sources {
				sources[i] = app.path(source)
			}
			if len(sources) == 0 {
				sources = importer.MarkdownSources(store.Root)
			}
			if len(sources) == 0 {
				return errors.New("found no decision records, Cursor rules or Claude Code memory; name a file or a folder")
			}
			into, err := importer.DestinationOf(ctx, store)
			if err != nil {
				return err
			}
			batch, err := importer.Markdown(ctx, sources, into)
			if err != nil {
				return err
			}
			report, err := batch.Into(ctx, store, memory.ImportOptions{DryRun: flags.dryRun})
			if err != nil {
				return err
			}
			return app.printImport(report)
		}),
	}
}

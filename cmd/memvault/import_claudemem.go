package main

import (
	"context"

	"github.com/spf13/cobra"

	"memvault/internal/importer"
	"memvault/internal/memory"
)

func newImportClaudeMemCommand(app *app, flags *importFlags) *cobra.Command {
	var opts importer.ClaudeMemOptions
	cmd := &cobra.Command{
		Use:   "claude-mem [DATABASE|EXPORT]",
		Short: "Import one project from claude-mem, with its settings",
		Long: `Import one project's observations and summaries from claude-mem's database, which
may be in use, or from its JSON export. The source is only read. It defaults to
~/.claude-mem/claude-mem.db, or the one in CLAUDE_MEM_DATA_DIR.

The notes go to the inbox, which git ignores. Raw prompts and sensitive rows
are left out. Old ids such as #39050 keep working.`,
		Example: `  memvault import claude-mem
  memvault keep --type decision
  memvault import claude-mem backup.db --project shop --keep`,
		Args: cobra.MaximumNArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			if len(args) == 1 {
				opts.Source = app.path(args[0])
			}
			opts.Keep, opts.DryRun = flags.keep, flags.dryRun
			report, err := importer.ImportClaudeMem(ctx, store, opts)
			if err != nil {
				return err
			}
			return app.printImport(report)
		}),
	}
	cmd.Flags().StringVar(&opts.Project, "project", "", "the project's `NAME` in claude-mem (default: this repository's)")
	return cmd
}

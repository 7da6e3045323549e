package main

import (
	"context"

	"github.com/spf13/cobra"

	"memvault/internal/importer"
	"memvault/internal/memory"
)

func newImportGitLogCommand(app *app, flags *importFlags) *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:   "git-log [REVISIONS]",
		Short: "Import the commits whose messages explain something",
		Long: `Make a note of each commit whose message says why, anchored to the lines that the
commit wrote. REVISIONS is a branch or a range, and defaults to HEAD.`,
		Example: `  memvault import git-log --since 2026-01-01 --dry-run
  memvault import git-log v2.0..main`,
		Args: cobra.MaximumNArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			from, _, err := memory.Period(since, "")
			if err != nil {
				return usageError{err}
			}
			into, err := importer.DestinationOf(ctx, store)
			if err != nil {
				return err
			}
			batch, err := importer.GitLog{Revisions: append(args, "HEAD")[0], Since: from, Into: into}.Read(ctx)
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
	cmd.Flags().StringVar(&since, "since", "", "only commits from this `DATE` on")
	return cmd
}

package main

import (
	"context"

	"github.com/spf13/cobra"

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
		RunE: app.withMemory(func(m *memory.Memory, args []string) error {
			from, _, err := memory.Period(since, "")
			if err != nil {
				return usageError{err}
			}
			report, err := m.ImportGitLog(context.Background(), append(args, "HEAD")[0], from, flags.dryRun)
			if err != nil {
				return err
			}
			return app.printImport(report)
		}),
	}
	cmd.Flags().StringVar(&since, "since", "", "only commits from this `DATE` on")
	return cmd
}

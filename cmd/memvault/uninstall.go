package main

import (
	"github.com/spf13/cobra"

	"memvault/internal/setup"
)

func newUninstallCommand(app *app) *cobra.Command {
	var f setupFlags
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what init wired, and keep the notes",
		Long: `Remove memvault's hooks, MCP server and skills from this project's settings and
from your own, and its lines from AGENTS.md, leaving those files as they were.
The vault is kept.`,
		Example: `  memvault uninstall
  memvault uninstall --agent codex --scope project --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts, err := f.options(app)
			if err != nil {
				return err
			}
			report, err := setup.Uninstall(cmd.Context(), opts)
			return app.printSetup(report, f.dryRun, err)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.agents, "agent", nil, "unwire only these `AGENTS`")
	flags.StringVar(&f.scope, "scope", "", "edit only the settings of the project, or of the user")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the changes without making them")
	return cmd
}

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newRootCommand(app *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "memvault",
		Short:         "Memory for coding agents, as Markdown in your repository",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(app.stdin)
	root.SetOut(app.stdout)
	root.SetErr(app.stderr)
	app.addGlobalFlags(root.PersistentFlags())

	addGroup(root, "Find notes:",
		app.addScopeFlags(newSearchCommand(app)),
		app.addScopeFlags(newTimelineCommand(app)),
		app.addScopeFlags(newShowCommand(app)),
		newWhyCommand(app),
		app.addScopeFlags(newViewCommand(app)),
		newContextCommand(app),
		newLogCommand(app),
		newReplayCommand(app),
		newCodeCommand(app),
	)
	addGroup(root, "Write notes:",
		newNoteCommand(app),
		newKeepCommand(app),
		newDistillCommand(app),
		newImportCommand(app),
		newExportCommand(app),
	)
	addGroup(root, "Commit and review:",
		newStatusCommand(app),
		newCommitCommand(app),
		newStageCommand(app),
		newRestoreCommand(app),
		newReviewCommand(app),
		newCheckCommand(app),
	)
	addGroup(root, "Work as a team:",
		newProjectCommand(app),
		newKeyCommand(app),
		newReencryptCommand(app),
	)
	addGroup(root, "Set up and maintain:",
		newInitCommand(app),
		newUninstallCommand(app),
		newDoctorCommand(app),
		newConfigCommand(app),
		newReflectCommand(app),
		newPruneCommand(app),
		newStatsCommand(app),
		newModelCommand(app),
		newReindexCommand(app),
		newVersionCommand(app),
	)
	addGroup(root, "Run by agents:",
		newHookCommand(app),
		newServeCommand(app),
	)
	addCompletions(app, root)
	return root
}

func (a *app) addGlobalFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&a.options.Dir, "directory", "C", "", "run as if started in `DIR`")
	flags.StringVar(&a.options.Vault, "vault", "", "use the vault in `DIR`")
	flags.BoolVar(&a.json, "json", false, "print data as JSON")
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// parent returns a command that only holds others. Without it, cobra answers a
// mistyped subcommand with help and success.
func parent(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("%s needs a subcommand", use) },
	}
	cmd.AddCommand(commands...)
	return cmd
}

package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memvault/internal/config"
	"memvault/internal/diag"
	"memvault/internal/workspace"
)

func newConfigCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config",
		Aliases: []string{"settings"},
		Short:   "List the settings, and where each comes from",
		Example: `  memvault config get recall.mode
  memvault config set language ja
  memvault config set --user recall.mode semi-auto`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			settings, err := app.settings()
			if err != nil {
				return err
			}
			var text strings.Builder
			table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
			for _, s := range settings.Settings() {
				_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", s.Key, s.Text(), s.Source)
			}
			_ = table.Flush()
			return app.print(settings.Settings(), text.String())
		},
	}
	cmd.AddCommand(newConfigGetCommand(app), newConfigSetCommand(app))
	return cmd
}

// settings returns the vault's settings, or where there is none the user's.
func (a *app) settings() (*config.Config, error) {
	store, err := a.open()
	if errors.Is(err, workspace.ErrNoVault) {
		return config.Load("")
	} else if err != nil {
		return nil, err
	}
	return store.Config, nil
}

func newConfigGetCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "get KEY",
		Short: "Print one setting",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			settings, err := app.settings()
			if err != nil {
				return err
			}
			s, err := settings.Setting(args[0])
			if err != nil {
				return err
			}
			return app.print(s, s.Text()+"\n")
		},
	}
}

func newConfigSetCommand(app *app) *cobra.Command {
	var user bool
	cmd := &cobra.Command{
		Use:   "set KEY VALUE",
		Short: "Store a setting for the team, or for you",
		Long: `Store a setting in the vault's config.yaml, which is committed. With --user, or
for a setting that only you may choose, store it in your own. Separate a list with commas.`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := config.Default().Setting(args[0])
			if err != nil {
				return err
			}
			if user || s.UserOnly() {
				return config.SetUser(s.Key, args[1])
			}
			w, err := workspace.Locate(app.options)
			if err != nil {
				return err
			}
			if s.Key == "sources" {
				if err := app.checkSources(w, args[1]); err != nil {
					return err
				}
			}
			return workspace.Set(w, s.Key, args[1])
		},
	}
	cmd.Flags().BoolVar(&user, "user", false, "store it in your own file, for every vault")
	return cmd
}

// checkSources refuses sources that would not be read, and warns of those that hold nothing.
func (a *app) checkSources(w workspace.Workspace, typed string) error {
	for _, problem := range w.Documents(&config.Config{Sources: config.SplitList(typed)}).Check() {
		if problem.Level == diag.Error {
			return errors.New(problem.Message)
		}
		a.sayf("%s", problem.Message)
	}
	return nil
}

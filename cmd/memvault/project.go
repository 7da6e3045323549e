package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/textutil"
)

func newProjectCommand(app *app) *cobra.Command {
	return parent("project", "List the other vaults that you can search",
		newProjectAddCommand(app), newProjectListCommand(app), newProjectRemoveCommand(app), newProjectSyncCommand(app))
}

func newProjectAddCommand(app *app) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "add PATH|URL",
		Short: "Add a vault on this machine, or mirror a remote one",
		Long: `Add a project, and print its name. For a URL, git fetches the vault on the
default branch with your own credentials, and none of the source code.`,
		Example: `  memvault project add ../billing
  memvault project add git@example.com:acme/handbook.git --name acme`,
		Args: cobra.ExactArgs(1),
	}
	cmd.RunE = app.withEnv(func(ctx context.Context, env *memory.Env, args []string) error {
		p, err := project.Add(ctx, env, args[0], name)
		if err != nil {
			return err
		}
		if p.Unfiltered {
			app.sayf("this server sent every file of the newest commit; set uploadpack.allowFilter there to fetch the vault alone")
		}
		return app.print(p, p.Name)
	})
	cmd.Flags().StringVar(&name, "name", "", "call the project `NAME`, and not what its vault does")
	return cmd
}

func newProjectListCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the projects, and when each mirror was synced", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			projects, err := project.States()
			if err != nil {
				return err
			}
			return app.print(projects, projectTable(projects))
		},
	}
}

func newProjectRemoveCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME...", Short: "Forget projects and delete their mirrors, leaving local vaults alone",
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, names []string) error { return project.Remove(names...) },
	}
}

func newProjectSyncCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync [NAME...]",
		Short: "Update the mirrors of remote projects",
		Long: `Update every mirror, or those named. One whose remote cannot be reached keeps
its notes; the command says how old they are, and exits 1.`,
	}
	cmd.RunE = app.withEnv(func(ctx context.Context, env *memory.Env, names []string) error {
		projects, err := project.Sync(ctx, env, names...)
		if projects == nil {
			return err
		}
		return errors.Join(app.print(projects, projectTable(projects)), err)
	})
	return cmd
}

func projectTable(projects []project.State) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, p := range projects {
		about := []string{p.Vault, p.Remote}
		if !p.Synced.IsZero() {
			about = append(about, "synced "+p.Synced.Local().Format(time.DateTime))
		}
		if p.Error != "" {
			about = append(about, "("+textutil.OneLine(p.Error)+")")
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\n", p.Name, strings.Join(textutil.Unique(about), "  "))
	}
	_ = table.Flush()
	return text.String()
}

package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"memvault/hooks"
	"memvault/internal/memory"
	"memvault/internal/wiring"
)

// An uninstallRun is one run of uninstall.
type uninstallRun struct {
	setup
}

// steps lists what uninstall does, in order.
func (r *uninstallRun) steps() []func() error {
	return []func() error{
		r.checkScope,
		r.locate,
		r.leaveProjects,
		r.unwireAgents,
		r.undoGit,
	}
}

func newUninstallCommand(app *app) *cobra.Command {
	r := &uninstallRun{setup{app: app}}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what init wired, and keep the notes",
		Long: `Remove memvault's hooks, MCP server and skills from this project's settings and
from your own, leaving those files as they were. The vault is kept.`,
		Example: `  memvault uninstall
  memvault uninstall --agent codex --scope project --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return r.run(r.steps()) },
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&r.agentNames, "agent", nil, "unwire only these `AGENTS`")
	flags.StringVar(&r.scope, "scope", "", "edit only the settings of the project, or of the user")
	flags.BoolVar(&r.dryRun, "dry-run", false, "list the changes without making them")
	return cmd
}

func (r *uninstallRun) locate() (err error) {
	if r.place, err = memory.Locate(r.options); errors.Is(err, memory.ErrNoVault) {
		return nil // it may have been deleted first
	}
	return err
}

func (r *uninstallRun) unwireAgents() error {
	agents, err := r.namedAgents()
	if err != nil {
		return err
	}
	if r.agentNames == nil {
		agents = hooks.Agents()
	}
	for _, site := range hooks.Sites(r.place) {
		if r.scope == "" || r.scope == string(site.Scope) {
			changes, failure := site.Uninstall(agents, r.dryRun)
			r.recordChanges(site, changes)
			err = errors.Join(err, failure)
		}
	}
	return err
}

// undoGit takes out what init put into git's hooks, excludes and workflows.
func (r *uninstallRun) undoGit() error {
	if r.place.Repo == nil || r.scope == string(hooks.User) {
		return nil
	}
	if !r.dryRun {
		if err := r.place.Repo.Unexclude(); err != nil {
			return err
		}
	}
	if r.agentNames != nil {
		return nil
	}
	for _, workflow := range []string{importWorkflow, reviewWorkflow} {
		if err := r.editWorkflow(workflow, "", (*wiring.Ledger).Remove); err != nil {
			return err
		}
	}
	ctx := context.Background()
	hook, err := r.place.Repo.PreCommit(ctx)
	if err != nil {
		r.advise("git's hooks were not looked at: %v", err)
		return nil
	}
	if hook.Installed() {
		r.record(wiring.Update, r.shown(hook.Path))
	}
	if r.dryRun {
		return nil
	}
	return hook.Uninstall(ctx)
}

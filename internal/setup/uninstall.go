package setup

import (
	"context"
	"errors"

	"memvault/hooks"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/wiring"
	"memvault/internal/workspace"
)

type uninstallRun struct {
	run
	Options
}

// Uninstall removes what Init wired, and keeps the vault.
func Uninstall(ctx context.Context, opts Options) (Report, error) {
	w, err := workspace.LocateOwn(opts.Options)
	// The vault may have been deleted first.
	if err != nil && !errors.Is(err, workspace.ErrNoVault) {
		return Report{}, err
	}
	r := &uninstallRun{run{workspace: w, dryRun: opts.DryRun}, opts}
	for _, step := range []func(context.Context) error{r.leaveProjects, r.unwireAgents, r.removePointer, r.undoGit} {
		if err := step(ctx); err != nil {
			return r.Report, err
		}
	}
	return r.Report, nil
}

// leaveProjects undoes joinProjects, unless only some of the wiring is to go.
func (r *uninstallRun) leaveProjects(ctx context.Context) error {
	if r.dryRun || r.Agents != nil || r.Scope == hooks.User {
		return nil
	}
	memory.ShowDiffs(ctx, r.workspace, false)
	return project.Unregister(r.workspace.Vault.Dir)
}

func (r *uninstallRun) unwireAgents(context.Context) error {
	agents := r.Agents
	if agents == nil {
		agents = hooks.Agents()
	}
	var errs []error
	for _, site := range hooks.Sites(r.workspace) {
		if r.Scope == "" || r.Scope == site.Scope {
			changes, err := site.Uninstall(agents, r.dryRun)
			r.recordChanges(site, changes)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// undoGit takes out what init put into git's hooks, excludes and workflows.
func (r *uninstallRun) undoGit(ctx context.Context) error {
	repo := r.workspace.Repo
	if repo == nil || r.Scope == hooks.User {
		return nil
	}
	if !r.dryRun {
		if err := repo.Config().Unexclude(ctx); err != nil {
			return err
		}
	}
	if r.Agents != nil {
		return nil
	}
	for _, workflow := range []string{importWorkflow, reviewWorkflow} {
		if err := r.editFile(workflow, wiring.Whole(""), (*wiring.Ledger).Remove); err != nil {
			return err
		}
	}
	hook, err := repo.Config().PreCommit(ctx)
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

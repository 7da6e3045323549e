package setup

import (
	"context"
	"fmt"
	"os"
	"slices"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/repo"
	"memvault/internal/wiring"
	"memvault/internal/workspace"
	"memvault/templates"
)

// InitOptions say what Init sets up.
type InitOptions struct {
	Options
	// Folder and Private are as for workspace.Create.
	Folder  string
	Private bool
	// NoSkills wires the agents without the skills.
	NoSkills bool
	// Stage installs the pre-commit hook.
	Stage bool
	// CI writes the workflow that reviews pull requests, and Nightly the one that
	// imports. Source is where they get memvault from.
	CI, Nightly bool
	Source      string
	// Confirm asks the user a question whose default is no.
	Confirm func(question string) bool
}

type initRun struct {
	run
	InitOptions
	wantsNoAgent bool
}

// Init creates the vault and wires the agents. It is safe to repeat.
func Init(ctx context.Context, opts InitOptions) (Report, error) {
	r := &initRun{run: run{dryRun: opts.DryRun}, InitOptions: opts, wantsNoAgent: opts.Agents != nil && len(opts.Agents) == 0}
	// The first step to fail ends the run, so wiring the agents, whose files may be broken, comes late.
	for _, step := range []func(context.Context) error{
		r.createVault, r.joinProjects, r.addWorkflows, r.chooseAgents, r.addPreCommit, r.keepPrivate, r.addPointer, r.wireAgents,
	} {
		if err := step(ctx); err != nil {
			return r.Report, err
		}
	}
	return r.Report, nil
}

func (r *initRun) createVault(ctx context.Context) error {
	where, needsGit := r.Options.Options, r.Stage || r.CI
	if _, err := repo.Find(where.Dir); err != nil && where.Vault == "" && needsGit {
		return fmt.Errorf("this folder is %w; run `git init` first", err)
	}
	w, paths, err := workspace.Create(ctx, workspace.CreateOptions{
		Options: where, Folder: r.Folder, Private: r.Private, DryRun: r.dryRun, NameOf: project.NameAfterRemote,
	})
	if err != nil {
		return err
	}
	r.workspace = w
	r.NewVault = slices.Contains(paths, w.PathOf(config.FileName))
	for _, path := range paths {
		r.record(wiring.Create, path)
	}
	if dir := workspace.ShadowedVault(w); dir != "" && r.NewVault {
		r.advise("your private notes here are no longer read; to bring them in, run `memvault import markdown %q`", dir)
	}
	if needsGit && !r.usesGit() {
		return fmt.Errorf("git does not see the vault in %s, so there is nothing to stage or review", w.Vault.Dir)
	}
	return nil
}

func (r *initRun) usesGit() bool {
	return r.workspace.Repo != nil && !r.workspace.Private()
}

// joinProjects lists the vault among the user's projects, and makes the diffs
// of its encrypted notes readable. Neither is worth failing init for.
func (r *initRun) joinProjects(ctx context.Context) error {
	if r.dryRun {
		return nil
	}
	store, err := memory.OpenIn(r.workspace, memory.Options{})
	if err != nil {
		return err
	}
	memory.ShowDiffs(ctx, r.workspace, true)
	if err := project.Register(store.Env); err != nil {
		r.advise("other projects cannot search this one: %v", err)
	}
	return nil
}

func (r *initRun) addWorkflows(context.Context) error {
	add := func(path string, template func(source string) (string, error)) error {
		workflow, err := template(r.Source)
		if err != nil {
			return err
		}
		return r.editFile(path, wiring.Whole(workflow), (*wiring.Ledger).Add)
	}
	if r.CI {
		if err := add(reviewWorkflow, templates.ReviewWorkflow); err != nil {
			return err
		}
		if templates.ActionSource(r.Source) == "" {
			r.advise("the workflow gets memvault from the repository OWNER/memvault, where OWNER is this one's; " +
				"name another with --ci-source")
		}
	}
	if r.Nightly {
		if err := add(importWorkflow, templates.ImportWorkflow); err != nil {
			return err
		}
		r.advise("for the nightly import, let GitHub Actions create pull requests, in the repository's settings")
	}
	return nil
}

func (r *initRun) addPreCommit(ctx context.Context) error {
	const question = "Notes are files that you commit with your code.\nHave a pre-commit hook add each branch's notes for you?"
	if !r.usesGit() {
		return nil
	}
	if wanted := r.Stage || r.NewVault && r.Confirm(question); !wanted {
		return nil
	}
	hook, err := r.workspace.Repo.Config().PreCommit(ctx)
	if err != nil {
		return err
	}
	action, installed := wiring.Create, hook.Installed()
	if fsutil.Exists(hook.Path) {
		action = wiring.Update
	}
	if !r.dryRun {
		program, _ := os.Executable() // without it, the hook looks on PATH alone
		if err := hook.Install(ctx, program); err != nil {
			return err
		}
	}
	if !installed {
		r.record(action, r.shown(hook.Path))
	}
	return nil
}

package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"memvault/hooks"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/internal/wiring"
	"memvault/templates"
)

const (
	reviewWorkflow = ".github/workflows/memvault.yml"
	importWorkflow = ".github/workflows/memvault-import.yml"
)

// gitFlags are init's flags about git.
type gitFlags struct {
	stage, private, nightly bool
	ci, ciSource            string
}

func (f *gitFlags) addTo(flags *pflag.FlagSet) {
	flags.BoolVar(&f.stage, "stage", false, "add this branch's notes to each of your commits, with a pre-commit hook")
	flags.BoolVar(&f.private, "private", false, "keep the vault inside .git, and change no tracked file")
	flags.StringVar(&f.ci, "ci", "", "write a workflow that runs review and check, for `github`")
	flags.BoolVar(&f.nightly, "nightly", false, "with --ci, also write a workflow that imports from GitHub, prunes and opens a pull request")
	flags.StringVar(&f.ciSource, "ci-source", "", "have the workflow build memvault from `OWNER/NAME[@REF]`")
}

func (r *initRun) checkGitFlags() error {
	switch {
	case r.ci != "" && r.ci != "github":
		return usagef("--ci must be github")
	case r.ci == "" && (r.ciSource != "" || r.nightly):
		return usagef("--ci-source and --nightly need --ci github")
	case r.private && (r.stage || r.ci != "" || r.folder != ""):
		return usagef("git never sees a private vault, so --private cannot go with --stage, --ci or --dir")
	}
	if _, err := templates.ReviewWorkflow(r.ciSource); err != nil {
		return usageError{err}
	}
	if _, err := repo.Find(r.options.Dir); err != nil && r.options.Vault == "" && (r.stage || r.ci != "") {
		return fmt.Errorf("this folder is %w; run `git init` first", err)
	}
	return nil
}

// setUpGit installs the pre-commit hook and the workflow, if they are wanted.
func (r *initRun) setUpGit() error {
	if dir := r.place.ShadowedVault(); dir != "" && r.isNew {
		r.advise("your private notes here are no longer read; to bring them in, run `memvault import markdown %q`", dir)
	}
	if r.place.Repo == nil || r.place.Private() {
		if r.stage || r.ci != "" {
			return fmt.Errorf("git does not see the vault in %s, so there is nothing to stage or review", r.place.Vault.Dir)
		}
		return nil
	}
	if r.ci != "" {
		workflow, _ := templates.ReviewWorkflow(r.ciSource)
		if err := r.editWorkflow(reviewWorkflow, workflow, (*wiring.Ledger).Add); err != nil {
			return err
		}
		if r.ciSource == "" {
			r.advise("the workflow builds memvault from the repository OWNER/memvault, where OWNER is this one's; name another with --ci-source")
		}
	}
	if r.nightly {
		workflow, _ := templates.ImportWorkflow(r.ciSource)
		if err := r.editWorkflow(importWorkflow, workflow, (*wiring.Ledger).Add); err != nil {
			return err
		}
		r.advise("for the nightly import, let GitHub Actions create pull requests, in the repository's settings")
	}
	if !r.stage && (!r.isNew || !r.confirm("Add each branch's notes to your commits, with a pre-commit hook? Otherwise you commit them yourself.")) {
		return nil
	}
	ctx := context.Background()
	hook, err := r.place.Repo.PreCommit(ctx)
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

// keepPrivate leaves out the agents whose project settings git tracks, and
// hides from git the files that wiring the others will create.
func (r *initRun) keepPrivate() error {
	if !r.place.Private() || r.scope == string(hooks.User) {
		return nil
	}
	site, err := r.site(hooks.Project)
	if err != nil {
		return err
	}
	var created []string
	r.agents = slices.DeleteFunc(r.agents, func(a hooks.Agent) bool {
		changes, _ := site.Install([]hooks.Agent{a}, true) // the real run reports a failure
		var paths, fresh []string
		for _, c := range changes {
			if path, inside := r.place.Repo.Rel(c.Path); inside && c.Action != wiring.Unchanged {
				if paths = append(paths, path); c.Action == wiring.Create {
					fresh = append(fresh, path)
				}
			}
		}
		if tracked, err := r.place.Repo.Tracked(paths...); err != nil || len(tracked) > 0 {
			r.advise("git tracks %s's project settings, so it was not wired; run `memvault init --agent %s --scope user`", a.Title, a.Name)
			return true
		}
		created = append(created, fresh...)
		return false
	})
	if r.dryRun {
		return nil
	}
	return r.place.Repo.Exclude(created...)
}

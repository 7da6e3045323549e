package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"memvault/hooks"
	"memvault/internal/setup"
	"memvault/templates"
)

type initFlags struct {
	setupFlags
	folder, ci, ciSource    string
	stage, private, nightly bool
	noSkills                bool
}

func newInitCommand(app *app) *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Create the vault and wire your agents",
		Long: `Create the vault, and give each agent that is found memvault's hooks, MCP server
and skills. A few lines in AGENTS.md tell an agent without memvault where the
notes are. Your other settings are kept as they are, and it is safe to repeat.

On a terminal it also offers the embedding model, your existing records and the
notes of past sessions. Otherwise all that it changes outside the repository is
memvault's own list of your projects, unless --scope is user.`,
		Example: `  memvault init
  memvault init --agent claude,codex --scope user
  memvault init --agent none --dir memory`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return app.init(cmd.Context(), f) },
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.agents, "agent", nil, "wire these `AGENTS`, or none: "+strings.Join(hooks.Names(), ", "))
	flags.StringVar(&f.scope, "scope", "", "whose settings to edit: project (the default) or user")
	flags.StringVar(&f.folder, "dir", "", "make the vault in `FOLDER`, which Obsidian can show, and not in .memory")
	flags.BoolVar(&f.stage, "stage", false, "add this branch's notes to each of your commits, with a pre-commit hook")
	flags.BoolVar(&f.noSkills, "no-skills", false, "wire the hooks and the MCP server, and leave out the skills")
	flags.BoolVar(&f.private, "private", false, "keep the vault inside .git, and change no tracked file")
	flags.StringVar(&f.ci, "ci", "", "write a workflow that runs review and check, for `github`")
	flags.BoolVar(&f.nightly, "nightly", false,
		"with --ci, also write a workflow that imports from GitHub, prunes and opens a pull request")
	flags.StringVar(&f.ciSource, "ci-source", "", "have the workflow get memvault from `OWNER/NAME[@REF]`")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the changes without making them")
	return cmd
}

func (a *app) init(ctx context.Context, f initFlags) error {
	opts, err := f.options(a)
	if err != nil {
		return err
	}
	if err := f.check(opts); err != nil {
		return err
	}
	confirm := func(question string) bool { return !f.dryRun && a.interactive() && a.agreed("\n"+question) }
	report, err := setup.Init(ctx, setup.InitOptions{
		Options: opts, Folder: f.folder, Private: f.private, Stage: f.stage, NoSkills: f.noSkills,
		CI: f.ci != "", Nightly: f.nightly, Source: f.ciSource, Confirm: confirm,
	})
	if err == nil {
		err = explainWriter(&report)
	}
	if err := a.printSetup(report, f.dryRun, err); err != nil || f.dryRun {
		return err
	}
	store, err := a.open()
	if err != nil || store.Config.ReadOnly != nil {
		return err
	}
	if !report.NewVault {
		a.nameSources(store)
		return nil
	}
	return a.welcome(ctx, store, confirm)
}

func (f initFlags) check(opts setup.Options) error {
	for _, a := range opts.Agents {
		if opts.Scope != hooks.User && !(hooks.Site{Scope: hooks.Project}).Takes(a) {
			return usagef("%s has no project settings; add --scope user", a.Title)
		}
	}
	switch {
	case f.ci != "" && f.ci != "github":
		return usagef("--ci must be github")
	case f.ci == "" && (f.ciSource != "" || f.nightly):
		return usagef("--ci-source and --nightly need --ci github")
	case f.private && (f.stage || f.ci != "" || f.folder != ""):
		return usagef("git never sees a private vault, so --private cannot go with --stage, --ci or --dir")
	}
	if _, err := templates.ReviewWorkflow(f.ciSource); err != nil {
		return usageError{err}
	}
	return nil
}

package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"memvault/hooks"
	"memvault/internal/capture"
	"memvault/internal/drafts"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
)

func newStageCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "stage",
		Short: "Add this branch's notes to the commit that git is making",
		Long: `This is the pre-commit hook that ` + "`memvault init --stage`" + ` installs, and it does nothing
in a clone where that was not run. It gives the model up to 45 seconds to write the
notes of work in progress, then stages this branch's notes.

It stands aside during ` + "`git commit -- PATH`" + `, a merge, a rebase,
a cherry-pick and a revert, and always exits 0.`,
		Example: "  memvault stage",
		Run: func(cmd *cobra.Command, _ []string) {
			defer func() {
				if cause := recover(); cause != nil {
					app.sayf("no notes were staged: %v", cause)
				}
			}()
			if err := app.stage(cmd.Context()); err != nil && !errors.Is(err, workspace.ErrNoVault) {
				app.sayf("no notes were staged: %v", err)
			}
		},
	}
}

func (a *app) stage(ctx context.Context) error {
	if hooks.Off() {
		return nil
	}
	store, err := memory.Open(memory.Options{Options: a.options})
	if err != nil {
		return err
	}
	staged, problems, err := drafts.Stage(ctx, store, capture.New(store).BeforeCommit)
	for _, p := range problems {
		a.sayf("not staged: %s", p)
	}
	if staged > 0 && err == nil {
		a.sayf("staged %s", textutil.Plural(staged, "note"))
	}
	return err
}

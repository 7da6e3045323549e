package main

import (
	"context"

	"github.com/spf13/cobra"

	"memvault/internal/capture"
	"memvault/internal/drafts"
	"memvault/internal/memory"
	"memvault/internal/terminal"
	"memvault/internal/textutil"
	"memvault/vault"
)

func newRestoreCommand(app *app) *cobra.Command {
	var dryRun, forget bool
	cmd := &cobra.Command{
		Use:   "restore [ID...]",
		Short: "Bring back notes that git clean, a reset or a removed worktree took",
		Long: `List the notes that have vanished, then bring them back from their local copies, or
from commits that a reset or a rebase left behind. If none is lost, it takes those
that were pruned in the last 30 days. On a terminal it asks first, unless ids are
given. It skips notes that were removed with ` + "`memvault note remove`" + `, and those
that a branch, a tag, a stash or Obsidian's trash holds.`,
		Example: `  memvault restore --dry-run
  memvault restore k7f3
  memvault restore --forget m2x8`,
		RunE: app.withEnv(func(ctx context.Context, env *memory.Env, ids []string) error {
			notes, err := drafts.Restorable(ctx, env, ids...)
			if err != nil {
				return err
			}
			if len(notes) == 0 && !app.json {
				app.sayf("no note is lost")
			}
			if err := app.printNotes(notes, terminal.List); err != nil || dryRun || len(notes) == 0 {
				return err
			}
			question, done := "Restore", "restored"
			if forget {
				question, done = "Delete the copies of", "deleted the copies of"
			}
			if len(ids) == 0 && app.interactive() {
				if !app.agreed(question + " " + textutil.Plural(len(notes), "note") + "?") {
					return nil
				}
			}
			if forget {
				err = forgetLost(ctx, env, memory.NotesOf(notes))
			} else {
				err = drafts.Restore(ctx, env, notes)
			}
			if err == nil {
				app.sayf("%s %s", done, textutil.Plural(len(notes), "note"))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list them")
	cmd.Flags().BoolVar(&forget, "forget", false, "delete their copies for good instead")
	return cmd
}

// forgetLost also works where the vault itself is gone.
func forgetLost(ctx context.Context, env *memory.Env, notes []*vault.Note) error {
	if env.NoVault != nil {
		return env.Forget(notes)
	}
	return capture.New(&memory.Store{Env: env}).Forget(ctx, notes)
}

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/drafts"
	"memvault/internal/memory"
	"memvault/internal/textutil"
)

func newCommitCommand(app *app) *cobra.Command {
	var (
		message string
		all     bool
	)
	cmd := &cobra.Command{
		Use:   "commit",
		Short: "Commit the notes, and nothing else",
		Long: `Commit this branch's notes and the vault's other files. git makes the commit, so
your hooks and signing apply, and whatever else is staged stays staged. It refuses
a file that holds a secret or conflict markers, or a note that should be encrypted
and is not. It never pushes.`,
		Example: `  memvault commit -m "Record why totals are in cents"`,
		Args:    cobra.NoArgs,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
			if !app.json {
				store.Env = store.For(memory.Audience{}) // no note is shown
			}
			c, err := drafts.Commit(ctx, store, message, all)
			if err != nil {
				return err
			}
			if len(c.LeftOut) > 0 {
				app.sayf("left out %s written on another branch; --all takes those too", textutil.Plural(len(c.LeftOut), "note"))
			}
			if c.Commit == "" {
				app.sayf("nothing to commit")
				return app.print(c, "")
			}
			subject, _, _ := strings.Cut(c.Message, "\n")
			return app.print(c, fmt.Sprintf("%.10s %s", c.Commit, subject))
		}),
	}
	cmd.Flags().StringVarP(&message, "message", "m", "", "use `TEXT` as the commit's message")
	cmd.Flags().BoolVar(&all, "all", false, "also commit notes that were written on other branches")
	return cmd
}

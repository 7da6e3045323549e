package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/textutil"
)

func newReencryptCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "reencrypt [ID...]",
		Short: "Encrypt notes again, to the keys that the vault lists now",
		Long: `Encrypt every encrypted note again after the team has changed. Plain notes are
encrypted too if you name them, or if the setting encrypt is on.`,
		Example: "  memvault key remove old-laptop && memvault reencrypt",
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, ids []string) error {
			report, err := store.Reencrypt(ctx, ids...)
			if err != nil {
				return err
			}
			if report.WerePlain > 0 {
				app.sayf("%d had been in plain text, which stays in any commit that holds it", report.WerePlain)
			}
			notes, keys := textutil.Plural(report.Notes, "note"), textutil.Plural(len(report.Recipients), "key")
			err = app.print(report, "Encrypted "+notes+" to "+keys+".")
			if err == nil && len(report.Locked) > 0 {
				err = fmt.Errorf("your keys do not open these, so another key holder must run this too:\n  %s",
					strings.Join(report.Locked, "\n  "))
			}
			return err
		}),
	}
}

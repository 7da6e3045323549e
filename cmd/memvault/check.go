package main

import (
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/diag"
	"memvault/internal/review"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
)

func newCheckCommand(app *app) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check the notes before they are merged",
		Long: `Find frontmatter that cannot be parsed, duplicate ids, two notes in force that
supersede the same one, conflict markers, secrets, bad forbid patterns and an inbox
that git would take, and exit 3 if there are any.
Dangling links and damaged anchors are only warnings. The inbox is not checked.`,
		Example: "  memvault check",
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error { return app.checkFormat(format, "text") },
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := workspace.Locate(app.options)
			if err != nil {
				return err
			}
			problems, checked, err := review.CheckWorkspace(cmd.Context(), w)
			if err != nil {
				return err
			}
			var text strings.Builder
			failures := 0
			for _, p := range problems {
				if format == "github" {
					text.WriteString(review.Annotation(p))
				} else {
					text.WriteString(p.String() + "\n")
				}
				if p.Level == diag.Error {
					failures++
				}
			}
			if err := app.print(append([]diag.Diagnostic{}, problems...), text.String()); err != nil {
				return err
			}
			if !app.json {
				app.sayf("checked %s: %s, %s", textutil.Plural(checked, "note"),
					textutil.Plural(failures, "error"), textutil.Plural(len(problems)-failures, "warning"))
			}
			if failures > 0 {
				return errProblems
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text, json, or github for annotations")
	return cmd
}

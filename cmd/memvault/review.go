package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/review"
)

func newReviewCommand(app *app) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "review [BASE..HEAD]",
		Short: "Tell a reviewer what a change does to the notes",
		Long: `Report the decisions that a change adds, supersedes, edits or deletes, the standing
decisions whose code it edits or deletes, the notes whose commits it reverts, and
its other new notes. It reads commits, from where HEAD left BASE, which defaults
to the default branch. With nothing to say it prints nothing.

It exits 3 if the change leaves a note in force that may no longer be true.`,
		Example: `  memvault review
  memvault review v1.2..main --format json`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return app.checkFormat(format, "markdown") },
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			report, err := review.Revisions(ctx, store.Workspace, store.Config.DefaultBranch, strings.Join(args, ""))
			if err != nil {
				return err
			}
			text := report.Markdown()
			if format == "github" {
				if err := addStepSummary(text); err != nil {
					return err
				}
				text = report.Annotations()
			}
			if err := app.print(report, text); err != nil || report.Problems() == 0 {
				return err
			}
			return errProblems
		}),
	}
	cmd.Flags().StringVar(&format, "format", "markdown", "markdown, json, or github for annotations and a step summary")
	return cmd
}

// checkFormat checks the --format of a command that a workflow can run.
func (a *app) checkFormat(format, usual string) error {
	if !slices.Contains([]string{usual, "json", "github"}, format) {
		return usagef("--format must be %s, json or github", usual)
	}
	a.json = a.json || format == "json"
	return nil
}

// addStepSummary adds Markdown to the page of the workflow run, if this is one.
func addStepSummary(markdown string) error {
	file := os.Getenv("GITHUB_STEP_SUMMARY")
	if file == "" || markdown == "" {
		return nil
	}
	if err := fsutil.Append(file, []byte(markdown)); err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	return nil
}

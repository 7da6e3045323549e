package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/curate"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/review"
)

func newReviewCommand(app *app) *cobra.Command {
	var format string
	var working, model bool
	cmd := &cobra.Command{
		Use:   "review [BASE..HEAD]",
		Short: "Tell a reviewer what a change does to the notes",
		Long: `Report the added lines that a note forbids, the fixes and decisions whose code a
change edits, the decisions that it may bear on or contradict, and what it does
to the notes and the settings. It reads commits, from where HEAD left BASE, which
defaults to the default branch. With nothing to say it prints nothing.

It exits 3 if the change breaks a note, or leaves one in force that may no longer
be true. With --model, the changed lines go to the model of extract.with in one
call, and it says of each nearby note whether they break it. That never sets the
exit status.`,
		Example: `  memvault review --working
  memvault review v1.2..main --format json`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return app.checkFormat(format, "markdown") },
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			revisions := strings.Join(args, "")
			if _, head, _ := strings.Cut(revisions, ".."); working && !slices.Contains([]string{"", "HEAD"}, strings.TrimPrefix(head, ".")) {
				return usagef("--working reviews what is checked out, so name only BASE")
			}
			options := review.Options{Working: working, Web: webAddress(), IgnorePaths: store.Config.Capture.IgnorePaths}
			if model {
				options.Judge = app.judge(store)
			}
			options.Documents = store.Documents(store.Config)
			report, err := review.Revisions(ctx, store.Workspace, store.Config.DefaultBranch, revisions, options)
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
	cmd.Flags().BoolVar(&working, "working", false, "include what is not committed, and untracked files")
	cmd.Flags().BoolVar(&model, "model", false, "ask the model of extract.with whether the change breaks each nearby note")
	return cmd
}

// judge returns the user's model, or says why there is none.
func (a *app) judge(store *memory.Store) *review.Judge {
	model, err := curate.Model(store.Env)
	if err != nil {
		a.sayf("reviewing without a model: %v", err)
		return nil
	}
	return &review.Judge{Model: model, Language: store.Config.Language}
}

// webAddress returns the repository's address in a GitHub workflow, and "" elsewhere.
func webAddress() string {
	server, repository := os.Getenv("GITHUB_SERVER_URL"), os.Getenv("GITHUB_REPOSITORY")
	if server == "" || repository == "" {
		return ""
	}
	return server + "/" + repository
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

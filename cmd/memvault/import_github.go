package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"

	"memvault/internal/curate"
	"memvault/internal/importer"
	"memvault/internal/memory"
)

func newImportGitHubCommand(app *app, flags *importFlags) *cobra.Command {
	var since string
	var maxDays uint16
	var model modelFlags
	source := importer.GitHub{Wait: app.waitForGitHub}
	cmd := &cobra.Command{
		Use:   "github [OWNER/NAME]",
		Short: "Import the conclusions of merged pull requests, reviews and closed issues",
		Long: `Import what was concluded on GitHub since the newest such note in the vault.
The repository defaults to that of the git remote. The token is read from
GH_TOKEN or GITHUB_TOKEN, or for an Enterprise server first from
GH_ENTERPRISE_TOKEN. It only needs to read pull requests and issues.

An import that is interrupted, or meets a long rate limit, saves what it has
read, and the next one goes on from there.`,
		Example: `  GH_TOKEN=$(gh auth token) memvault import github --since 2026-01-01`,
		Args:    cobra.MaximumNArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) (err error) {
			if source.Since, _, err = memory.Period(since, ""); err != nil {
				return usageError{err}
			}
			if maxDays > 0 {
				source.Horizon = store.Now().AddDate(0, 0, -int(maxDays))
			}
			source.API = cmp.Or(source.API, os.Getenv("GITHUB_API_URL"))
			source.Token = importer.GitHubToken(source.API)
			if source.Repo, err = githubRepo(store, args, source.API); err != nil {
				return err
			}
			// A model that is missing should not be found out after an hour of reading.
			if _, err := curate.Model(store.Env); err != nil && model.use {
				return err
			}
			if source.Into, err = importer.DestinationOf(ctx, store); err != nil {
				return err
			}
			reading, stop := signal.NotifyContext(ctx, os.Interrupt)
			batch, readErr := source.Read(reading)
			stop()
			if errors.Is(readErr, context.Canceled) {
				readErr = errors.New("interrupted; run this again to go on")
			}
			if readErr != nil && len(batch.Notes) == 0 {
				return readErr
			}
			if model.use {
				if err := app.reword(ctx, store, batch, model.yes, flags.dryRun); err != nil {
					return err
				}
			}
			report, err := batch.Into(ctx, store, memory.ImportOptions{DryRun: flags.dryRun})
			if err != nil {
				return err
			}
			return errors.Join(app.printImport(report), readErr)
		}),
	}
	cmd.Flags().StringVar(&since, "since", "", "read what was closed from this `DATE` on, whatever the vault has")
	cmd.Flags().Uint16Var(&maxDays, "max-days", 0, "read nothing that was closed more than `N` days ago")
	cmd.Flags().StringVar(&source.API, "api-url", "", "the `URL` of an Enterprise server's API (default: GITHUB_API_URL)")
	cmd.Flags().DurationVar(&source.MaxWait, "max-wait", 10*time.Minute, "the longest rate limit to wait out")
	model.addTo(cmd)
	return cmd
}

// reword has the model rewrite the batch's new notes, once the cost is agreed.
func (a *app) reword(ctx context.Context, store *memory.Store, batch *importer.Batch, agreed, dryRun bool) error {
	fresh, err := batch.Into(ctx, store, memory.ImportOptions{DryRun: true})
	if err != nil {
		return err
	}
	tokens := curate.EstimateRewording(store.Env, fresh.Notes)
	if err := a.agreeToCost(store, len(fresh.Notes), tokens, agreed || dryRun); err != nil || dryRun {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	warnings, err := curate.RewordImported(ctx, store.Env, fresh.Notes)
	batch.Warnings = append(batch.Warnings, warnings...)
	return err
}

// githubRepo returns the repository that the user named, or else the remote's.
func githubRepo(store *memory.Store, args []string, api string) (importer.GitHubRepo, error) {
	var address string
	if len(args) == 1 {
		address = args[0]
	} else if store.Repo != nil {
		address = store.Repo.Config().RemoteURL()
	}
	r, ok := importer.ParseGitHubRepo(address)
	switch {
	case !ok:
		return r, usagef("cannot tell which repository on GitHub is meant; name it as OWNER/NAME")
	case api == "" && r.API() != "":
		// The token is not sent to a host that we have only guessed at.
		return r, fmt.Errorf("%s is not github.com; for an Enterprise server, add --api-url %s, or else name the repository as OWNER/NAME",
			r.Host, r.API())
	}
	return r, nil
}

func (a *app) waitForGitHub(ctx context.Context, delay time.Duration) error {
	a.sayf("waiting %v before asking GitHub again", delay.Round(time.Second))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(delay):
		return nil
	}
}

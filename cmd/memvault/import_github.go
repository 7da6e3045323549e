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

	"memvault/internal/importer"
	"memvault/internal/llm"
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
		RunE: app.withMemory(func(m *memory.Memory, args []string) (err error) {
			if source.Since, _, err = memory.Period(since, ""); err != nil {
				return usageError{err}
			}
			if maxDays > 0 {
				source.Horizon = m.Now().AddDate(0, 0, -int(maxDays))
			}
			source.API = cmp.Or(source.API, os.Getenv("GITHUB_API_URL"))
			source.Token = importer.GitHubToken(source.API)
			if source.Repo, err = githubRepo(m, args, source.API); err != nil {
				return err
			}
			// A model that is missing should not be found out after an hour of reading.
			if _, err := llm.New(m.Config.Extract, llm.Origin{}); err != nil && model.use {
				return err
			}
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
			batch, readErr := m.ReadGitHub(ctx, source)
			stop()
			if errors.Is(readErr, context.Canceled) {
				readErr = errors.New("interrupted; run this again to go on")
			}
			if readErr != nil && len(batch.Notes) == 0 {
				return readErr
			}
			if model.use {
				if err := app.reword(m, batch, model.yes, flags.dryRun); err != nil {
					return err
				}
			}
			report, err := m.Import(*batch, memory.ImportOptions{DryRun: flags.dryRun})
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
func (a *app) reword(m *memory.Memory, batch *importer.Batch, agreed, dryRun bool) error {
	fresh, err := m.Import(*batch, memory.ImportOptions{DryRun: true})
	if err != nil {
		return err
	}
	if err := a.agreeToCost(m, len(fresh.Notes), m.EstimateRewording(fresh.Notes), agreed || dryRun); err != nil || dryRun {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return m.RewordBatch(ctx, batch, fresh.Notes)
}

// githubRepo returns the repository that the user named, or else the remote's.
func githubRepo(m *memory.Memory, args []string, api string) (importer.GitHubRepo, error) {
	var address string
	if len(args) == 1 {
		address = args[0]
	} else if m.Repo != nil {
		address = m.Repo.RemoteURL()
	}
	r, ok := importer.ParseGitHubRepo(address)
	switch {
	case !ok:
		return r, usagef("cannot tell which repository on GitHub is meant; name it as OWNER/NAME")
	case api == "" && r.API() != "":
		// The token is not sent to a host that we have only guessed at.
		return r, fmt.Errorf("%s is not github.com; for an Enterprise server, add --api-url %s, or else name the repository as OWNER/NAME", r.Host, r.API())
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

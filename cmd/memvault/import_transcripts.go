package main

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"memvault/internal/capture"
	"memvault/internal/curate"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/textutil"
)

func newImportTranscriptsCommand(app *app, flags *importFlags) *cobra.Command {
	var model modelFlags
	cmd := &cobra.Command{
		Use:   "transcripts [FILE|DIR]",
		Short: "Make notes of past sessions with Claude Code, Codex, Gemini CLI or Copilot CLI",
		Long: `Give each past session a searchable summary, which is free. With --model, a model
also reads each session, oldest first, and writes its notes; if that is cut short,
it exits 1, and the same command goes on from there.

By default these are the sessions that were run in any worktree of this repository.
For a file or a folder of files from elsewhere, each session's own folder counts as
the repository.`,
		Example: `  memvault import transcripts
  memvault import transcripts --model --dry-run
  memvault import transcripts --model --keep ~/Downloads/session.jsonl`,
		Args: cobra.MaximumNArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			opts := capture.ImportOptions{Keep: flags.keep, DryRun: flags.dryRun, Model: model.use}
			return app.importTranscripts(ctx, store, append(args, "")[0], opts, model.yes)
		}),
	}
	model.addTo(cmd)
	return cmd
}

func (a *app) importTranscripts(ctx context.Context, store *memory.Store, source string, opts capture.ImportOptions, agreed bool) error {
	transcripts, err := capture.New(store).FindTranscripts(source)
	if err != nil {
		return err
	}
	if len(transcripts) == 0 {
		a.sayf("no agent has kept a session of this repository; name a file or a folder")
	}
	if opts.Model {
		estimate, err := capture.New(store).EstimateImport(ctx, transcripts)
		if err != nil {
			return err
		}
		if err := a.agreeTo(store, estimate, agreed || opts.DryRun); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	report, err := capture.New(store).Import(ctx, transcripts, opts)
	if err != nil && !errors.Is(err, capture.ErrUnfinished) {
		return err
	}
	return errors.Join(a.printImport(report), err)
}

// modelFlags are those of a command that can spend tokens.
type modelFlags struct {
	use, yes bool
}

func (f *modelFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.use, "model", false, "have the model of extract.with write the notes, after showing the cost")
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "accept the cost without asking")
}

// agreeToCost shows what calls to the model may cost, and returns an error
// unless the user has agreed or agrees now.
func (a *app) agreeToCost(store *memory.Store, calls, tokens int, agreed bool) error {
	model, err := curate.Model(store.Env)
	if err != nil {
		return err
	}
	return a.agreeTo(store, capture.Estimate{Model: model.Name(), Calls: calls, Tokens: tokens + calls*model.Overhead()}, agreed)
}

func (a *app) agreeTo(store *memory.Store, cost capture.Estimate, agreed bool) error {
	if cost.Calls == 0 {
		return nil
	}
	a.sayf("this takes %s to %s and up to about %d tokens; %d are left of today's budget",
		textutil.Plural(cost.Calls, "call"), cost.Model, cost.Tokens, max(0, store.Config.Extract.DailyTokens-llm.ReadUsage().Tokens))
	if agreed {
		return nil
	}
	if !a.interactive() {
		return errors.New("nothing was done; add --yes to accept the cost")
	}
	if !a.agreed("Go on?") {
		return errors.New("nothing was done")
	}
	return nil
}

package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/textutil"
)

func newImportTranscriptsCommand(app *app, flags *importFlags) *cobra.Command {
	var model modelFlags
	cmd := &cobra.Command{
		Use:   "transcripts [FILE|DIR]",
		Short: "Make notes of past sessions with Claude Code, Codex, Gemini CLI or Copilot CLI",
		Long: `Replay past sessions, turn by turn, as if hooks had captured them. By default
these are the sessions that were run in this repository. For a file or a folder
of files from elsewhere, each session's own folder counts as the repository.`,
		Example: `  memvault import transcripts
  memvault import transcripts --keep ~/Downloads/session.jsonl
  memvault import transcripts --model --dry-run`,
		Args: cobra.MaximumNArgs(1),
		RunE: app.withMemory(func(m *memory.Memory, args []string) error {
			transcripts, err := m.FindTranscripts(append(args, "")[0])
			if err != nil {
				return err
			}
			if len(transcripts) == 0 {
				app.sayf("no agent has kept a session of this repository; name a file or a folder")
			}
			if model.use {
				calls, tokens := m.EstimateImport(transcripts)
				if err := app.agreeToCost(m, calls, tokens, model.yes || flags.dryRun); err != nil {
					return err
				}
			}
			report, err := m.ImportTranscripts(context.Background(), transcripts,
				memory.TranscriptOptions{Keep: flags.keep, DryRun: flags.dryRun, Model: model.use})
			if err != nil {
				return err
			}
			return app.printImport(report)
		}),
	}
	model.addTo(cmd)
	return cmd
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
func (a *app) agreeToCost(m *memory.Memory, calls, tokens int, agreed bool) error {
	model, err := llm.New(m.Config.Extract, llm.Origin{})
	if err != nil {
		return err
	}
	a.sayf("this takes %s to %s and up to about %d tokens; %d are left of today's budget",
		textutil.Plural(calls, "call"), model.Name(), tokens+calls*model.Overhead(), max(0, m.Config.Extract.DailyTokens-llm.ReadUsage().Tokens))
	if agreed || calls == 0 {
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

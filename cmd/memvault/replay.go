package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"memvault/internal/activity"
	"memvault/internal/capture"
	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/textutil"
)

func newReplayCommand(app *app) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "replay [TRANSCRIPTS...]",
		Short: "Show what memory would have said in your past sessions",
		Long: `Run recall over past sessions, each with only the notes that are older than it,
and list what the agent would have been told, when and why. No model is asked, and
nothing is recorded.

By default these are the latest sessions that were run in this repository. For a
file or a folder of files from elsewhere, each session's own folder counts as the
repository. Notes and code are read as they are today.`,
		Example: `  memvault replay
  memvault replay --limit 3 --json`,
	}
	cmd.RunE = app.withStore(func(ctx context.Context, store *memory.Store, sources []string) error {
		if limit < 0 {
			return usagef("--limit cannot be negative")
		}
		if len(sources) > 0 && !cmd.Flags().Changed("limit") {
			limit = 0
		}
		transcripts, err := findTranscripts(store, sources)
		if err != nil {
			return err
		}
		if len(transcripts) == 0 {
			app.sayf("no agent has kept a session of this repository; name a file or a folder")
		}
		if limit > 0 {
			transcripts = transcripts[max(0, len(transcripts)-limit):]
		}
		return app.replay(ctx, store, transcripts)
	})
	cmd.Flags().IntVarP(&limit, "limit", "n", 10, "replay the latest `N` sessions, or with 0 all; named ones are all replayed")
	return cmd
}

func findTranscripts(store *memory.Store, sources []string) ([]event.Transcript, error) {
	if len(sources) == 0 {
		return capture.New(store).FindTranscripts("")
	}
	var all []event.Transcript
	for _, source := range sources {
		found, err := capture.New(store).FindTranscripts(source)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// replay goes on past a transcript that cannot be read, and fails only if none can.
func (a *app) replay(ctx context.Context, store *memory.Store, transcripts []event.Transcript) error {
	sessions := []activity.Session{}
	tokens := 0
	for _, transcript := range transcripts {
		session, err := recall.Replay(ctx, store.Env, transcript)
		if err == nil {
			sessions = append(sessions, session)
			tokens += session.Tokens
		} else if !errors.Is(err, recall.ErrNoSession) || len(transcripts) == 1 {
			a.sayf("%v", err)
		}
	}
	if len(sessions) == 0 && len(transcripts) > 0 {
		return errors.New("no session could be replayed")
	}
	text := sessionsText(sessions)
	if len(sessions) > 1 {
		text += fmt.Sprintf("\n%d sessions, about %s each.", len(sessions), textutil.Plural(tokens/len(sessions), "token"))
	}
	return a.print(sessions, text)
}

package main

import (
	"context"

	"memvault/internal/capture"
	"memvault/internal/config"
	"memvault/internal/dispatch"
	"memvault/internal/setup"
	"memvault/internal/textutil"
)

// explainWriter says what the default writer spends.
func explainWriter(report *setup.Report) error {
	settings, err := config.Load("")
	if err == nil && settings.Extract.With == "auto" && len(report.Changes) > 0 {
		report.Advice = append(report.Advice, dispatch.Spending)
	}
	return err
}

// offerImport offers a new vault the notes of this repository's past sessions.
func (a *app) offerImport(ctx context.Context, confirm func(string) bool) error {
	// A usual session's question and answer.
	const tokensPerSession = 5000
	store, err := a.open()
	if err != nil {
		return err
	}
	transcripts, _ := capture.New(store).FindTranscripts("") // without a home folder there are none
	if len(transcripts) == 0 {
		return nil
	}
	a.sayf("found %s here: `memvault import transcripts --model` has your agent write their notes, for about %d tokens; "+
		"without --model they become searchable for free",
		textutil.Plural(len(transcripts), "past session"), len(transcripts)*tokensPerSession)
	if a.json || store.Config.Extract.With == "rules" || !confirm("Have their notes written now?") {
		return nil
	}
	if err := a.importTranscripts(ctx, store, "", capture.ImportOptions{Model: true}, false); err != nil {
		a.sayf("%v", err)
	}
	return nil
}

package main

import (
	"memvault/internal/capture"
	"memvault/internal/config"
	"memvault/internal/dispatch"
	"memvault/internal/textutil"
)

// explainWriter says what the default writer spends.
func (r *initRun) explainWriter() error {
	settings, err := config.Load("")
	if err == nil && settings.Extract.With == "auto" && len(r.changes) > 0 {
		r.advise("%s", dispatch.Spending)
	}
	return err
}

// offerImport offers a new vault the notes of this repository's past sessions.
func (r *initRun) offerImport() error {
	// A usual session's question and answer.
	const tokensPerSession = 5000
	if !r.isNew || r.dryRun {
		return nil
	}
	m, err := r.open()
	if err != nil {
		return err
	}
	transcripts, _ := capture.New(m).FindTranscripts("") // without a home folder there are none
	if len(transcripts) == 0 {
		return nil
	}
	r.sayf("found %s here: `memvault import transcripts --model` has your agent write their notes, for about %d tokens; "+
		"without --model they become searchable for free",
		textutil.Plural(len(transcripts), "past session"), len(transcripts)*tokensPerSession)
	if r.json || m.Config.Extract.With == "rules" || !r.confirm("Have their notes written now?") {
		return nil
	}
	if err := r.importTranscripts(m, "", capture.ImportOptions{Model: true}, false); err != nil {
		r.sayf("%v", err)
	}
	return nil
}

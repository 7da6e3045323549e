package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/index/embed"
	"memvault/internal/capture"
	"memvault/internal/config"
	"memvault/internal/dispatch"
	"memvault/internal/memory"
	"memvault/internal/semantic"
	"memvault/internal/setup"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
)

// explainWriter says what the default writer spends.
func explainWriter(report *setup.Report) error {
	settings, err := config.Load("")
	if err == nil && settings.Extract.With == "auto" && len(report.Changes) > 0 {
		report.Advice = append(report.Advice, dispatch.Spending)
	}
	return err
}

// welcome offers a new vault what makes it useful at once, and names the next step.
// A failed download or import does not stop it.
func (a *app) welcome(ctx context.Context, store *memory.Store, confirm func(string) bool) error {
	a.offerModel(ctx, confirm)
	if err := a.offerSources(ctx, store); err != nil {
		return err
	}
	a.offerImport(ctx, store, confirm)
	if a.interactive() {
		_, _ = fmt.Fprint(a.stderr, nextSteps(store))
	}
	return nil
}

func (a *app) offerModel(ctx context.Context, confirm func(string) bool) {
	const question = `Search can go by meaning as well as by words, with an English model that runs on this machine.
Download it from Hugging Face (91 MB, once)?`
	if semantic.HasModel() || !confirm(question) {
		return
	}
	if _, err := a.pullModel(ctx, embed.DefaultModel); err != nil {
		a.sayf("%v; try `memvault model pull` later", err)
	}
}

// unlistedSources returns the usual folders of records that are no sources yet,
// each with its count, and the setting that would add them.
func unlistedSources(store *memory.Store) (found []string, setting string) {
	sources := slices.Clone(store.Config.Sources)
	for _, c := range store.Documents(store.Config).Unlisted() {
		found = append(found, fmt.Sprintf("%s (%s)", c.Folder, textutil.Plural(c.Files, "file")))
		sources = append(sources, c.Folder)
	}
	return found, strings.Join(sources, ",")
}

func (a *app) nameSources(store *memory.Store) {
	found, setting := unlistedSources(store)
	switch {
	case len(found) == 0:
	case len(store.Config.Sources) > 0:
		a.sayf("found %s; to read them where they lie, add them to the setting sources", strings.Join(found, ", "))
	default:
		a.sayf("found %s; to read them where they lie, run `memvault config set sources %s`", strings.Join(found, ", "), setting)
	}
}

// offerSources takes no answer for yes, since it costs nothing and sends nothing.
func (a *app) offerSources(ctx context.Context, store *memory.Store) error {
	const question = "\nThis project has records already: %s.\nSearch and recall them where they lie? Nothing is copied or changed. [Y/n]"
	if !a.interactive() {
		a.nameSources(store)
		return nil
	}
	found, setting := unlistedSources(store)
	if len(found) == 0 {
		return nil
	}
	if answer, err := a.ask(fmt.Sprintf(question, strings.Join(found, ", "))); err != nil || answer != "" && !isYes(answer) {
		return nil //nolint:nilerr // The end of the input is a no.
	}
	if err := workspace.Set(store.Workspace, "sources", setting); err != nil {
		return err
	}
	store.Config.Sources = config.SplitList(setting)
	return store.ReadWithDocuments(ctx, index.Stat, func(v *memory.View) error {
		a.sayf("indexed %s", textutil.Plural(v.Stats().Documents, "document"))
		return nil
	})
}

// offerImport offers the notes of this repository's past sessions.
func (a *app) offerImport(ctx context.Context, store *memory.Store, confirm func(string) bool) {
	// A usual session's question and answer.
	const tokensPerSession = 5000
	transcripts, _ := capture.New(store).FindTranscripts("") // without a home folder there are none
	if len(transcripts) == 0 {
		return
	}
	sessions, tokens := textutil.Plural(len(transcripts), "past session"), len(transcripts)*tokensPerSession
	question := fmt.Sprintf("Your agents have had %s here.\nHave their notes written now, for about %d tokens on your account?",
		sessions, tokens)
	if a.json || store.Config.Extract.With == "rules" || !confirm(question) {
		a.sayf("found %s here: `memvault import transcripts --model` has your agent write their notes, for about %d tokens; "+
			"without --model they become searchable for free", sessions, tokens)
		return
	}
	if err := a.importTranscripts(ctx, store, "", capture.ImportOptions{Model: true}, false); err != nil {
		a.sayf("%v", err)
	}
}

func nextSteps(store *memory.Store) string {
	text := "\nThe memory of " + store.Project() + " is ready. Next:\n"
	if store.TrackedDir() != "" {
		text += "  Commit what `git status` shows, and your team has it too.\n"
	}
	return text + "  Work with your agent as usual. Its notes appear in " + store.PathOf("") + ".\n" +
		"  `memvault context` shows what a session is told, and `memvault view` all of the memory.\n"
}

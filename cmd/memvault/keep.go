package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/capture"
	"memvault/internal/curate"
	"memvault/internal/memory"
	"memvault/internal/terminal"
	"memvault/internal/textutil"
	"memvault/vault"
)

type keepFlags struct {
	filter                           filterFlags
	rewrite, drop, each, dryRun, yes bool
}

func newKeepCommand(app *app) *cobra.Command {
	var flags keepFlags
	cmd := &cobra.Command{
		Use:   "keep [ID...]",
		Short: "Move notes out of the inbox, to where git sees them",
		Long: `Move notes out of the inbox: those named, and those that pass the filters. With
neither, go through the inbox on a terminal, to keep, edit, drop or skip each
note; without a terminal, list it. The best notes come first, and summaries last.
A note that is tagged sensitive is kept only by its id, or when you are asked.

--drop deletes the notes instead, or with no id or filter the whole inbox. Unless
only ids are given, it asks first, and without a terminal needs --yes.

With a model in extract.with, a note can be rewritten first, for one call each.`,
		Example: `  memvault keep
  memvault keep --type decision
  memvault keep --each --file checkout
  memvault keep --drop --type summary --until 2026-12-31
  memvault keep --rewrite k7f3q9`,
		PreRunE: refuseEmptyFilters,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, ids []string) error {
			return app.keep(ctx, store, ids, flags)
		}),
	}
	flags.filter.addTo(cmd)
	cmd.Flags().BoolVar(&flags.rewrite, "rewrite", false, "have the model rewrite each note first")
	cmd.Flags().BoolVar(&flags.drop, "drop", false, "delete the notes instead")
	cmd.Flags().BoolVar(&flags.each, "each", false, "ask about each note")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "only list the notes")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "drop without asking")
	cmd.MarkFlagsMutuallyExclusive("drop", "each", "rewrite")
	return cmd
}

func (a *app) keep(ctx context.Context, store *memory.Store, ids []string, flags keepFlags) error {
	filtered := flags.filter.given()
	notes, err := read(ctx, store, func(v *memory.View) ([]*memory.Result, error) { return inboxNotes(v, ids, flags.filter) })
	if err != nil {
		return err
	}
	if filtered && !flags.drop && !flags.each {
		named := min(len(ids), len(notes))
		notes = slices.Concat(notes[:named], a.withoutSensitive(notes[named:]))
	}
	unchosen := len(ids) == 0 && !filtered
	switch {
	case flags.dryRun:
		return a.printNotes(notes, terminal.List)
	case flags.drop:
		return a.drop(ctx, store, notes, flags.yes || len(ids) > 0 && !filtered)
	case (flags.each || unchosen) && a.interactive() && len(notes) > 0:
		return a.triage(ctx, store, notes)
	case flags.each || unchosen:
		a.sayf("the inbox has %s; give ids or --type to keep any", textutil.Plural(len(notes), "note"))
		return a.printNotes(notes, terminal.List)
	}
	if flags.rewrite {
		for _, n := range notes {
			if err := reword(ctx, store, n); err != nil {
				return err
			}
		}
	}
	kept, err := store.Keep(ctx, namesOf(notes)...)
	if err != nil {
		return err
	}
	return a.printNotes(kept, terminal.List)
}

// withoutSensitive says which notes it leaves out.
func (a *app) withoutSensitive(notes []*memory.Result) (others []*memory.Result) {
	for _, n := range notes {
		if n.IsSensitive() {
			a.sayf("left %s in the inbox, since it is tagged %s; to keep it, name it", n.ID, vault.SensitiveTag)
		} else {
			others = append(others, n)
		}
	}
	return others
}

// inboxNotes returns the notes that are named, and then those that pass the filter. With neither, it returns all.
func inboxNotes(v *memory.View, ids []string, flags filterFlags) ([]*memory.Result, error) {
	var named []index.Doc
	for _, id := range ids {
		d, err := v.ResolveTarget(id)
		if err != nil {
			return nil, err
		}
		named = append(named, d)
	}
	notes := v.Headers(slices.Values(named), 0)
	for _, n := range notes {
		if !n.InInbox() {
			return nil, fmt.Errorf("%s is not in the inbox: it is %s", n.ID, n.Path)
		}
	}
	if len(ids) > 0 && !flags.given() {
		return notes, nil
	}
	filter, err := flags.filter(v)
	if err != nil {
		return nil, err
	}
	passing := slices.DeleteFunc(curate.InboxOf(v, filter).All(), func(n *memory.Result) bool {
		return slices.ContainsFunc(notes, func(other *memory.Result) bool { return other.Name == n.Name })
	})
	return append(notes, passing...), nil
}

// namesOf names notes by their files, since two may have one id.
func namesOf(notes []*memory.Result) []string {
	var names []string
	for _, n := range notes {
		names = append(names, n.Name)
	}
	return names
}

func (a *app) drop(ctx context.Context, store *memory.Store, notes []*memory.Result, sure bool) error {
	if err := a.printNotes(notes, terminal.List); err != nil || len(notes) == 0 {
		return err
	}
	count := textutil.Plural(len(notes), "note")
	switch {
	case sure:
	case !a.interactive():
		return usagef("add --yes to drop %s", count)
	case !a.agreed("Drop " + count + "?"):
		return nil
	}
	if _, err := capture.New(store).RemoveOnly(ctx, namesOf(notes)...); err != nil {
		return err
	}
	a.sayf("dropped %s", count)
	return nil
}

func show(ctx context.Context, store *memory.Store, ids ...string) ([]*memory.Result, error) {
	return read(ctx, store, func(v *memory.View) ([]*memory.Result, error) { return v.Show(ids...) })
}

func reword(ctx context.Context, store *memory.Store, n *memory.Result) error {
	whole, err := show(ctx, store, n.Name)
	if err != nil {
		return err
	}
	return curate.Reword(ctx, store, whole[0].Note)
}

// triage asks about each note, and then about the summaries together.
func (a *app) triage(ctx context.Context, store *memory.Store, notes []*memory.Result) error {
	isSummary := func(n *memory.Result) bool { return n.Type == vault.Summary }
	summaries := slices.DeleteFunc(slices.Clone(notes), func(n *memory.Result) bool { return !isSummary(n) })
	if quit, err := a.askAboutEach(ctx, store, slices.DeleteFunc(notes, isSummary)); quit || err != nil || len(summaries) == 0 {
		return err
	}
	answer, err := a.ask(fmt.Sprintf("\nSummaries of sessions: %d. [r]ead each, [d]rop all or [q]uit?", len(summaries)))
	switch {
	case answer == "r" || answer == "read":
		_, err = a.askAboutEach(ctx, store, summaries)
	case answer == "d" || answer == "drop":
		err = a.drop(ctx, store, summaries, true)
	case errors.Is(err, io.EOF):
		err = nil
	}
	return err
}

// askAboutEach goes through the notes until the user has had enough.
func (a *app) askAboutEach(ctx context.Context, store *memory.Store, inbox []*memory.Result) (quit bool, err error) {
	for len(inbox) > 0 {
		id := inbox[0].Name
		notes, err := show(ctx, store, id)
		if err == nil {
			err = terminal.Show(a.stdout, notes)
		}
		if err != nil {
			return false, err
		}
		answer, err := a.ask("\n" + textutil.Plural(len(inbox), "note") + " left. [k]eep, [e]dit, [r]ewrite, [d]rop, [s]kip or [q]uit?")
		switch {
		case answer == "q" || answer == "quit" || errors.Is(err, io.EOF):
			return true, nil
		case answer == "k" || answer == "keep":
			_, err = store.Keep(ctx, id)
			inbox = inbox[1:]
		case answer == "d" || answer == "drop":
			_, err = capture.New(store).RemoveOnly(ctx, id)
			inbox = inbox[1:]
		case answer == "s" || answer == "skip" || answer == "":
			inbox = inbox[1:]
		case answer == "e" || answer == "edit":
			err = a.editByHand(ctx, store, id)
		case answer == "r" || answer == "rewrite":
			if err := curate.Reword(ctx, store, notes[0].Note); err != nil {
				a.sayf("%v", err)
			}
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

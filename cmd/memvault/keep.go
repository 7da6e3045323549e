package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"memvault/internal/capture"
	"memvault/internal/curate"
	"memvault/internal/memory"
	"memvault/internal/terminal"
	"memvault/internal/textutil"
)

func newKeepCommand(app *app) *cobra.Command {
	var types []string
	var rewrite bool
	cmd := &cobra.Command{
		Use:   "keep [ID...]",
		Short: "Move notes out of the inbox, to where git sees them",
		Long: `Move notes out of the inbox. With no id, go through the inbox on a terminal,
to keep, edit, drop or skip each note; without a terminal, list it.

With a model in extract.with, a note can be rewritten first, for one call each.`,
		Example: `  memvault keep
  memvault keep --type decision
  memvault keep --rewrite k7f3q9`,
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, ids []string) error {
			if len(ids) == 0 || len(types) > 0 {
				inbox, err := read(ctx, store, func(v *memory.View) ([]*memory.Result, error) { return v.Inbox(types...), nil })
				switch {
				case err != nil:
					return err
				case len(types) == 0 && app.interactive() && len(inbox) > 0:
					return app.triage(ctx, store, inbox)
				case len(types) == 0:
					app.sayf("the inbox has %s; give ids or --type to keep any", textutil.Plural(len(inbox), "note"))
					return app.printNotes(inbox, terminal.List)
				}
				for _, n := range inbox {
					ids = append(ids, n.ID)
				}
			}
			if rewrite {
				if err := rewordInbox(ctx, store, ids); err != nil {
					return err
				}
			}
			kept, err := store.Keep(ctx, ids...)
			if err != nil {
				return err
			}
			return app.printNotes(kept, terminal.List)
		}),
	}
	cmd.Flags().StringSliceVar(&types, "type", nil, "keep every inbox note of this `TYPE`")
	cmd.Flags().BoolVar(&rewrite, "rewrite", false, "have the model rewrite each note first")
	return cmd
}

func show(ctx context.Context, store *memory.Store, ids ...string) ([]*memory.Result, error) {
	return read(ctx, store, func(v *memory.View) ([]*memory.Result, error) { return v.Show(ids...) })
}

// rewordInbox rewrites the notes that are in the inbox. Keep refuses the others.
func rewordInbox(ctx context.Context, store *memory.Store, ids []string) error {
	notes, err := show(ctx, store, ids...)
	if err != nil || slices.ContainsFunc(notes, func(n *memory.Result) bool { return !n.InInbox() }) {
		return err
	}
	for _, n := range notes {
		if err := curate.Reword(ctx, store, n.Note); err != nil {
			return err
		}
	}
	return nil
}

// triage asks about each note of the inbox, until the user has had enough.
func (a *app) triage(ctx context.Context, store *memory.Store, inbox []*memory.Result) error {
	for len(inbox) > 0 {
		id := inbox[0].ID
		notes, err := show(ctx, store, id)
		if err == nil {
			err = terminal.Show(a.stdout, notes)
		}
		if err != nil {
			return err
		}
		answer, err := a.ask("\n" + textutil.Plural(len(inbox), "note") + " left. [k]eep, [e]dit, [r]ewrite, [d]rop, [s]kip or [q]uit?")
		switch {
		case answer == "q" || answer == "quit" || errors.Is(err, io.EOF):
			return nil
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
			return err
		}
	}
	return nil
}

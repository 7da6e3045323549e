package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/terminal"
	"memvault/vault"
)

func newKeepCommand(app *app) *cobra.Command {
	var types []string
	cmd := &cobra.Command{
		Use:   "keep [ID...]",
		Short: "Move notes out of the inbox, to where git sees them",
		Long: `Move notes out of the inbox. With no id, go through the inbox on a terminal,
to keep, edit, drop or skip each note; without a terminal, list it.`,
		Example: `  memvault keep
  memvault keep --type decision`,
		RunE: app.withMemory(func(m *memory.Memory, ids []string) error {
			if len(ids) == 0 || len(types) > 0 {
				inbox, err := m.Inbox(types...)
				switch {
				case err != nil:
					return err
				case len(types) == 0 && app.interactive() && len(inbox) > 0:
					return app.triage(m, inbox)
				case len(types) == 0:
					app.sayf("the inbox has %s; give ids or --type to keep any", plural(len(inbox), "note"))
					return app.printNotes(inbox, terminal.List)
				}
				for _, n := range inbox {
					ids = append(ids, n.ID)
				}
			}
			kept, err := m.Keep(ids...)
			if err != nil {
				return err
			}
			return app.printNotes(kept, terminal.List)
		}),
	}
	cmd.Flags().StringSliceVar(&types, "type", nil, "keep every inbox note of this `TYPE`")
	return cmd
}

// triage asks about each note of the inbox, until the user has had enough.
func (a *app) triage(m *memory.Memory, inbox []*vault.Note) error {
	for len(inbox) > 0 {
		id := inbox[0].ID
		notes, err := m.Show(id)
		if err == nil {
			err = terminal.Show(a.stdout, notes)
		}
		if err != nil {
			return err
		}
		answer, err := a.ask("\n" + plural(len(inbox), "note") + " left. [k]eep, [e]dit, [d]rop, [s]kip or [q]uit?")
		switch {
		case answer == "q" || answer == "quit" || errors.Is(err, io.EOF):
			return nil
		case answer == "k" || answer == "keep":
			_, err = m.Keep(id)
			inbox = inbox[1:]
		case answer == "d" || answer == "drop":
			_, err = m.Remove(id)
			inbox = inbox[1:]
		case answer == "s" || answer == "skip" || answer == "":
			inbox = inbox[1:]
		case answer == "e" || answer == "edit":
			err = a.editByHand(m, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

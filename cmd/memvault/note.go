package main

import (
	"io"

	"github.com/spf13/cobra"

	"memvault/internal/textutil"
	"memvault/vault"
)

func newNoteCommand(app *app) *cobra.Command {
	return parent("note", "Add, edit or remove a note, or say that it is wrong or unhelpful",
		newNoteAddCommand(app),
		newNoteEditCommand(app),
		newNoteWrongCommand(app),
		newNoteUnhelpfulCommand(app),
		newNoteRemoveCommand(app),
	)
}

// bodyText returns the value of a flag, where "-" stands for standard input.
func (a *app) bodyText(value string) (string, error) {
	if value != "-" {
		return value, nil
	}
	data, err := io.ReadAll(io.LimitReader(a.stdin, vault.MaxNoteSize+1))
	if len(data) > vault.MaxNoteSize {
		return "", vault.ErrTooLarge
	}
	return textutil.Decode(data), err
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"memvault/internal/memory"
	"memvault/internal/proc"
	"memvault/vault"
)

const statuses = `deprecated, rejected, superseded or done to retire a note; proposed, draft, accepted, active or "" to leave it in force`

func newNoteEditCommand(app *app) *cobra.Command {
	var changes memory.Changes
	cmd := &cobra.Command{
		Use:   "edit ID",
		Short: "Change a note, keeping the rest of its file",
		Long: `Change what the flags name. Unknown properties, comments, order and line ends
stay as they are. Without flags, open the note in $VISUAL or $EDITOR.`,
		Example: `  memvault note edit k7f3 --status deprecated
  memvault note edit k7f3 --tag money --append "Checked again in March."`,
		Args: cobra.ExactArgs(1),
	}
	cmd.RunE = app.withStore(func(ctx context.Context, store *memory.Store, args []string) (err error) {
		asked := false
		cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) { asked = asked || flag.Changed })
		if !asked {
			return app.editByHand(ctx, store, args[0])
		}
		if changes.Append, err = app.bodyText(changes.Append); err != nil {
			return err
		}
		if changes.Body != nil {
			if *changes.Body, err = app.bodyText(*changes.Body); err != nil {
				return err
			}
		}
		n, err := store.Edit(ctx, args[0], changes)
		if err != nil {
			return err
		}
		return app.printWritten(n)
	})
	flags := cmd.Flags()
	set := func(field **string, name, usage string) {
		flags.Func(name, usage, func(value string) error {
			*field = &value
			return nil
		})
	}
	set(&changes.Title, "title", "set the title to `TEXT`")
	set(&changes.Type, "type", "set the `TYPE`")
	set(&changes.Description, "description", "set the description to `TEXT`")
	flags.Func("status", "set the `STATUS`: "+statuses, func(status string) error {
		n := vault.Note{Status: strings.ToLower(strings.TrimSpace(status))}
		if !n.HasKnownStatus() {
			return errors.New("use " + statuses)
		}
		changes.Status = &n.Status
		return nil
	})
	set(&changes.Body, "body", "replace the body with `TEXT`, or - to read standard input")
	flags.StringVar(&changes.Append, "append", "", "add `TEXT` to the body, or - to read standard input")
	flags.StringSliceVar(&changes.AddTags, "tag", nil, "add a `TAG`")
	flags.StringSliceVar(&changes.RemoveTags, "remove-tag", nil, "remove a `TAG`")
	flags.StringArrayVar(&changes.AddFiles, "file", nil, "add a file, as `PATH[:A[-B]]`")
	flags.StringArrayVar(&changes.RemoveFiles, "remove-file", nil, "remove a file's `PATH` and its anchors")
	flags.StringArrayVar(&changes.AddForbid, "forbid", nil, "add an RE2 `PATTERN` that no line added to the note's files may match")
	flags.StringArrayVar(&changes.RemoveForbid, "remove-forbid", nil, "remove a `PATTERN`")
	flags.StringSliceVar(&changes.Supersedes, "supersedes", nil, "the `ID` of a note that this one replaces")
	flags.StringSliceVar(&changes.HoldsWith, "holds-with", nil, "the `ID` of a note that only seems to repeat or contradict this one")
	flags.BoolVar(&changes.Confirm, "confirm", false, "the note is still true: anchor it to its code as that is now")
	return cmd
}

// editByHand opens a note in the user's editor, which may have arguments.
func (a *app) editByHand(ctx context.Context, store *memory.Store, id string) error {
	if !a.interactive() {
		return usagef("say what to change, such as --title or --body")
	}
	name, err := read(ctx, store, func(v *memory.View) (string, error) {
		d, err := v.ResolveTarget(id)
		if err != nil {
			return "", err
		}
		return d.Name(), nil
	})
	if err != nil {
		return err
	}
	cmd := proc.Command(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), proc.DefaultEditor), store.Vault.Path(name))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.stdin, a.stdout, a.stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("running your editor: %w; set EDITOR to choose another", err)
	}
	return nil
}

package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/project"
)

func newNoteAddCommand(app *app) *cobra.Command {
	request := memory.NewNote{Source: "person"}
	var name string
	cmd := &cobra.Command{
		Use:   "add TITLE",
		Short: "Write a note, and print its id",
		Example: `  memvault note add "Keep all money in integer cents" --type decision \
    --file checkout/total.go:14-22 --body "Floats lost a cent."`,
		Args: cobra.MinimumNArgs(1),
		RunE: app.withEnv(func(ctx context.Context, env *memory.Env, args []string) error {
			store, err := project.Open(env, name)
			if err != nil {
				return err
			}
			request.Title = strings.Join(args, " ")
			if request.Body, err = app.bodyText(request.Body); err != nil {
				return err
			}
			n, err := store.Add(ctx, request)
			if err != nil {
				return err
			}
			return app.printWritten(n)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Type, "type", "", "the `TYPE`: decision, bugfix, feature, refactor, change, discovery, plan or any word")
	flags.StringVar(&request.Description, "description", "", "one line of `TEXT` that adds to the title")
	flags.StringVar(&request.Body, "body", "", "the note's Markdown `TEXT`, or - to read standard input")
	flags.StringSliceVar(&request.Tags, "tag", nil, "add a `TAG`")
	flags.StringArrayVar(&request.When, "when", nil, "a `TASK` or symptom at which the note should come up")
	flags.StringArrayVar(&request.Files, "file", nil, "a file that the note is about, as `PATH[:A[-B]]`")
	flags.StringArrayVar(&request.Forbid, "forbid", nil, "an RE2 `PATTERN` that no line added to the note's files may match")
	flags.StringSliceVar(&request.Supersedes, "supersedes", nil, "the `ID` of a note that this one replaces")
	flags.BoolVar(&request.Inbox, "inbox", false, "keep the note on this machine, out of git")
	flags.BoolVar(&request.Encrypt, "encrypt", false, "encrypt the note to the vault's keys")
	flags.StringVar(&name, "project", "", "write to the local project with this `NAME`")
	return cmd
}

// printWritten gives the id of a note, and says what redaction took out of it.
func (a *app) printWritten(n *memory.Result) error {
	if n.Notice != "" {
		a.sayf("%s", n.Notice)
	}
	return a.print(n, n.ID)
}

package main

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/terminal"
	"memvault/internal/why"
)

func newWhyCommand(app *app) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "why PATH[:LINE]",
		Short: "List the notes behind a file or a line",
		Long: `List the notes anchored to the line, then those added with the commit that last
changed it, then those on the file. Lines are followed through moves and renames.
A range, PATH:FIRST-LAST, and a folder work too.`,
		Example: "  memvault why checkout/total.go:17",
		Args:    cobra.ExactArgs(1),
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, args []string) error {
			if limit < 1 {
				return usagef("--limit must be 1 or more")
			}
			notes, err := why.Notes(ctx, store.Env, args[0], limit)
			if err != nil {
				return err
			}
			if len(notes) == 0 && !app.json {
				app.sayf("no note is about %s", args[0])
			}
			return app.printNotes(notes, func(w io.Writer, notes []*memory.Result) error {
				tied := func(tie string) []*memory.Result {
					return slices.DeleteFunc(slices.Clone(notes), func(n *memory.Result) bool { return n.Why != tie })
				}
				return printGroups(w,
					group{heading: "Anchored here:", notes: tied(why.Anchored)},
					group{heading: "Added with the commit that wrote this:", notes: tied(why.Commit)},
					group{heading: "On the file:", notes: tied(why.File)},
				)
			})
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", memory.DefaultLimit, "show at most `N` notes")
	return cmd
}

// A group is notes, or plain lines, under a heading.
type group struct {
	heading string
	notes   []*memory.Result
	lines   []string
}

// printGroups prints the groups that are not empty.
func printGroups(w io.Writer, groups ...group) error {
	separator := ""
	for _, g := range groups {
		if len(g.notes)+len(g.lines) == 0 {
			continue
		}
		text := separator + g.heading + "\n"
		for _, line := range g.lines {
			text += line + "\n"
		}
		if _, err := io.WriteString(w, terminal.Inert(text)); err != nil {
			return err
		}
		if err := terminal.List(w, g.notes); err != nil {
			return err
		}
		separator = "\n"
	}
	return nil
}

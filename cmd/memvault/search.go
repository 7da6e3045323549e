package main

import (
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/dispatch"
	"memvault/internal/memory"
	"memvault/internal/terminal"
)

func newSearchCommand(app *app) *cobra.Command {
	var (
		query  memory.Query
		filter filterFlags
		at     string
	)
	cmd := &cobra.Command{
		Use:     "search [QUERY]",
		Aliases: []string{"query"},
		Short:   "Find notes, one line a hit",
		Long: `Find notes, best first. A query is any text: nothing in it is syntax.
Put -- before one that starts with a hyphen. Without a query, list the newest notes.`,
		Example: `  memvault search why is money in cents
  memvault search --type bugfix --file checkout --since 2027-01-01 rounding`,
		RunE: app.withProjects(func(v *memory.View, args []string) (err error) {
			if query.Limit < 1 || query.Offset < 0 {
				return usagef("--limit must be 1 or more, and --offset 0 or more")
			}
			if query.Filter, err = filter.filter(v); err != nil {
				return err
			}
			query.Text, query.Snippets = strings.Join(args, " "), true
			var notes []*memory.Result
			if at != "" {
				notes, err = v.SearchAt(at, query)
			} else {
				notes, err = v.Search(query)
			}
			if err != nil {
				return err
			}
			if v.NeedsUpkeep() {
				dispatch.StartBackground(v.Env(), program())
			}
			if len(notes) == 0 && !app.json {
				app.sayf("no note matches")
			}
			return app.printNotes(notes, terminal.List)
		}),
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown") {
			return usagef("%w; to search for it, put -- before the query", err)
		}
		return err
	})
	filter.addTo(cmd)
	cmd.Flags().StringVar(&at, "at", "", "search this project's notes as they are in `REV`, a commit, branch or tag")
	cmd.Flags().BoolVar(&query.Keyword, "keyword", false, "search by words alone, not by meaning")
	cmd.Flags().IntVarP(&query.Limit, "limit", "n", memory.DefaultLimit, "show at most `N` notes")
	cmd.Flags().IntVar(&query.Offset, "offset", 0, "skip the first `N` notes")
	return cmd
}

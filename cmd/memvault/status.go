package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memvault/internal/drafts"
	"memvault/internal/memory"
)

func newStatusCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "List the inbox, and the notes that are uncommitted or lost",
		Example: "  memvault status",
		Args:    cobra.NoArgs,
		RunE: app.withEnv(func(ctx context.Context, env *memory.Env, _ []string) error {
			s, err := drafts.StatusOf(ctx, env)
			if err != nil {
				return err
			}
			if app.json {
				return app.printJSON(s)
			}
			groups := statusGroups(s)
			if len(s.Drafts)+len(s.OtherBranches)+len(s.Deleted)+len(s.Files)+len(s.Inbox)+len(s.Lost) == 0 {
				app.sayf("nothing to commit, and the inbox is empty")
			}
			return printGroups(app.stdout, groups...)
		}),
	}
}

func statusGroups(s *drafts.Status) []group {
	const newestInInbox = 10
	groups := []group{
		{heading: "Not committed (`memvault commit`):", notes: s.Drafts},
		{heading: "Deleted, but not committed:", lines: s.Deleted},
		{heading: "Other files that are not committed:", lines: s.Files},
	}
	at := map[string]int{}
	for _, n := range s.OtherBranches {
		if at[n.Branch] == 0 {
			at[n.Branch] = len(groups)
			groups = append(groups, group{heading: "Written on branch " + n.Branch + ", and left out of commits here:"})
		}
		groups[at[n.Branch]].notes = append(groups[at[n.Branch]].notes, n)
	}
	inbox := group{heading: "In the inbox (`memvault keep`):", notes: s.Inbox}
	if len(s.Inbox) > newestInInbox {
		inbox = group{
			heading: fmt.Sprintf("In the inbox, the newest of %d (`memvault keep`):", len(s.Inbox)),
			notes:   s.Inbox[len(s.Inbox)-newestInInbox:],
		}
	}
	groups = append(groups, inbox, group{heading: "Lost (`memvault restore`):", notes: s.Lost})
	for _, g := range groups {
		for _, n := range g.notes {
			n.Trust = "" // the heading gives the trust
		}
	}
	return groups
}

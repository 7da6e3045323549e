package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/textutil"
)

// importFlags are the flags of every source.
type importFlags struct {
	keep, dryRun bool
}

func newImportCommand(app *app) *cobra.Command {
	var flags importFlags
	cmd := parent("import", "Bring in what is known already; safe to repeat",
		newImportClaudeMemCommand(app, &flags),
		newImportMarkdownCommand(app, &flags),
		newImportGitLogCommand(app, &flags),
		newImportGitHubCommand(app, &flags),
		newImportJSONCommand(app, &flags),
		newImportTranscriptsCommand(app, &flags),
	)
	cmd.PersistentFlags().BoolVar(&flags.keep, "keep", false, "sort private history as live capture would, instead of all to the inbox")
	cmd.PersistentFlags().BoolVar(&flags.dryRun, "dry-run", false, "say what would be imported, and write nothing")
	return cmd
}

// printImport accounts for every record of an import.
func (a *app) printImport(report memory.ImportReport) error {
	for _, warning := range report.Warnings {
		a.sayf("%s", warning)
	}
	var text strings.Builder
	verb, update := "Imported", "Updated"
	if report.DryRun {
		verb, update = "Would import", "Would update"
		for _, n := range report.Notes {
			fmt.Fprintf(&text, "%s  %s\n", n.Name, n.Title)
		}
	}
	fmt.Fprintf(&text, "%s %s", verb, textutil.Plural(report.Added, "note"))
	if report.Inbox > 0 {
		fmt.Fprintf(&text, ", %d into the inbox (see `memvault keep`)", report.Inbox)
	}
	text.WriteString(".\n")
	for _, path := range report.Updated {
		fmt.Fprintf(&text, "%s %s from its source.\n", update, path)
	}
	left := map[string]int{"already here": report.Present, "removed earlier": report.Removed}
	maps.Copy(left, report.Skipped)
	for _, reason := range slices.Sorted(maps.Keys(left)) {
		if left[reason] > 0 {
			fmt.Fprintf(&text, "Left out %d: %s.\n", left[reason], reason)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(report.Settings)) {
		fmt.Fprintf(&text, "%s the setting %s: %s.\n", verb, key, report.Settings[key])
	}
	return a.print(report, text.String())
}

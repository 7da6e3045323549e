package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memvault/hooks"
	"memvault/internal/memory"
	"memvault/internal/textutil"
)

func newDoctorCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that memory works, and say what to mend",
		Long: `Check the vault, its index and the log, show each agent's wiring and last
capture, and call the hook and the MCP server as an agent would.

It exits 3 if it finds a problem.`,
		Example: "  memvault doctor --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			place, findings := memory.Examine(cmd.Context(), app.options)
			if place.Vault != nil {
				findings = append(findings, hooks.Examine(cmd.Context(), place)...)
			}
			var text strings.Builder
			table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
			for _, f := range findings {
				_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", f.Level, f.Check, textutil.OneLine(f.Detail))
			}
			_ = table.Flush()
			err := app.print(findings, text.String())
			if err == nil && slices.ContainsFunc(findings, func(f memory.Finding) bool { return f.Level == memory.Problem }) {
				return errProblems
			}
			return err
		},
	}
}

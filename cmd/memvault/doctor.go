package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memvault/internal/diag"
	"memvault/internal/setup"
	"memvault/internal/textutil"
)

// A doctorRow is a diagnostic as doctor prints it.
type doctorRow struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"`
}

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
			found := setup.Doctor(cmd.Context(), app.options)
			var rows []doctorRow
			var text strings.Builder
			table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
			for _, d := range found {
				row := doctorRow{Check: d.Kind, Status: string(d.Level), Detail: d.Message}
				if d.Level == diag.Error {
					row.Status = "problem"
				}
				rows = append(rows, row)
				_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", row.Status, row.Check, textutil.OneLine(row.Detail))
			}
			_ = table.Flush()
			if err := app.print(rows, text.String()); err != nil || !diag.Failed(found) {
				return err
			}
			return errProblems
		},
	}
}

package main

import (
	"bufio"
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

func newExportCommand(app *app) *cobra.Command {
	var (
		format string
		filter filterFlags
	)
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print every note as JSON, oldest first",
		Example: "  memvault export --format jsonl > notes.jsonl",
		Args:    cobra.NoArgs,
		RunE: app.withMemory(func(m *memory.Memory, _ []string) error {
			if format != "json" && format != "jsonl" {
				return usagef("--format must be json or jsonl, not %q", format)
			}
			selected, err := filter.filter(m)
			if err != nil {
				return err
			}
			return app.export(m, selected, format == "json")
		}),
	}
	filter.addTo(cmd)
	cmd.Flags().StringVar(&format, "format", "json", "`json` for one array, or jsonl for a note a line")
	return cmd
}

// export streams the notes, so that memory does not grow with the vault.
func (a *app) export(m *memory.Memory, filter index.Filter, asArray bool) error {
	out := bufio.NewWriter(a.stdout) // which keeps its first error for Flush
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	punctuate := func(mark string) {
		if asArray {
			_, _ = out.WriteString(mark)
		}
	}
	punctuate("[")
	separator := ""
	err := m.Export(filter, func(n *vault.Note) error {
		punctuate(separator)
		separator = ","
		return encoder.Encode(n)
	})
	if err != nil && separator == "" {
		return err
	}
	punctuate("]\n") // what could be read is still whole
	return errors.Join(err, out.Flush())
}

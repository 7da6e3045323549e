package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/memory"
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
		RunE: app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
			if format != "json" && format != "jsonl" {
				return usagef("--format must be json or jsonl, not %q", format)
			}
			// An export is for importing again, so it is whole even in a pipe.
			audience := store.Options.Audience
			audience.Masked = false
			// Verify finds damage before anything has been printed.
			return store.For(audience).Read(ctx, index.Verify, func(v *memory.View) error {
				selected, err := filter.filter(v)
				if err != nil {
					return err
				}
				return app.export(v, selected, format == "json")
			})
		}),
	}
	filter.addTo(cmd)
	cmd.Flags().StringVar(&format, "format", "json", "`json` for one array, or jsonl for a note a line")
	return cmd
}

// export streams the notes, so that memory does not grow with the vault.
func (a *app) export(v *memory.View, filter index.Filter, asArray bool) error {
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
	err := v.Export(filter, func(n *memory.Result) error {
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

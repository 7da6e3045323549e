package main

import (
	"github.com/spf13/cobra"

	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/textutil"
)

func newContextCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "context",
		Short: "Print exactly what a hook would inject",
		Args:  cobra.NoArgs,
		RunE: app.withMemory(func(m *memory.Memory, _ []string) error {
			text, err := m.Recall(event.Event{Kind: event.SessionStart})
			if err != nil {
				return err
			}
			return app.print(map[string]any{"context": text, "tokens": textutil.Tokens(text)}, text)
		}),
	}
}

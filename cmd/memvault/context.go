package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/recall"
	"memvault/internal/textutil"
)

func newContextCommand(app *app) *cobra.Command {
	var (
		prompt, file, failure string
		explain               bool
	)
	cmd := &cobra.Command{
		Use:   "context",
		Short: "Print exactly what a hook would inject",
		Long: `Print what a hook would inject: at the start of a session, or with a flag, at a
prompt, at the first read of a file, or when a command fails. Often that is nothing.

It answers as for a session that has been told nothing yet. In a real one, no
note is injected twice.`,
		Example: `  memvault context
  memvault context --prompt "should prices be floats?" --explain
  memvault context --file checkout/total.go`,
		Args: cobra.NoArgs,
	}
	cmd.RunE = app.withStore(func(ctx context.Context, store *memory.Store, _ []string) error {
		e := event.Event{Kind: event.SessionStart}
		switch given := cmd.Flags().Changed; {
		case given("prompt"):
			e = event.Event{Kind: event.Prompt, Text: prompt}
		case given("error"):
			e = event.Event{Kind: event.ToolEnd, Tool: &event.Tool{Action: event.Shell, Output: failure, Failed: true}}
		case given("file"):
			path, err := store.FileOf(file)
			if err != nil {
				return err
			}
			e = event.Event{Kind: event.ToolEnd, Tool: &event.Tool{Action: event.Read, Paths: []string{filepath.Join(store.Root, path)}}}
		}
		injection, err := recall.At(ctx, store.Env, recall.Request{Event: e, Explain: explain})
		if err != nil {
			return err
		}
		data, text := map[string]any{"context": injection.Text, "tokens": textutil.Tokens(injection.Text)}, injection.Text
		if explain {
			if len(injection.Reasons) == 0 {
				injection.Reasons = []string{"No note was chosen, and none came close."}
			}
			data["reasons"] = injection.Reasons
			text = strings.TrimSpace(text + "\n\n" + strings.Join(injection.Reasons, "\n"))
		}
		return app.print(data, text)
	})
	cmd.Flags().StringVar(&prompt, "prompt", "", "show what the prompt `TEXT` recalls")
	cmd.Flags().StringVar(&file, "file", "", "show what reading or editing `PATH` recalls")
	cmd.Flags().StringVar(&failure, "error", "", "show what a command that fails with `OUTPUT` recalls")
	cmd.Flags().BoolVar(&explain, "explain", false, "also say why each note was chosen or left out")
	cmd.MarkFlagsMutuallyExclusive("prompt", "file", "error")
	return cmd
}

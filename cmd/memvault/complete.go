package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/terminal"
	"memvault/internal/textutil"
	"memvault/vault"
)

// mostIDs is how many ids a shell is offered: about a screenful.
const mostIDs = 50

// addCompletions makes ids, tags and types complete wherever cmd or a command
// below it takes them.
func addCompletions(app *app, cmd *cobra.Command) {
	// restore takes the ids of notes that are not in the vault.
	_, operands, _ := strings.Cut(cmd.Use, " ")
	if strings.HasPrefix(strings.TrimLeft(operands, "["), "ID") && cmd.Name() != "restore" {
		cmd.ValidArgsFunction = app.completeOperand
	}
	for _, name := range []string{"type", "tag", "remove-tag", "supersedes"} {
		if cmd.Flags().Lookup(name) != nil {
			_ = cmd.RegisterFlagCompletionFunc(name, app.completeFlag(name)) // fails only if the command has its own
		}
	}
	for _, child := range cmd.Commands() {
		addCompletions(app, child)
	}
}

const ownOrder = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder

func (a *app) completeOperand(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 && !strings.Contains(cmd.Use, "ID...") {
		return nil, ownOrder
	}
	var filter index.Filter
	if cmd.Name() == "keep" {
		filter.State = index.StateInbox
	}
	return slices.DeleteFunc(a.ids(cmd.Context(), typed, filter), func(completion string) bool {
		id, _, _ := strings.Cut(completion, "\t")
		return slices.Contains(args, id)
	}), ownOrder
}

// completeFlag completes the last value of a list with commas.
func (a *app) completeFlag(name string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		at := strings.LastIndexByte(typed, ',') + 1
		var completions []cobra.Completion
		switch name {
		case "supersedes":
			completions = a.ids(cmd.Context(), typed[at:], index.Filter{})
		case "type":
			completions = a.values(cmd.Context(), index.FieldType, typed[at:], vault.Types())
		default:
			completions = a.values(cmd.Context(), index.FieldTag, typed[at:], nil)
		}
		for i := range completions {
			completions[i] = typed[:at] + completions[i]
		}
		return completions, ownOrder
	}
}

// glance reads the vault for a shell that is waiting, so it does not look at
// every file. It is silent on an error, which a shell has no way to show.
func (a *app) glance(ctx context.Context, use func(index.Set)) {
	if store, err := memory.Open(memory.Options{Options: a.options}); err == nil {
		_ = store.Read(ctx, index.Hook, func(v *memory.View) error {
			use(v.Notes())
			return nil
		})
	}
}

// ids returns the newest ids that start with typed, each with its title.
func (a *app) ids(ctx context.Context, typed string, filter index.Filter) []cobra.Completion {
	var completions []cobra.Completion
	a.glance(ctx, func(notes index.Set) {
		for d := range notes.Newest(filter) {
			if !strings.HasPrefix(strings.ToLower(d.ID()), strings.ToLower(typed)) {
				continue
			}
			if n := d.Note(); n != nil {
				completions = append(completions, describe(n.ID, textutil.Clip(n.Title, 120)))
			}
			if len(completions) == mostIDs {
				break
			}
		}
	})
	return completions
}

// values returns the standard values and those in the vault that start with typed.
func (a *app) values(ctx context.Context, field index.Field, typed string, standard []string) []cobra.Completion {
	var counts map[string]int
	a.glance(ctx, func(notes index.Set) { counts = notes.Values(field, typed) })
	var completions []cobra.Completion
	for _, value := range textutil.Unique(append(standard, slices.Sorted(maps.Keys(counts))...)) {
		if strings.HasPrefix(value, strings.ToLower(typed)) {
			completions = append(completions, describe(value, textutil.Plural(counts[value], "note")))
		}
	}
	return completions
}

func describe(value, description string) cobra.Completion {
	return cobra.CompletionWithDesc(terminal.Inert(textutil.OneLine(value)), terminal.Inert(textutil.OneLine(description)))
}

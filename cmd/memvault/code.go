package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"memvault/internal/explore"
	"memvault/internal/memory"
)

func newCodeCommand(app *app) *cobra.Command {
	return parent("code", "Explore source code by its structure",
		newCodeSearchCommand(app), newCodeOutlineCommand(app), newCodeUnfoldCommand(app))
}

func newCodeSearchCommand(app *app) *cobra.Command {
	var search explore.Search
	cmd := &cobra.Command{
		Use:   "search NAME...",
		Short: "Find functions and types by name",
		Long: `Find the declarations whose names hold the query, closest first. Letter case
matters only to the order. Parent.name looks in one type or package.`,
		Example: `  memvault code search Cart.Total
  memvault code search parse header --path internal/http`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.RunE = app.withEnv(func(ctx context.Context, env *memory.Env, args []string) error {
		if search.Limit < 1 {
			return usagef("--limit must be 1 or more")
		}
		search.Query = strings.Join(args, " ")
		symbols, err := memory.Code(env).Search(ctx, search)
		if err != nil {
			return err
		}
		if len(symbols) == 0 && !app.json {
			app.sayf("no declaration matches")
		}
		return app.print(symbols, explore.Text(symbols))
	})
	cmd.Flags().StringVar(&search.Path, "path", "", "look only in this folder or file `PATH`")
	cmd.Flags().StringVar(&search.FilePattern, "file-pattern", "", "look only in files whose paths hold `TEXT`")
	cmd.Flags().IntVarP(&search.Limit, "limit", "n", explore.DefaultLimit, "show at most `N` declarations")
	return cmd
}

func newCodeOutlineCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "outline FILE",
		Short: "List a file's functions and types, and the notes on them",
		Long: `List a file's declarations with their lines. A long file gets as much detail as
fits in a tenth of its tokens; --json always has every signature.`,
		Example: "  memvault code outline checkout/total.go",
		Args:    cobra.ExactArgs(1),
	}
	cmd.RunE = app.withEnv(func(ctx context.Context, env *memory.Env, args []string) error {
		outline, err := memory.Outline(ctx, env, args[0])
		if err != nil {
			return err
		}
		return app.print(outline, outline.String())
	})
	return cmd
}

func newCodeUnfoldCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "unfold FILE SYMBOL",
		Short:   "Print one function or type, with its comments",
		Example: "  memvault code unfold checkout/total.go Cart.Total",
		Args:    cobra.ExactArgs(2),
	}
	cmd.RunE = app.withEnv(func(ctx context.Context, env *memory.Env, args []string) error {
		outline, err := memory.Outline(ctx, env, args[0])
		if err != nil {
			return err
		}
		symbols, err := outline.Unfold(args[1])
		if err != nil {
			return err
		}
		return app.print(symbols, explore.Text(symbols))
	})
	return cmd
}

package main

import (
	"context"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/terminal"
)

// A runFunc is a command's RunE.
type runFunc = func(*cobra.Command, []string) error

// memoryOptions gives a vault's messages to the user. Agents read through a
// pipe, so there they are the audience.
func (a *app) memoryOptions() memory.Options {
	piped := !terminal.IsTerminal(a.stdout)
	return memory.Options{
		Options:    a.options,
		Audience:   memory.Audience{Masked: piped, Agent: piped},
		OnProgress: terminal.Progress(a.stderr),
		OnNotice:   func(message string) { a.sayf("%s", message) },
	}
}

// open opens the vault.
func (a *app) open() (*memory.Store, error) {
	store, err := memory.Open(a.memoryOptions())
	if err != nil {
		return nil, err
	}
	a.warnOfSettings(store.Env)
	return store, nil
}

func (a *app) warnOfSettings(env *memory.Env) {
	for _, warning := range env.Config.Warnings {
		a.sayf("%s", warning)
	}
	if env.Config.ReadOnly != nil {
		a.readOnly = env.Config.ReadOnly
		a.sayf("%v", a.readOnly)
	}
}

// withStore makes a command of work on the vault.
func (a *app) withStore(work func(ctx context.Context, store *memory.Store, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		store, err := a.open()
		if err != nil {
			return err
		}
		return work(cmd.Context(), store, args)
	}
}

// withEnv makes a command of work that needs no vault here.
func (a *app) withEnv(work func(ctx context.Context, env *memory.Env, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		env, err := memory.Load(a.memoryOptions())
		if err != nil {
			return err
		}
		a.warnOfSettings(env)
		return work(cmd.Context(), env, args)
	}
}

// withProjects makes a command of reading the projects that addScopeFlags names.
func (a *app) withProjects(work func(v *memory.View, args []string) error) runFunc {
	return a.withEnv(func(ctx context.Context, env *memory.Env, args []string) error {
		return a.scope.Read(ctx, env, index.Stat, func(v *memory.View) error { return work(v, args) })
	})
}

func (a *app) addScopeFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringSliceVar(&a.scope.Projects, "project", nil, "read the project with this `NAME`, or several, instead of this one")
	cmd.Flags().BoolVar(&a.scope.All, "all-projects", false, "read this project and every listed one")
	cmd.MarkFlagsMutuallyExclusive("project", "all-projects")
	return cmd
}

// read returns what ask finds in the vault, for a command that goes on to ask or to write.
func read[T any](ctx context.Context, store *memory.Store, ask func(*memory.View) (T, error)) (answer T, err error) {
	err = store.Read(ctx, index.Stat, func(v *memory.View) (err error) {
		answer, err = ask(v)
		return err
	})
	return answer, err
}

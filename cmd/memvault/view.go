package main

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"memvault/index"
	"memvault/internal/dispatch"
	"memvault/internal/memory"
	"memvault/internal/viewer"
)

func newViewCommand(app *app) *cobra.Command {
	var (
		addr     string
		readOnly bool
	)
	cmd := &cobra.Command{
		Use:   "view",
		Short: "Read and tend the memory in a browser",
		Long: `Serve the vault as web pages until interrupted, and print their address. There
you can keep, edit, confirm, retire, supersede, drop and commit notes, and undo it.

The viewer answers only you, on this machine. On Linux it knows you by your user
id, and elsewhere by the token in that address.`,
		Example: `  memvault view
  memvault view --read-only --all-projects
  memvault view --addr 127.0.0.1:8080`,
		Args: cobra.NoArgs,
		RunE: app.withEnv(func(ctx context.Context, env *memory.Env, _ []string) error {
			// This builds the index, where its progress and its faults can be seen.
			if err := app.scope.Read(ctx, env, index.Stat, func(*memory.View) error { return nil }); err != nil {
				return err
			}
			listener, err := viewer.Listen(addr)
			if err != nil {
				return err
			}
			library := &viewer.Library{
				Options: memory.Options{Options: app.options, Watcher: new(index.Watcher)}, Scope: app.scope, ReadOnly: readOnly,
				Upkeep: func(env *memory.Env) { dispatch.StartBackground(env, program()) },
			}
			go library.Prepare(ctx)
			token := rand.Text()
			address := viewer.Address(listener, token)
			if err := app.print(map[string]string{"url": address}, address); err != nil {
				return err
			}
			app.sayf("showing the memory of %s; press Ctrl+C to stop", env.Project())
			server := http.Server{Handler: viewer.New(library, token), ReadHeaderTimeout: 10 * time.Second}
			return server.Serve(listener)
		}),
	}
	cmd.Flags().StringVar(&addr, "addr", "", "listen on `HOST:PORT` (default 127.0.0.1:37777, or the next free port)")
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "offer no way to change a note")
	return cmd
}

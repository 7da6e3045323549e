package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"memvault/hooks"
	"memvault/internal/mcp"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/textutil"
)

type serveFlags struct {
	address, tokenFile string
	access             mcp.Access
	syncEvery          time.Duration
}

func newServeCommand(app *app) *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve memory to an agent over MCP",
		Long: `Serve memory over MCP on standard input and output, until the input closes.

With --http, serve a team's agents instead. They must send the bearer token in
MEMVAULT_TOKEN or --token-file. They can read this vault and the projects that
you added, but no inbox, encrypted note or source code.`,
		Example: "  memvault serve --http :8765 --token-file token --sync 5m",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.address != "" {
				return serveHTTP(cmd.Context(), app, f)
			}
			if f != (serveFlags{}) {
				return usagef("these flags are for --http")
			}
			app.options.Dir = cmp.Or(app.options.Dir, hooks.ServerDir())
			return mcp.New(app.serverOptions()).ServeStdio(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.address, "http", "", "listen on `ADDR`, on loopback unless it names a host")
	flags.StringVar(&f.tokenFile, "token-file", "", "read the bearer token from `FILE`")
	flags.BoolVar(&f.access.Write, "write", false, "let clients add and remove notes in this vault")
	flags.BoolVar(&f.access.Decrypt, "decrypt", false, "let clients read the encrypted notes that your keys open")
	flags.DurationVar(&f.syncEvery, "sync", 0, "sync the mirrors at this `INTERVAL`, such as 5m")
	return cmd
}

func (a *app) serverOptions() mcp.Options {
	return mcp.Options{Options: a.options, Version: version(), Program: program()}
}

func serveHTTP(ctx context.Context, app *app, f serveFlags) error {
	token := []byte(os.Getenv("MEMVAULT_TOKEN"))
	if f.tokenFile != "" {
		data, err := os.ReadFile(app.path(f.tokenFile))
		if err != nil {
			return err
		}
		token = data
	}
	f.access.Token = strings.TrimSpace(textutil.Decode(token))
	if f.access.Token == "" {
		return usagef("--http needs a token in MEMVAULT_TOKEN or --token-file; `openssl rand -hex 32` makes one")
	}
	if f.syncEvery < 0 {
		return usagef("--sync must be a positive interval, such as 5m")
	}
	env, err := memory.Load(memory.Options{Options: app.options})
	if err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(f.address)
	if err != nil {
		host, port = "", f.address
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return fmt.Errorf("%w; give --http as PORT or HOST:PORT", err)
	}
	app.sayf("serving MCP at http://%s/mcp", listener.Addr())
	if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() {
		app.sayf("the token and the notes cross the network unencrypted; put a TLS proxy in front")
	}

	var syncing sync.WaitGroup
	defer syncing.Wait()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if f.syncEvery > 0 {
		syncing.Go(func() { keepSyncing(ctx, app, env, f.syncEvery) })
	}
	return mcp.ServeHTTP(ctx, listener, mcp.NewHandler(app.serverOptions(), f.access))
}

func keepSyncing(ctx context.Context, app *app, env *memory.Env, interval time.Duration) {
	for {
		if _, err := project.Sync(ctx, env); err != nil && ctx.Err() == nil {
			app.sayf("%v", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
}

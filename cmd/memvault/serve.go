package main

import (
	"github.com/spf13/cobra"

	"memvault/internal/mcp"
)

func newServeCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Serve memory to an agent over MCP",
		Long:  "Serve memory over MCP on standard input and output, until the input closes.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return mcp.New(app.options, version()).ServeStdio(cmd.Context())
		},
	}
}

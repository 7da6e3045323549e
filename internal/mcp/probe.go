package mcp

import (
	"context"
	"errors"
	"os/exec"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Probe starts a server as an agent would, searches through it, and returns
// the number of tools that it offers.
func Probe(ctx context.Context, server *exec.Cmd) (int, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "memvault-doctor"}, nil)
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = session.Close() }()
	list, err := session.ListTools(ctx, nil)
	if err != nil {
		return 0, err
	}
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "search", Arguments: map[string]any{"query": "decision"}})
	if err != nil {
		return 0, err
	}
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok && result.IsError {
			return 0, errors.New(text.Text)
		}
	}
	return len(list.Tools), nil
}

package mcp

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/internal/memory"
)

// Access is what the clients of an HTTP server must show, and may do.
type Access struct {
	// Token is the bearer token. It must not be empty.
	Token string
	// Write offers the tools that change the server's own vault.
	Write bool
	// Decrypt shows the encrypted notes that the server's keys open.
	Decrypt bool
}

// NewHandler returns an MCP server over streamable HTTP. It keeps no sessions,
// so any replica can answer any request, and it offers no source code.
func NewHandler(options Options, access Access) http.Handler {
	s := newServer(options, memory.Audience{Masked: true, Guest: true, Decrypt: access.Decrypt})
	s.offer(slices.DeleteFunc(s.noteTools(), func(t tool) bool { return t.effect != reads && !access.Write }))
	handler := http.NewCrossOriginProtection().Handler(sdk.NewStreamableHTTPHandler(
		func(*http.Request) *sdk.Server { return s.sdk },
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true},
	))
	// Hashes are compared, so that timing shows not even the token's length.
	want := sha256.Sum256([]byte(access.Token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(token)))
		if access.Token == "" || !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) == 0 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	})
}

// ServeHTTP serves handler until ctx ends, then lets requests in progress finish.
func ServeHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := server.Shutdown(last); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// grace is how long the requests in progress get when a server is to stop.
const grace = 5 * time.Second

// ServeStdio serves one client on standard input and output until it leaves.
func (s *Server) ServeStdio(ctx context.Context) error {
	reader, requests := io.Pipe()
	link := &stdio{File: os.Stdout, answered: make(chan struct{}, 1)}
	go func() { _ = requests.CloseWithError(link.relay(os.Stdin, requests)) }()
	return s.sdk.Run(ctx, &sdk.IOTransport{Reader: reader, Writer: link})
}

// A stdio stands between the client and the SDK, which ends the session at the
// first bad line, and drops the requests in progress when the input ends.
type stdio struct {
	*os.File
	// owed counts the requests that have no answer yet.
	owed     atomic.Int64
	answered chan struct{}
}

// relay passes on each line that is a message, and answers the others itself.
func (s *stdio) relay(client io.Reader, server io.Writer) error {
	lines := bufio.NewScanner(client)
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 || !s.accept(line) {
			continue
		}
		if _, err := fmt.Fprintf(server, "%s\n", line); err != nil {
			return err
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("a request may be at most %d MiB; start the server again", sdk.DefaultMaxLineLength>>20)
	} else if err != nil {
		return err
	}
	for deadline := time.After(grace); s.owed.Load() > 0; {
		select {
		case <-s.answered:
		case <-deadline:
			return nil
		}
	}
	return nil
}

func (s *stdio) accept(line []byte) bool {
	const refusal = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}` + "\n"
	message, err := jsonrpc.DecodeMessage(line)
	switch {
	case !json.Valid(line):
		_, _ = fmt.Fprintf(s.File, refusal, jsonrpc.CodeParseError, "a line must be JSON")
		return false
	case err != nil && line[0] != '[': // the SDK knows which versions allow a batch
		_, _ = fmt.Fprintf(s.File, refusal, jsonrpc.CodeInvalidRequest, "a line must be a JSON-RPC 2.0 message")
		return false
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.owed.Add(1)
	}
	return true
}

// Write sends one message. The server asks nothing, so one with an id is an answer.
func (s *stdio) Write(message []byte) (int, error) {
	n, err := s.File.Write(message)
	if bytes.HasPrefix(message, []byte(`{"jsonrpc":"2.0","id":`)) {
		s.owed.Add(-1)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return n, err
}

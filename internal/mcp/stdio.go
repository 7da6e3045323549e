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
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/internal/textutil"
)

// grace is how long the requests in progress get when a server is to stop.
const grace = 5 * time.Second

var errTooLong = errors.New("a request may be at most 16 MiB") // the SDK's limit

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
	lines := bufio.NewReaderSize(client, 64<<10)
	for {
		line, tooLong, err := readLine(lines)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		switch {
		case tooLong:
			s.refuse(idOf(line), jsonrpc.CodeInvalidRequest, errTooLong.Error())
		case len(line) > 0 && s.accept(line):
			if _, err := fmt.Fprintf(server, "%s\n", line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return s.awaitAnswers()
		} else if err != nil {
			return err
		}
	}
}

// readLine returns the next line or, if that is too long for the SDK, its two ends.
func readLine(r *bufio.Reader) (line []byte, tooLong bool, err error) {
	const end, endless = 256, 256 << 20
	for length := 0; ; length += r.Size() {
		if length > endless {
			return nil, false, fmt.Errorf("%w, and this one seems to have no end", errTooLong)
		}
		chunk, err := r.ReadSlice('\n')
		line = append(line, chunk...)
		if len(line) >= sdk.DefaultMaxLineLength || tooLong {
			line, tooLong = slices.Concat(line[:end], line[len(line)-end:]), true
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

// Clients put a request's id before its parameters, or after them.
var requestID = textutil.LazyRegexp(`^\{[^{]*?"id"\s*:\s*(-?\d+|"[^"\\]*")|"id"\s*:\s*(-?\d+|"[^"\\]*")[^{}]*\}$`)

func idOf(ends []byte) string {
	if match := requestID().FindSubmatch(ends); match != nil {
		return string(match[1]) + string(match[2])
	}
	return "null"
}

func (s *stdio) refuse(id string, code int64, message string) {
	_, _ = fmt.Fprintf(s.File, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, message)
}

func (s *stdio) awaitAnswers() error {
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
	message, err := jsonrpc.DecodeMessage(line)
	switch {
	case !json.Valid(line):
		s.refuse("null", jsonrpc.CodeParseError, "a line must be JSON")
		return false
	case err != nil && line[0] != '[': // the SDK knows which versions allow a batch
		s.refuse("null", jsonrpc.CodeInvalidRequest, "a line must be a JSON-RPC 2.0 message")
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

// Package webapi posts JSON to a model's server. The vendors' SDKs would add
// 3 ms to the start of every hook, for one request each.
package webapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// maxAnswer is the most that is read of an answer.
const maxAnswer = 64 << 20

// An Object is a JSON object.
type Object = map[string]any

// A StatusError is a request that the server refused.
type StatusError struct {
	Code    int
	Message string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%d %s: %s", e.Code, http.StatusText(e.Code), e.Message)
}

// Address returns that of an operation, such as "/embeddings", on a server with
// OpenAI's API. The base may be a bare host, or may name the operation already.
func Address(base, operation string) string {
	if base = strings.TrimRight(base, "/"); strings.Count(base, "/") == 2 {
		base += "/v1"
	}
	return strings.TrimSuffix(base, operation) + operation
}

// Bearer returns the header that carries a key, if there is one.
func Bearer(key string) http.Header {
	if key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

// Post sends body and decodes the server's answer into answer.
func Post(ctx context.Context, address string, header http.Header, body Object, answer any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header = header
	request.Header.Set("Content-Type", "application/json")
	// A redirect would take the key and the text to a host that nobody chose.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if data, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer)); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		data = data[:min(len(data), 64<<10)]
		var failure struct{ Error struct{ Message string } }
		_ = json.Unmarshal(data, &failure) // a proxy may answer in HTML
		return &StatusError{response.StatusCode, cmp.Or(failure.Error.Message, string(data))}
	}
	if err := json.Unmarshal(data, answer); err != nil {
		return fmt.Errorf("the server did not answer in JSON: %w", err)
	}
	return nil
}

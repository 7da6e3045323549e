package embed

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"memvault/internal/textutil"
)

// An Endpoint is a server with OpenAI's embeddings API, such as Ollama or
// llama.cpp.
type Endpoint struct {
	// BaseURL is the address without "/embeddings". It usually ends in "/v1".
	BaseURL string
	Model   string
	Key     string
}

// Name returns the model's name on the server.
func (e *Endpoint) Name() string { return e.Model }

// ID returns a hash of the address and the model's name.
func (e *Endpoint) ID() string {
	sum := sha256.Sum256([]byte(e.address() + "\n" + e.Model))
	return hex.EncodeToString(sum[:8])
}

func (e *Endpoint) address() string {
	return strings.TrimSuffix(strings.TrimRight(e.BaseURL, "/"), "/embeddings") + "/embeddings"
}

// Embed asks the server for a vector for each text, in one request.
func (e *Endpoint) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := e.embed(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("the embeddings endpoint failed: %w; check embed.base_url and embed.model", err)
	}
	return vectors, nil
}

func (e *Endpoint) embed(ctx context.Context, texts []string) ([][]float32, error) {
	// Some servers refuse what exceeds their context, often 512 tokens.
	const longestText, longestAnswer = 1000, 64 << 20
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = textutil.Clip(text, longestText)
	}
	body, err := json.Marshal(map[string]any{"model": e.Model, "input": input})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	// A redirect would take the key and the notes to a host that nobody chose.
	client := http.Client{Timeout: 2 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = io.ReadAll(io.LimitReader(response.Body, longestAnswer)); err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", response.Status, textutil.Clip(textutil.OneLine(string(body)), 200))
	}
	var answer struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	for _, item := range answer.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			Normalize(item.Embedding)
			vectors[item.Index] = item.Embedding
		}
	}
	for _, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return nil, errors.New("its answer does not hold one vector for each text")
		}
	}
	return vectors, nil
}

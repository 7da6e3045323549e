package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"memvault/internal/textutil"
	"memvault/internal/webapi"
)

// An Endpoint is a server with OpenAI's embeddings API, such as Ollama or
// llama.cpp.
type Endpoint struct {
	// BaseURL is as for webapi.Address. It usually ends in "/v1".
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

func (e *Endpoint) address() string { return webapi.Address(e.BaseURL, "/embeddings") }

// Embed asks the server for a vector for each text.
func (e *Endpoint) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	// llama.cpp and vLLM refuse a text that exceeds their context, often 512
	// tokens, and how many bytes that is depends on the text.
	for limit := 1000; ; limit /= 2 {
		vectors, err := e.embed(ctx, texts, limit)
		if err == nil {
			return vectors, nil
		}
		shortened := limit > 250 && slices.ContainsFunc(texts, func(text string) bool { return len(text) > limit/2 })
		if !shortened || !maybeTooLong(err) {
			cause := textutil.Clip(textutil.OneLine(err.Error()), 240)
			return nil, fmt.Errorf("the embeddings endpoint failed: %s; check embed.base_url and embed.model", cause)
		}
	}
}

func maybeTooLong(err error) bool {
	refused, ok := errors.AsType[*webapi.StatusError](err)
	codes := []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusInternalServerError}
	return ok && slices.Contains(codes, refused.Code)
}

func (e *Endpoint) embed(ctx context.Context, texts []string, limit int) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = cmp.Or(textutil.Clip(text, limit), ".") // OpenAI refuses an empty one
	}
	var answer struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
	}
	if err := webapi.Post(ctx, e.address(), webapi.Bearer(e.Key), webapi.Object{"model": e.Model, "input": input}, &answer); err != nil {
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

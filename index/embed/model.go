package embed

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"memvault/index/embed/internal/kernel"
)

// MaxTokens is how much of a text a Model reads: about a hundred words. It is
// what these models were trained on, and time grows with it.
const MaxTokens = 128

// A Model is a BERT sentence encoder. It is safe for concurrent use.
type Model struct {
	header
	tokenizer

	words      []int8 // a row for each token
	wordScales []float32
	positions  []float32 // with the embedding of the first segment added
	norm       layerNorm
	layers     []layer

	file    []byte
	scratch sync.Pool
}

// header is the part of a model file that gives the size of all the rest.
type header struct {
	Title, Sum                  string
	Width, Inner, Heads, Layers int
	Epsilon                     float64
	// FirstToken says that a text's vector is its first token's, not the mean.
	FirstToken             bool
	Vocabulary, Characters int
	Rules                  rules
}

type layer struct {
	qkv, mix, up, down kernel.Dense
	mixNorm, downNorm  layerNorm
}

type layerNorm struct{ scale, bias []float32 }

// Name returns the name that the model was pulled by.
func (m *Model) Name() string { return m.Title }

// ID returns a hash of the model's weights and vocabulary.
func (m *Model) ID() string { return m.Sum }

// Embed returns a vector for each text, using every core.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, text := range texts {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			vectors[i] = m.Vector(text, MaxTokens)
			return nil
		})
	}
	return vectors, group.Wait()
}

// Vector returns the vector of text's first tokens, at most MaxTokens.
func (m *Model) Vector(text string, tokens int) []float32 {
	return m.encode(m.tokenize(text, min(tokens, MaxTokens)))
}

// QuickTokens returns how many tokens this processor can read in about four
// milliseconds. It is worked out, not timed, so that results never vary.
func (m *Model) QuickTokens() int {
	const products = 350e6
	if !kernel.Accelerated() {
		return 0
	}
	return min(MaxTokens, products/(m.Layers*m.Width*(4*m.Width+2*m.Inner)))
}

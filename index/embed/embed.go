// Package embed turns text into vectors that lie close when the texts mean
// the same.
//
// A [Model] is a small BERT that runs inside the process. [Pull] converts one
// from Hugging Face or a folder into a single file, which [Open] only has to
// map. An [Endpoint] asks a server instead.
package embed

import (
	"context"
	"math"

	"memvault/index/embed/internal/kernel"
)

// An Embedder is a source of vectors.
type Embedder interface {
	// Name says which model this is, to a person.
	Name() string
	// ID differs between any two embedders whose vectors cannot be compared.
	// It is safe as a file name.
	ID() string
	// Embed returns a vector of length one for each text.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Normalize scales v to length one, unless it is all zeros.
func Normalize(v []float32) {
	if squares := Dot(v, v); squares > 0 {
		factor := float32(1 / math.Sqrt(float64(squares)))
		for i := range v {
			v[i] *= factor
		}
	}
}

// Dot is the dot product, which for vectors of length one is their cosine.
func Dot(a, b []float32) float32 {
	var sum float32
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// Quantize rounds v to 8 bits, and returns what one step is worth.
func Quantize(v []float32) (values []int8, scale float32) {
	values = make([]int8, len(v))
	return values, kernel.Quantize8(values, v)
}

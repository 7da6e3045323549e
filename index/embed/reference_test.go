//go:build model

package embed

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

func TestAgainstReference(t *testing.T) {
	var models map[string][]struct {
		Text   string
		Tokens []int32
		Vector []byte
	}
	if err := readJSON("testdata", "reference.json", &models); err != nil {
		t.Fatal(err)
	}
	for name, cases := range models {
		t.Run(name, func(t *testing.T) {
			m := pulled(t, name)
			for _, c := range cases {
				if got := m.tokenize(c.Text, MaxTokens); !slices.Equal(got, c.Tokens) {
					t.Errorf("tokens of %q:\n got %v\nwant %v", c.Text, got, c.Tokens)
				}
				want := make([]float32, m.Width)
				if _, err := binary.Decode(c.Vector, binary.LittleEndian, want); err != nil {
					t.Fatal(err)
				}
				cosine := Dot(m.Vector(c.Text, MaxTokens), want)
				t.Logf("%.4f %.30q", cosine, c.Text)
				if !(cosine >= 0.995) {
					t.Errorf("the vector of %q has a cosine of %v with the reference", c.Text, cosine)
				}
			}
		})
	}
}

func BenchmarkVector(b *testing.B) {
	m := pulled(b, DefaultModel)
	for name, words := range map[string]int{"query": 14, "note": MaxTokens} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m.Vector(strings.Repeat("word ", words), MaxTokens)
			}
		})
	}
}

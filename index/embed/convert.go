package embed

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"memvault/index/embed/internal/kernel"
)

// The files of a sentence-transformers model that matter here.
const (
	configFile    = "config.json"
	poolingFile   = "1_Pooling/config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// convert reads the model in a folder, and shrinks its weights to 8 bits.
func convert(dir string) (*Model, error) {
	var config struct {
		Type       string  `json:"model_type"`
		Activation string  `json:"hidden_act"`
		Width      int     `json:"hidden_size"`
		Inner      int     `json:"intermediate_size"`
		Heads      int     `json:"num_attention_heads"`
		Layers     int     `json:"num_hidden_layers"`
		Epsilon    float64 `json:"layer_norm_eps"`
	}
	if err := readJSON(dir, configFile, &config); err != nil {
		return nil, err
	}
	if config.Type != "bert" || config.Activation != "gelu" {
		return nil, fmt.Errorf("it is a %q model, and memvault runs only BERT with GELU; serve it from an endpoint instead", config.Type)
	}
	var pooling struct {
		FirstToken bool `json:"pooling_mode_cls_token"`
	}
	if err := readJSON(dir, poolingFile, &pooling); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	m := &Model{header: header{
		Width: config.Width, Inner: config.Inner, Heads: config.Heads, Layers: config.Layers,
		Epsilon: cmp.Or(config.Epsilon, 1e-12), FirstToken: pooling.FirstToken,
	}}
	if err := m.check(); err != nil {
		return nil, err
	}
	if err := m.readTokenizer(dir); err != nil {
		return nil, err
	}
	m.Rules = m.rules
	m.Vocabulary = len(m.scores)
	m.Characters = len(m.pieces)
	weights, err := openTensors(filepath.Join(dir, weightsFile))
	if err != nil {
		return nil, err
	}
	m.readWeights(weights)
	return m, errors.Join(weights.err, weights.file.Close())
}

// check refuses the shapes that the kernels cannot run.
func (h *header) check() error {
	const maxLayers = 48
	tooLarge := max(h.Width, h.Inner, h.Heads) > kernel.MaxDepth || h.Layers > maxLayers
	inRange := min(h.Width, h.Inner, h.Heads, h.Layers) >= 1 && !tooLarge
	if !inRange || h.Width%(h.Heads*kernel.TileCols) != 0 || h.Inner%kernel.TileCols != 0 {
		return errors.New("its layers have sizes that memvault cannot run; serve it from an endpoint instead")
	}
	return nil
}

func readJSON(dir, name string, into any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (t *tokenizer) readTokenizer(dir string) error {
	var file struct {
		Normalizer struct {
			Lowercase    bool
			StripAccents *bool `json:"strip_accents"`
		}
		Model struct{ Vocab any }
	}
	if err := readJSON(dir, tokenizerFile, &file); err != nil {
		return err
	}
	var pieces []string
	special := []string{"[CLS]", "[SEP]", "[UNK]"}
	switch vocabulary := file.Model.Vocab.(type) {
	case map[string]any: // WordPiece: each piece's number
		pieces = make([]string, len(vocabulary))
		t.scores = make([]float32, len(vocabulary))
		for piece, number := range vocabulary {
			if n, ok := number.(float64); ok && n >= 0 && n < float64(len(pieces)) {
				pieces[int(n)] = piece
			}
		}
		t.Lower = file.Normalizer.Lowercase
		t.StripAccents = *cmp.Or(file.Normalizer.StripAccents, &t.Lower)
	case []any: // Unigram: pairs of a piece and its score
		t.Unigram, special = true, []string{"<s>", "</s>", "<unk>"}
		for _, entry := range vocabulary {
			if pair, _ := entry.([]any); len(pair) == 2 {
				score, _ := pair[1].(float64)
				pieces = append(pieces, fmt.Sprint(pair[0]))
				t.scores = append(t.scores, float32(score))
			}
		}
	}
	for i, token := range []*int32{&t.First, &t.Last, &t.Unknown} {
		*token = int32(slices.Index(pieces, special[i]))
		if *token < 0 {
			return fmt.Errorf("%s is not a WordPiece or Unigram vocabulary: it lacks %s", tokenizerFile, special[i])
		}
	}
	t.setVocabulary(pieces)
	return nil
}

func (m *Model) readWeights(t *tensors) {
	width := m.Width
	norm := func(name string) layerNorm {
		return layerNorm{t.read(name+".LayerNorm.weight", width), t.read(name+".LayerNorm.bias", width)}
	}
	words := t.read("embeddings.word_embeddings.weight", m.Vocabulary*width)
	m.words = make([]int8, len(words))
	for at := 0; at < len(words); at += width {
		m.wordScales = append(m.wordScales, kernel.Quantize8(m.words[at:at+width], words[at:at+width]))
	}
	m.positions = t.read("embeddings.position_embeddings.weight", MaxTokens*width)
	segment := t.read("embeddings.token_type_embeddings.weight", width)
	for i := range m.positions {
		m.positions[i] += segment[i%width]
	}
	m.norm = norm("embeddings")

	for i := 0; i < m.Layers && t.err == nil; i++ {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		dense := func(name string, in, out int) kernel.Dense {
			return kernel.Pack(t.read(prefix+name+".dense.weight", in*out), t.read(prefix+name+".dense.bias", out))
		}
		// Queries, keys and values become one layer, with the softmax's
		// scale, for base 2, moved into the queries.
		joined := func(part string, n int) []float32 {
			query := t.read(prefix+"attention.self.query."+part, n)
			for i := range query {
				query[i] *= float32(math.Log2E / math.Sqrt(float64(width/m.Heads)))
			}
			return slices.Concat(query, t.read(prefix+"attention.self.key."+part, n), t.read(prefix+"attention.self.value."+part, n))
		}
		m.layers = append(m.layers, layer{
			qkv:      kernel.Pack(joined("weight", width*width), joined("bias", width)),
			mix:      dense("attention.output", width, width),
			mixNorm:  norm(prefix + "attention.output"),
			up:       dense("intermediate", width, m.Inner),
			down:     dense("output", m.Inner, width),
			downNorm: norm(prefix + "output"),
		})
	}
}

// Package embedtest makes a tiny model, for tests that cannot download one.
package embedtest

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WriteModel writes a BERT model to dir, as sentence-transformers would. Each
// group is words, separated by spaces, that mean the same to it. Other words
// mean nothing.
func WriteModel(dir string, groups ...string) error {
	const width, positions = 64, 128
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := map[string]int{"[UNK]": 0, "[CLS]": 1, "[SEP]": 2}
	words := make([]float32, len(vocabulary)*width)
	for _, group := range groups {
		meaning := make([]float32, width)
		for i := range meaning {
			meaning[i] = float32(random.NormFloat64())
		}
		for word := range strings.FieldsSeq(group) {
			vocabulary[word] = len(vocabulary)
			words = append(words, meaning...)
		}
	}

	table, data := map[string]any{}, []byte(nil)
	add := func(name string, values []float32) {
		start := len(data)
		data, _ = binary.Append(data, binary.LittleEndian, values)
		table[name] = map[string]any{"dtype": "F32", "data_offsets": []int{start, len(data)}}
	}
	add("embeddings.word_embeddings.weight", words)
	add("embeddings.position_embeddings.weight", make([]float32, positions*width))
	add("embeddings.token_type_embeddings.weight", make([]float32, width))
	const layer = "encoder.layer.0."
	for _, name := range []string{"embeddings", layer + "attention.output", layer + "output"} {
		add(name+".LayerNorm.weight", slices.Repeat([]float32{1}, width))
		add(name+".LayerNorm.bias", make([]float32, width))
	}
	for name := range strings.FieldsSeq(`attention.self.query attention.self.key attention.self.value
		attention.output.dense intermediate.dense output.dense`) {
		add(layer+name+".weight", make([]float32, width*width))
		add(layer+name+".bias", make([]float32, width))
	}

	header, _ := json.Marshal(table)
	config, _ := json.Marshal(map[string]any{
		"model_type": "bert", "hidden_act": "gelu", "hidden_size": width, "intermediate_size": width,
		"num_attention_heads": 2, "num_hidden_layers": 1,
	})
	tokenizer, _ := json.Marshal(map[string]any{
		"normalizer": map[string]any{"lowercase": true}, "model": map[string]any{"vocab": vocabulary},
	})
	weights := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
	return errors.Join(os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "config.json"), config, 0o600),
		os.WriteFile(filepath.Join(dir, "tokenizer.json"), tokenizer, 0o600),
		os.WriteFile(filepath.Join(dir, "model.safetensors"), weights, 0o600))
}

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// The weights of tokens, as the providers price them.
const (
	weightCacheWrite = 1.25
	weightCacheRead  = 0.1
	weightOutput     = 5
)

// usualAnswer is about the tokens in a frontier model's answer.
const usualAnswer = 600

// callCost counts all input as written to the cache, which is the dearest case.
func callCost(input, output int) float64 {
	return weightCacheWrite*float64(input) + weightOutput*float64(output)
}

// sessionCost returns what a transcript of Claude Code or Codex says it cost, or 0.
func sessionCost(transcript []byte) float64 {
	type usage struct {
		Input      float64 `json:"input_tokens"`
		Output     float64 `json:"output_tokens"`
		CacheWrite float64 `json:"cache_creation_input_tokens"`
		CacheRead  float64 `json:"cache_read_input_tokens"`
		// Codex counts these among Input too.
		Cached float64 `json:"cached_input_tokens"`
	}
	// Claude Code repeats a message's usage with each block, and Codex keeps a total.
	messages := map[string]usage{}
	for line := range bytes.Lines(transcript) {
		var record struct {
			Message struct {
				ID    string
				Usage *usage
			}
			UUID    string
			Payload struct {
				Info struct {
					Total *usage `json:"total_token_usage"`
				}
			}
		}
		_ = json.Unmarshal(line, &record) // what can be read of it is
		if u := record.Message.Usage; u != nil {
			messages[cmp.Or(record.Message.ID, record.UUID)] = *u
		} else if u := record.Payload.Info.Total; u != nil {
			messages["total"] = *u
		}
	}
	cost := 0.0
	for _, u := range messages {
		cost += u.Input - u.Cached + weightCacheWrite*u.CacheWrite + weightCacheRead*(u.CacheRead+u.Cached) + weightOutput*u.Output
	}
	return cost
}

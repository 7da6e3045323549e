package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"

	"memvault/internal/webapi"
)

// askAnthropic gets JSON from the Messages API as a structured output. Forcing
// the use of a tool would do too, but the newer models refuse that.
func (c *Client) askAnthropic(ctx context.Context, request Request) (reply, error) {
	header := webapi.Bearer(os.Getenv("ANTHROPIC_AUTH_TOKEN"))
	if key := os.Getenv("ANTHROPIC_API_KEY"); key != "" {
		header = webapi.Bearer("")
		header.Set("X-Api-Key", key)
	}
	base, system := cmp.Or(c.settings.BaseURL, os.Getenv("ANTHROPIC_BASE_URL")), request.System
	if base != "" {
		system = request.Instructions() // Ollama, for one, ignores the format
	} else if len(header) == 0 {
		return reply{}, errors.New("ANTHROPIC_API_KEY is not set where the agent runs")
	}
	header.Set("Anthropic-Version", "2023-06-01")
	// The API refuses a schema that bounds a list.
	schema := json.RawMessage(regexp.MustCompile(`"maxItems": \d+,`).ReplaceAll(request.Schema, nil))

	var response struct {
		Content    []struct{ Text string }
		StopReason string `json:"stop_reason"`
		Usage      tokenCounts
	}
	base = strings.TrimSuffix(strings.TrimRight(cmp.Or(base, "https://api.anthropic.com"), "/"), "/v1")
	err := webapi.Post(ctx, base+"/v1/messages", header, webapi.Object{
		"model":         c.Name(),
		"max_tokens":    request.MaxTokens,
		"system":        system,
		"messages":      []webapi.Object{{"role": "user", "content": request.Prompt}},
		"output_config": webapi.Object{"format": webapi.Object{"type": "json_schema", "schema": schema}},
	}, &response)
	got := reply{tokens: response.Usage}
	for _, block := range response.Content {
		got.text += block.Text
	}
	return got, cmp.Or(err, stopped(response.StopReason))
}

package llm

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"memvault/internal/webapi"
)

// askOpenAI uses Chat Completions, which local servers speak too.
func (c *Client) askOpenAI(ctx context.Context, request Request) (reply, error) {
	base, key := cmp.Or(c.settings.BaseURL, os.Getenv("OPENAI_BASE_URL"), "https://api.openai.com"), os.Getenv("OPENAI_API_KEY")
	if key == "" && servedByOpenAI(base) {
		return reply{}, errors.New("OPENAI_API_KEY is not set where the agent runs")
	}
	// OpenAI's newer models refuse the only name that Ollama knows.
	limit := "max_tokens"
	if servedByOpenAI(base) || c.settings.Model == "" {
		limit = "max_completion_tokens"
	}
	body := webapi.Object{
		"model":    c.Name(),
		limit:      request.MaxTokens,
		"messages": []webapi.Object{{"role": "system", "content": request.System}, {"role": "user", "content": request.Prompt}},
		"response_format": webapi.Object{
			"type":        "json_schema",
			"json_schema": webapi.Object{"name": "answer", "strict": true, "schema": request.Schema},
		},
	}
	if c.settings.Model == "" {
		body["reasoning_effort"] = "none" // it would count against the answer's tokens
	}
	var response struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Total  int `json:"total_tokens"`
			Output int `json:"completion_tokens"`
		}
	}
	err := webapi.Post(ctx, webapi.Address(base, "/chat/completions"), webapi.Bearer(key), body, &response)
	got := reply{tokens: tokenCounts{Input: response.Usage.Total - response.Usage.Output, Output: response.Usage.Output}}
	if err != nil || len(response.Choices) == 0 {
		return got, err
	}
	choice := response.Choices[0]
	got.text = choice.Message.Content
	if choice.Message.Refusal != "" {
		return got, stopped("refusal")
	}
	return got, stopped(choice.FinishReason)
}

// servedByOpenAI also holds for its regional hosts, and for Azure's.
func servedByOpenAI(base string) bool {
	address, err := url.Parse(base)
	if err != nil {
		return false
	}
	return strings.HasSuffix(address.Hostname(), ".openai.com") || strings.HasSuffix(address.Hostname(), ".openai.azure.com")
}

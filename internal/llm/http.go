package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

// The vendors' SDKs would add 3 ms to the start of every hook, for one POST each.

// maxReply is the most that is read of an answer.
const maxReply = 1 << 20

type object = map[string]any

// askAnthropic gets JSON from the Messages API by forcing the use of a tool.
func (c *Client) askAnthropic(ctx context.Context, request Request) (reply, error) {
	key := os.Getenv("ANTHROPIC_API_KEY")
	if key == "" && c.settings.BaseURL == "" {
		return reply{}, errors.New("ANTHROPIC_API_KEY is not set where the agent runs")
	}
	var response struct {
		Content []struct {
			Text  string
			Input json.RawMessage
		}
		StopReason string `json:"stop_reason"`
		Usage      tokenCounts
	}
	base := strings.TrimSuffix(strings.TrimRight(cmp.Or(c.settings.BaseURL, "https://api.anthropic.com"), "/"), "/v1")
	err := post(ctx, base+"/v1/messages", map[string]string{"X-Api-Key": key, "Anthropic-Version": "2023-06-01"}, object{
		"model":       c.model(),
		"max_tokens":  request.MaxTokens,
		"system":      request.System,
		"messages":    []object{{"role": "user", "content": request.Prompt}},
		"tools":       []object{{"name": "answer", "description": "Give the answer.", "input_schema": request.Schema}},
		"tool_choice": object{"type": "tool", "name": "answer"},
	}, &response)
	got := reply{tokens: response.Usage.total()}
	for _, block := range response.Content {
		got.text = cmp.Or(string(block.Input), got.text, block.Text)
	}
	if response.StopReason == "max_tokens" {
		return got, errCutOff
	}
	return got, err
}

var errCutOff = errors.New("the answer was cut off at its limit")

// tokenCounts is usage as Anthropic's API and Claude Code report it.
type tokenCounts struct {
	Input        int `json:"input_tokens"`
	CacheWritten int `json:"cache_creation_input_tokens"`
	CacheRead    int `json:"cache_read_input_tokens"`
	Output       int `json:"output_tokens"`
}

func (t tokenCounts) total() int { return t.Input + t.CacheWritten + t.CacheRead + t.Output }

// askOpenAI uses Chat Completions, which local servers speak too.
func (c *Client) askOpenAI(ctx context.Context, request Request) (reply, error) {
	const official = "https://api.openai.com/v1"
	base := strings.TrimRight(cmp.Or(c.settings.BaseURL, official), "/")
	if strings.Count(base, "/") == 2 {
		base += "/v1" // only a host was given
	}
	headers := map[string]string{}
	if key := os.Getenv("OPENAI_API_KEY"); key != "" {
		headers["Authorization"] = "Bearer " + key
	} else if base == official {
		return reply{}, errors.New("OPENAI_API_KEY is not set where the agent runs")
	}
	// OpenAI's newer models refuse the name that other servers still need.
	limit := "max_tokens"
	if base == official {
		limit = "max_completion_tokens"
	}
	var response struct {
		Choices []struct {
			Message      struct{ Content string }
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Total int `json:"total_tokens"`
		}
	}
	err := post(ctx, base+"/chat/completions", headers, object{
		"model":    c.model(),
		limit:      request.MaxTokens,
		"messages": []object{{"role": "system", "content": request.System}, {"role": "user", "content": request.Prompt}},
		"response_format": object{
			"type":        "json_schema",
			"json_schema": object{"name": "answer", "strict": true, "schema": request.Schema},
		},
	}, &response)
	got := reply{tokens: response.Usage.Total}
	if len(response.Choices) > 0 {
		got.text = response.Choices[0].Message.Content
		if response.Choices[0].FinishReason == "length" {
			return got, errCutOff
		}
	}
	return got, err
}

func post(ctx context.Context, url string, headers map[string]string, body object, answer any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("extract.base_url: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	// A redirect would take the key and the turn to a host that nobody chose.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if data, err = io.ReadAll(io.LimitReader(response.Body, maxReply)); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		var failure struct{ Error struct{ Message string } }
		_ = json.Unmarshal(data, &failure) // a proxy may answer in HTML
		return fmt.Errorf("%s: %s", response.Status, cmp.Or(failure.Error.Message, string(data)))
	}
	if err := json.Unmarshal(data, answer); err != nil {
		return fmt.Errorf("the server did not answer in JSON: %w", err)
	}
	return nil
}

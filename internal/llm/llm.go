// Package llm asks the model that the user has configured for JSON, within a
// daily budget, an hourly cap on calls and a time limit. It never retries.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memvault/internal/config"
	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// ErrOff says that the user has not turned a model on.
var ErrOff = errors.New("no model is configured; set extract.with to agent, anthropic or openai in your own config.yaml")

// ErrLater says that this process cannot ask the session's own agent now.
var ErrLater = errors.New("the session's agent cannot be asked now")

// A Request is one question. Its text must be redacted already.
type Request struct {
	System, Prompt string
	// Schema is the JSON Schema of the answer, an object. For the strictest
	// servers, require every property and allow no others.
	Schema json.RawMessage
	// MaxTokens bounds the answer.
	MaxTokens int
	// Attended says that the user asked for this call and is waiting. Only the
	// daily budget then limits it.
	Attended bool
}

// Cost estimates the most tokens that the request can use.
func (r Request) Cost() int {
	return textutil.Tokens(r.System) + textutil.Tokens(r.Prompt) + textutil.Tokens(string(r.Schema)) + r.MaxTokens
}

// systemWithSchema is the instructions for a model that cannot be held to a schema.
func (r Request) systemWithSchema() string {
	return r.System + "\n\nAnswer with one JSON object and nothing else. Its schema:\n" + string(r.Schema)
}

// A reply is a model's answer, and the tokens that it reports having used.
type reply struct {
	text   string
	tokens int
}

// A Client calls one model.
type Client struct {
	settings config.Extract
	ledger   ledger
}

// New returns the client to ask about a session, or ErrOff or ErrLater. Work
// that belongs to no session passes the zero Origin.
func New(settings config.Extract, origin Origin) (*Client, error) {
	if settings.With == "rules" {
		return nil, ErrOff
	}
	if settings.With == "auto" {
		if !slices.Contains(agents[:], origin.Agent) {
			return nil, ErrOff
		}
		if !installed(origin.Agent) {
			return nil, fmt.Errorf("%w: %s is not on PATH", ErrLater, origin.Agent)
		}
		settings.With, settings.Agent, settings.Model = "agent", origin.Agent, origin.Model
	}
	ledger, err := userLedger()
	return (&Client{settings: settings, ledger: ledger}).For(origin.Agent), err
}

// For returns the client to use for a session of the named agent: with
// extract.with set to agent and no extract.agent, that agent itself is asked.
func (c *Client) For(agent string) *Client {
	client := *c
	if client.settings.Agent == "" && installed(agent) {
		client.settings.Agent = agent
	}
	return &client
}

// Name names the model, as a note's source does.
func (c *Client) Name() string {
	if c.settings.With == "agent" && c.model() == "" {
		return c.agent()
	}
	return c.model()
}

func (c *Client) model() string {
	switch {
	case c.settings.Model != "":
		return c.settings.Model
	case c.settings.With == "anthropic":
		return "claude-haiku-4-5"
	case c.settings.With == "openai":
		return "gpt-5.4-mini"
	case c.agent() == "claude":
		return "haiku"
	}
	return ""
}

// Overhead estimates the tokens that each call costs beyond its request. Only
// Claude Code lets its own prompt be replaced, and Codex's is about this long.
func (c *Client) Overhead() int {
	if c.settings.With == "agent" && c.agent() != "claude" {
		return 10_000
	}
	return 0
}

// A Validator is an answer that can tell whether it is of any use.
type Validator interface {
	Validate() error
}

// Ask makes one call and decodes its answer into answer, which may be a
// Validator. An error that wraps ErrLimit means that no call was made.
func (c *Client) Ask(ctx context.Context, request Request, answer any) error {
	reserved := request.Cost() + c.Overhead()
	if err := c.ledger.reserve(c.settings, reserved, request.Attended); err != nil {
		return err
	}
	limit := time.Duration(c.settings.TimeoutSeconds) * time.Second
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	got, err := c.call(timed, request)
	if got.tokens == 0 {
		got.tokens = reserved - request.MaxTokens + textutil.Tokens(got.text)
	}
	switch {
	case err == nil:
		err = decode(got.text, answer)
	case ctx.Err() != nil:
		return ctx.Err()
	case timed.Err() != nil:
		err = fmt.Errorf("no answer within %s; raise extract.timeout_seconds if the model is slow", limit)
	}
	if err != nil {
		// Servers quote keys and prompts in their errors, and this one is stored.
		err = fmt.Errorf("%s: %s", c.settings.With, textutil.Clip(textutil.OneLine(redact.Text(err.Error())), 400))
	}
	return errors.Join(err, c.ledger.settle(got.tokens-reserved, err))
}

func (c *Client) call(ctx context.Context, request Request) (reply, error) {
	switch c.settings.With {
	case "anthropic":
		return c.askAnthropic(ctx, request)
	case "openai":
		return c.askOpenAI(ctx, request)
	}
	return c.askAgent(ctx, request)
}

// stopped explains a reason, of either API, for which an answer is incomplete.
func stopped(reason string) error {
	switch reason {
	case "max_tokens", "length", "model_context_window_exceeded":
		return errors.New("the answer was cut off; a model that reasons at length, or has a small context, may need other settings on its server")
	case "refusal", "content_filter", "schema_enforcement_failed":
		return fmt.Errorf("the model gave no answer (%s)", reason)
	}
	return nil
}

// decode reads the JSON object in text, which a model may have put in a code
// fence or after its reasoning.
func decode(text string, answer any) error {
	if _, after, ok := strings.Cut(text, "</think>"); ok && strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		text = after
	}
	start := strings.IndexByte(text, '{')
	if start < 0 {
		return errors.New("the answer holds no JSON")
	}
	if err := json.NewDecoder(strings.NewReader(text[start:])).Decode(answer); err != nil {
		return fmt.Errorf("the answer is not the JSON that was asked for: %w", err)
	}
	if validator, ok := answer.(Validator); ok {
		return validator.Validate()
	}
	return nil
}

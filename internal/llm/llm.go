// Package llm asks a model for JSON, within a daily budget, an hourly cap on
// calls and a time limit. The model is a server's, or that of an agent's own
// program; each program has a file here.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"memvault/internal/config"
	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// ErrOff says that there is no model to ask.
var ErrOff = errors.New("no model is configured; install an agent's program, or set extract.with in your own config.yaml")

// ErrLater says that this process cannot ask the session's own agent now.
var ErrLater = errors.New("cannot be asked now")

// A Request is one question. Its text must be redacted already.
type Request struct {
	System, Prompt string
	// Schema is the JSON Schema of the answer, an object. For the strictest
	// servers, require every property and allow no others.
	Schema json.RawMessage
	// MaxTokens bounds the answer.
	MaxTokens int
	// Attended says that the user asked for this call and is waiting. Only the
	// daily budget then limits it, and it may use their present credentials.
	Attended bool
}

// Cost estimates the most tokens that the request can use.
func (r Request) Cost() int {
	return textutil.Tokens(r.System) + textutil.Tokens(r.Prompt) + textutil.Tokens(string(r.Schema)) + r.MaxTokens
}

// Instructions returns the system prompt for a model that cannot be held to a schema.
func (r Request) Instructions() string {
	return r.System + "\n\nAnswer with one JSON object and nothing else. Its schema:\n" + string(r.Schema)
}

// A reply is a model's answer, and the tokens that it reports having used.
type reply struct {
	text   string
	tokens tokenCounts
}

// A Client calls one model.
type Client struct {
	settings config.Extract
	ledger   ledger
	// program is nil if a server is called directly.
	program *program
	route   route
	spent   Spend
}

// Spend is what some calls have used. Cost is Tokens as the function Cost weighs them.
type Spend struct {
	Calls, Tokens, Cost int
}

// Spent returns what this client's calls have used.
func (c *Client) Spent() Spend {
	return c.spent
}

// Name names the model, as a note's source does.
func (c *Client) Name() string {
	switch {
	case c.program != nil:
		return cmp.Or(c.route.model, c.program.name)
	case c.settings.With == "anthropic":
		return cmp.Or(c.settings.Model, "claude-haiku-4-5")
	}
	return cmp.Or(c.settings.Model, "gpt-5.4-mini")
}

// Overhead returns the tokens that each call costs beyond its request.
func (c *Client) Overhead() int {
	if c.program == nil {
		return 0
	}
	return c.program.overhead
}

// OverheadOf is Overhead for an agent that need not be installed.
func OverheadOf(agent string) int {
	return (&Client{program: programOf(agent)}).Overhead()
}

// A Validator is an answer that can tell whether it is of any use.
type Validator interface {
	Validate() error
}

// Ask makes one call and decodes its answer into answer, which may be a
// Validator. An error that wraps ErrLimit or ErrLater means that no call was made.
func (c *Client) Ask(ctx context.Context, request Request, answer any) error {
	if c.route.doubt != "" && !request.Attended {
		return c.later(c.route.doubt + "; `memvault distill` asks it all the same")
	}
	reserved := request.Cost() + c.Overhead()
	if err := c.ledger.reserve(c.settings, reserved, request.Attended); err != nil {
		return err
	}
	limit := time.Duration(c.settings.TimeoutSeconds) * time.Second
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	got, err := c.call(timed, request)
	refused := err != nil && timed.Err() == nil && c.program != nil
	if got.tokens.total() == 0 && !refused {
		got.tokens = tokenCounts{Input: reserved - request.MaxTokens, Output: textutil.Tokens(got.text)}
	}
	c.spent = Spend{c.spent.Calls + 1, c.spent.Tokens + got.tokens.total(), c.spent.Cost + got.tokens.cost()}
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
		err = fmt.Errorf("%s: %s", c.callee(), textutil.Clip(textutil.OneLine(redact.Text(err.Error())), 400))
	}
	return errors.Join(err, c.ledger.settle(reserved, got.tokens, err))
}

func (c *Client) callee() string {
	if c.program != nil {
		return c.program.name
	}
	return c.settings.With
}

func (c *Client) call(ctx context.Context, request Request) (reply, error) {
	switch {
	case c.program != nil:
		return c.askAgent(ctx, request)
	case c.settings.With == "anthropic":
		return c.askAnthropic(ctx, request)
	}
	return c.askOpenAI(ctx, request)
}

// stopped explains a reason, of either API, for which an answer is incomplete.
func stopped(reason string) error {
	switch reason {
	case "max_tokens", "length", "model_context_window_exceeded":
		return errors.New("the answer was cut off; " +
			"a model that reasons at length, or has a small context, may need other settings on its server")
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

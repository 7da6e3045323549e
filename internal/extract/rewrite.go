package extract

import (
	"context"
	"encoding/json"
	"fmt"

	"memvault/internal/llm"
	"memvault/templates"
	"memvault/vault"
)

const wordingSchema = `{"type": "object", "additionalProperties": false, "required": ["title", "description", "body"],
"properties": {"title": {"type": "string"}, "description": {"type": "string"}, "body": {"type": "string"}}}`

// Rewrite has the model reword a redacted note's title, description and body.
func Rewrite(ctx context.Context, model *llm.Client, n *vault.Note, language string) error {
	if len(n.Body) > maxBody {
		return fmt.Errorf("%s is too long for a model to rewrite; keep it as it is", n.ID)
	}
	var got wording
	err := model.Ask(ctx, RewriteRequest(n, language), &got)
	if err == nil {
		got.applyTo(n)
	}
	return err
}

// RewriteRequest returns the call that Rewrite makes.
func RewriteRequest(n *vault.Note, language string) llm.Request {
	return llm.Request{
		System: templates.RewritePrompt + inLanguage(language),
		Prompt: fmt.Sprintf("%s\n\nType: %s\nTitle: %s\nDescription: %s\n\n%s", Opening, n.Type, n.Title, n.Description, n.Body),
		Schema: json.RawMessage(wordingSchema), MaxTokens: maxAnswer, Attended: true,
	}
}

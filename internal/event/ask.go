package event

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"memvault/vault"
)

// questionsOf returns what the agent asks the user, each question with its options.
func questionsOf(args arguments) string {
	questions, _ := args["questions"].([]any)
	if len(questions) == 0 {
		questions = []any{map[string]any(args)}
	}
	var lines []string
	for _, question := range questions {
		fields, _ := question.(map[string]any)
		lines = append(lines, arguments(fields).text("question"))
		for _, choice := range arguments(fields).list("choices") {
			lines = append(lines, "- "+choice)
		}
		options, _ := fields["options"].([]any)
		for _, option := range options {
			about, _ := option.(map[string]any)
			lines = append(lines, "- "+arguments(about).text("label")+": "+arguments(about).text("description"))
		}
	}
	return strings.Join(lines, "\n")
}

// answersOf returns the user's answers, if the result lists them by question.
func answersOf(result any) string {
	if text, isText := result.(string); isText && json.Unmarshal([]byte(text), &result) != nil {
		return ""
	}
	fields, _ := result.(map[string]any)
	answers, _ := fields["answers"].(map[string]any)
	var lines []string
	for _, question := range slices.Sorted(maps.Keys(answers)) {
		lines = append(lines, question+" → "+strings.Join(vault.Strings(answers[question]), "; "))
	}
	return strings.Join(lines, "\n")
}

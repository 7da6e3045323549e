package event

import (
	"cmp"
	"encoding/json"
	"strings"
)

func (t *Tool) setResult(raw json.RawMessage) {
	if hasTooManyValues(raw) {
		t.Output = string(raw)
		return
	}
	var result any
	if json.Unmarshal(raw, &result) != nil {
		return
	}
	t.Output = textOf(result)
	fields, _ := result.(map[string]any)
	t.Failed = t.Failed || reportsFailure(fields)
	if t.Action == Ask {
		t.Output = cmp.Or(answersOf(result), t.Output)
	}
	if t.Action == Propose {
		// Claude Code reads the plan from a file, which the user may have edited.
		t.Input = cmp.Or(textOf(fields["plan"]), t.Input)
	}
	if inner, ok := strings.CutPrefix(t.Output, "<untrusted_context>\n"); ok {
		t.Output = strings.TrimSuffix(inner, "\n</untrusted_context>")
	}
	if t.Action == Shell || t.Action == Edit {
		// Copilot and Gemini frame the output of each command that has ended.
		framed := fields["llmContent"] != nil || fields["textResultForLlm"] != nil || fields["text_result_for_llm"] != nil
		t.cutExitStatus(framed)
	}
	t.OutcomeUnknown = t.Action == Shell && !t.Failed && (t.OutcomeUnknown || reportsNoOutcome(fields))
}

// textOf returns the text in a result or a message, whatever holds it.
func textOf(value any) string {
	var parts []any
	switch value := value.(type) {
	case string:
		return value
	case []any:
		parts = value
	case map[string]any:
		for _, name := range [...]string{
			"text", "llmContent", "textResultForLlm", "text_result_for_llm",
			"output", "content", "file", "result", "functionResponse", "response", "error", "message",
		} {
			if text := textOf(value[name]); text != "" {
				return text
			}
		}
		parts = []any{value["stdout"], value["stderr"]}
	}
	var texts []string
	for _, part := range parts {
		if text := textOf(part); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func reportsFailure(fields map[string]any) bool {
	for name, value := range fields {
		switch name {
		case "error":
			if textOf(value) != "" {
				return true
			}
		case "isError", "is_error", "interrupted":
			if value == true {
				return true
			}
		case "success":
			if value == false {
				return true
			}
		case "status":
			if value == "failed" {
				return true
			}
		case "resultType", "result_type":
			if value != "success" {
				return true
			}
		case "exit", "exit_code", "exitCode":
			if code, _ := value.(float64); code != 0 {
				return true
			}
		case "metadata", "details":
			if inner, _ := value.(map[string]any); reportsFailure(inner) {
				return true
			}
		}
	}
	return false
}

// reportsNoOutcome reports whether a result is that of a command which has not
// ended, or has ended with no exit status.
func reportsNoOutcome(fields map[string]any) bool {
	for name, value := range fields {
		switch name {
		case "backgroundTaskId":
			return true
		case "exit", "exit_code", "exitCode":
			if value == nil {
				return true
			}
		case "status":
			if value != "completed" && value != "success" {
				return true
			}
		case "metadata", "details":
			if inner, _ := value.(map[string]any); reportsNoOutcome(inner) {
				return true
			}
		}
	}
	return false
}

// cutExitStatus takes off the lines that agents put around a command's output,
// and notes the exit status that they give.
func (t *Tool) cutExitStatus(framed bool) {
	status := ""
	out := strings.TrimRight(t.Output, "\n")
	first, rest, _ := strings.Cut(out, "\n")
	switch {
	case strings.HasPrefix(first, "Exit code "): // Claude
		status, out = first[len("Exit code "):], rest
	case strings.HasPrefix(first, "Exit code: "), strings.HasPrefix(first, "Chunk ID: "): // Codex
		var header string
		header, out, _ = strings.Cut(out+"\n", "\nOutput:\n")
		t.OutcomeUnknown = strings.Contains(header, "\nProcess running ")
		for line := range strings.Lines(header) {
			for _, label := range [...]string{"Exit code: ", "Process exited with code "} {
				if code, ok := strings.CutPrefix(line, label); ok {
					status = code
				}
			}
		}
	case strings.HasPrefix(first, "Output: "): // Gemini
		out, _ = cutLastLine(out[len("Output: "):], "Process Group PGID: ")
		out, _ = cutLastLine(out, "Background PIDs: ")
		var signal string
		out, signal = cutLastLine(out, "Signal: ")
		out, status = cutLastLine(out, "Exit Code: ")
		status = cmp.Or(status, signal)
	case strings.HasSuffix(out, ")") && strings.Contains(out, "(Command exited with code "): // OpenClaw
		out, status = cutLastLine(out, "(Command exited with code ")
		status = strings.TrimSuffix(status, ")")
	default: // Copilot
		out, status = cutLastLine(out, "<shellId: ")
		_, status, _ = strings.Cut(strings.TrimSuffix(status, ">"), "exit code ")
		t.OutcomeUnknown = status == "" && framed
	}
	t.Output = strings.TrimRight(out, "\n")
	status = strings.TrimSpace(status)
	if status != "" && status != "0" {
		t.Failed = true
	}
}

// cutLastLine removes text's last line if it starts with label, and returns
// the rest of that line.
func cutLastLine(text, label string) (before, value string) {
	start := strings.LastIndexByte(text, '\n') + 1
	if value, ok := strings.CutPrefix(text[start:], label); ok {
		return text[:max(start-1, 0)], value
	}
	return text, ""
}

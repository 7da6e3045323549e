package event

import "strings"

// wrappers are the tags in which clients, and memvault itself, put text of
// their own into a prompt.
var wrappers = [...]string{
	"memvault-context", "hook_context", "session_context", "system-reminder", "system_reminder",
	"command-name", "command-message", "command-args",
	"local-command-caveat", "local-command-stdout", "local-command-stderr",
	"bash-input", "bash-stdout", "bash-stderr", "user_shell_command",
	"ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook",
	"task-notification", "teammate-message", "subagent_notification", "system_instruction",
	"environment_context", "user_instructions", "turn_aborted", "current_datetime", "skill",
}

// notices begin the messages that clients send in the user's name.
var notices = [...]string{
	interruption,
	"Caveat: The messages below were generated",
	"This session is being continued from a previous conversation",
	"Stop hook feedback:",
	"Base directory for this skill:",
	"# AGENTS.md instructions for ",
}

const interruption = "[Request interrupted by user"

// UserText is Typed, but nothing at all for a slash command.
func UserText(prompt string) string {
	if prompt = Typed(prompt); isSlashCommand(prompt) {
		return ""
	}
	return prompt
}

// Typed returns the part of a prompt that the user wrote: no injected context,
// no reminder, and no slash command that has no words after it.
func Typed(prompt string) string {
	if name := element(prompt, "command-name"); isSlashCommand(name) {
		prompt = name + " " + element(prompt, "command-args")
	}
	if strings.Contains(prompt, "<") {
		for _, tag := range wrappers {
			prompt = cutElements(prompt, tag)
		}
	}
	// Editors put the open files first, under headings of their own.
	if _, request, ok := strings.Cut(prompt, "## My request for Codex:"); ok {
		prompt = request
	}
	// Gemini appends the files that a prompt mentions.
	prompt, _, _ = strings.Cut(prompt, "--- Content from referenced files ---")
	// Pasted text has no-break spaces, which redaction does not take for spaces.
	prompt = strings.TrimSpace(strings.ReplaceAll(prompt, "\u00a0", " "))
	for _, notice := range notices {
		if strings.HasPrefix(prompt, notice) {
			return ""
		}
	}
	if isSlashCommand(prompt) && !strings.ContainsAny(prompt, " \t\n") {
		return ""
	}
	return prompt
}

// IsClientError reports whether what stands for the agent's last message is its
// client's report of a failed request.
func IsClientError(message string) bool {
	return strings.HasPrefix(strings.TrimLeft(message, "[ "), "API Error")
}

// element returns the content of the first <tag> in text.
func element(text, tag string) string {
	_, content, _ := strings.Cut(text, "<"+tag+">")
	content, _, _ = strings.Cut(content, "</"+tag+">")
	return content
}

// cutElements removes each <tag>…</tag>. One left open runs to the end.
func cutElements(text, tag string) string {
	var kept strings.Builder
	for {
		before, after, ok := strings.Cut(text, "<"+tag)
		if !ok {
			return kept.String() + text
		}
		kept.WriteString(before)
		if strings.HasPrefix(after, ">") || strings.HasPrefix(after, " ") {
			_, text, _ = strings.Cut(after, "</"+tag+">")
		} else {
			kept.WriteString("<" + tag)
			text = after
		}
	}
}

// isSlashCommand tells "/review 12" from "/etc/hosts is wrong".
func isSlashCommand(prompt string) bool {
	name, ok := strings.CutPrefix(prompt, "/")
	if end := strings.IndexAny(name, " \t\r\n"); end >= 0 {
		name = name[:end]
	}
	return ok && name != "" && !strings.ContainsAny(name, "/.")
}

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

// cutElements removes each <tag>…</tag> that a client has added. A client closes
// its element, and sets it at the start or the end of a line. Any other is the
// user's, who is talking about such a tag.
func cutElements(text, tag string) string {
	var kept strings.Builder
	closing := "</" + tag + ">"
	for {
		before, after, closed := strings.Cut(text, closing)
		if !closed {
			return kept.String() + text
		}
		if start := elementStart(before, tag, endsLine(after)); start >= 0 {
			kept.WriteString(before[:start])
		} else {
			kept.WriteString(before + closing)
		}
		text = after
	}
}

// elementStart returns where the last <tag> is that starts a line of text or,
// if there is none and the element ends a line, the last of all. Else it is -1.
func elementStart(text, tag string, isAtLineEnd bool) int {
	opening := "<" + tag
	last := -1
	for at := strings.LastIndex(text, opening); at >= 0; at = strings.LastIndex(text[:at], opening) {
		rest := text[at+len(opening):]
		if !strings.HasPrefix(rest, ">") && !strings.HasPrefix(rest, " ") {
			continue
		}
		if startsLine(text[:at]) {
			return at
		}
		if isAtLineEnd {
			last = max(last, at)
		}
	}
	return last
}

// startsLine takes what is before an element. Clients put several on one line.
func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ">")
}

// endsLine takes what is after an element.
func endsLine(after string) bool {
	after = strings.TrimLeft(after, " \t\r")
	return after == "" || after[0] == '\n' || after[0] == '<'
}

// isSlashCommand tells "/review 12" from "/etc/hosts is wrong".
func isSlashCommand(prompt string) bool {
	name, ok := strings.CutPrefix(prompt, "/")
	if end := strings.IndexAny(name, " \t\r\n"); end >= 0 {
		name = name[:end]
	}
	return ok && name != "" && !strings.ContainsAny(name, "/.")
}

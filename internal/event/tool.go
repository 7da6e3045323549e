package event

import (
	"encoding/json"
	"slices"
	"strings"
)

// NewTool describes a call of the tool name, as any agent spells it. args and
// result are JSON as the agent gave them, and result is empty until the tool
// has run. A failure that the result shows sets Failed; one that the agent
// reports beside the result is the caller's to set.
func NewTool(name string, args, result json.RawMessage) *Tool {
	tool := &Tool{Name: name, Action: actionOf(name)}
	if bare, ok := memoryTool(name); ok {
		tool.Name, tool.Action = bare, Memory
	}
	tool.setArguments(decodeArguments(args))
	tool.setResult(result)
	return tool
}

func actionOf(name string) Action {
	switch strings.ToLower(name) {
	case "read", "read_file", "read_many_files", "view", "notebookread":
		return Read
	case "edit", "multiedit", "write", "notebookedit", "apply_patch", "patch", "replace", "write_file",
		"create", "edit_file", "str_replace", "strreplace", "str_replace_editor", "search_replace":
		return Edit
	case "bash", "shell", "powershell", "run_shell_command", "exec", "exec_command", "shell_command",
		"local_shell", "run_terminal_cmd":
		return Shell
	case "grep", "glob", "rg", "ls", "list", "list_directory", "grep_search", "search_file_content", "codebase_search":
		return Search
	case "webfetch", "websearch", "web_fetch", "web_search", "google_web_search":
		return Web
	case "task", "agent", "invoke_agent", "spawn_agent":
		return Delegate
	case "exitplanmode", "exit_plan_mode":
		return Propose
	case "askuserquestion", "ask_user", "request_user_input", "question":
		return Ask
	}
	return Other
}

// memoryTool returns the bare name of one of memvault's own MCP tools.
func memoryTool(name string) (string, bool) {
	const server = "memvault"
	at := strings.LastIndex(name, server)
	if at < 0 {
		return "", false
	}
	bare := strings.TrimLeft(name[at+len(server):], "_-:/.")
	return bare, bare != ""
}

// arguments is a tool's input, of which agents name the same part differently.
type arguments map[string]any

func decodeArguments(raw json.RawMessage) arguments {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		// A string is either JSON again or the tool's only argument.
		raw = json.RawMessage(text)
	}
	var args arguments
	if hasTooManyValues(raw) || json.Unmarshal(raw, &args) != nil {
		return arguments{"input": text}
	}
	return args
}

// text returns the first of the named arguments that is a string with content.
func (a arguments) text(names ...string) string {
	for _, name := range names {
		if text, _ := a[name].(string); text != "" {
			return text
		}
	}
	return ""
}

// list returns the strings in the named argument.
func (a arguments) list(name string) []string {
	values, _ := a[name].([]any)
	var list []string
	for _, value := range values {
		if text, ok := value.(string); ok {
			list = append(list, text)
		}
	}
	return list
}

func (t *Tool) setArguments(args arguments) {
	path := args.text("file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file")
	if t.Action == Edit && args.text("command") == "view" {
		t.Action = Read // Copilot's str_replace_editor does both
	}
	if path != "" && (t.Action == Read || t.Action == Edit) {
		t.Paths = []string{path}
	}
	if t.Action == Search {
		t.Searched = path
	}
	switch t.Action {
	case Edit:
		if path == "" {
			t.setPatch(args.text("command", "input", "patch", "patchText"))
			return
		}
		t.Written = writtenText(args)
	case Shell:
		if t.Input = args.text("command", "cmd"); t.Input == "" {
			t.Input = commandLine(args.list("command"))
		}
		if strings.HasPrefix(t.Input, "apply_patch") {
			t.setPatch(t.Input)
			t.Action, t.Input = Edit, ""
		}
	case Memory:
		t.Paths = args.list("files")
		t.Input = args.text("query", "request")
		if title := args.text("title"); title != "" {
			t.Input = args.text("type") + ": " + title + "\n\n" + args.text("body")
		}
	case Search, Web, Delegate, Propose:
		t.Input = args.text("pattern", "query", "url", "plan", "prompt", "message")
	case Ask:
		t.Input = questionsOf(args)
	case Read, Remember, Other:
	}
}

// writtenText returns what an edit wrote; of several edits, the longest.
func writtenText(args arguments) string {
	written := args.text("new_string", "new_str", "newString", "newText", "content", "file_text", "new_source")
	edits, _ := args["edits"].([]any)
	for _, edit := range edits {
		fields, _ := edit.(map[string]any)
		if text := writtenText(fields); len(text) > len(written) {
			written = text
		}
	}
	return written
}

// commandLine turns an argument vector into the command as it was typed.
func commandLine(argv []string) string {
	if len(argv) >= 3 && slices.Contains([]string{"-c", "-lc", "-Command"}, argv[len(argv)-2]) {
		return argv[len(argv)-1]
	}
	return strings.Join(argv, " ")
}

// setPatch reads a patch in the format of apply_patch. The file that gained
// the longest run of lines comes first, and that run is Written.
func (t *Tool) setPatch(patch string) {
	var file, best string
	var run strings.Builder
	for line := range strings.Lines(patch + "\n\n") {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			run.WriteString(added)
			continue
		}
		if text := strings.TrimSuffix(run.String(), "\n"); len(text) > len(t.Written) && file != "" {
			t.Written, best = text, file
		}
		run.Reset()
		for _, header := range [...]string{"*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "} {
			if path, ok := strings.CutPrefix(line, header); ok {
				file = strings.TrimSpace(path)
				t.Paths = append(t.Paths, file)
			}
		}
	}
	if at := slices.Index(t.Paths, best); at > 0 {
		t.Paths[0], t.Paths[at] = t.Paths[at], t.Paths[0]
	}
}

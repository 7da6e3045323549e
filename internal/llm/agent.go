package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memvault/internal/proc"
)

// agents are the programs that can be asked, in the order they are looked for.
var agents = [...]string{"claude", "codex", "gemini", "copilot", "opencode"}

func installed(agent string) bool {
	if !slices.Contains(agents[:], agent) {
		return false
	}
	_, err := exec.LookPath(agent)
	return err == nil
}

func (c *Client) agent() string {
	if first := slices.IndexFunc(agents[:], installed); c.settings.Agent == "" && first >= 0 {
		return agents[first]
	}
	return c.settings.Agent
}

// A oneShot is how to have an agent answer once, with no hooks and no tools.
type oneShot struct {
	args, env []string
	// files are written into the scratch folder in which it runs.
	files map[string]string
	input string
}

func oneShotOf(agent string, request Request) oneShot {
	schema := string(request.Schema)
	everything := request.systemWithSchema() + "\n\n" + request.Prompt
	switch agent {
	case "claude":
		// The instructions go on stdin: cmd.exe would cut an argument at a line end.
		return oneShot{input: request.System + "\n\n" + request.Prompt, args: []string{
			"-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--output-format", "json",
			"--system-prompt", "Follow the instructions that open the message.", "--json-schema", strings.Join(strings.Fields(schema), " "),
		}}
	case "codex":
		return oneShot{input: request.System + "\n\n" + request.Prompt, files: map[string]string{"schema.json": schema}, args: []string{
			"exec", "--ephemeral", "--disable", "hooks", "--disable", "shell_tool", "-c", "web_search=disabled",
			"--skip-git-repo-check", "--sandbox", "read-only", "--output-schema", "schema.json",
		}}
	case "gemini":
		return oneShot{
			input: everything,
			args:  []string{"-e", "none", "--allowed-mcp-server-names", "none", "-o", "json", "-p", "Answer now."},
			env:   []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
			files: map[string]string{".gemini/settings.json": `{"hooksConfig": {"enabled": false}, "tools": {"core": []}}`},
		}
	case "copilot":
		return oneShot{
			input: everything,
			args:  []string{"-s", "--no-custom-instructions", "--disable-builtin-mcps", "--disable-mcp-server", "memvault", "--available-tools=none"},
			env:   []string{"COPILOT_ALLOW_ALL=true"}, // trusts the folder, so that its settings apply
			files: map[string]string{".github/copilot/settings.json": `{"disableAllHooks": true}`},
		}
	}
	return oneShot{input: everything, args: []string{"run", "--pure", "--title", "memvault"}, env: []string{`OPENCODE_PERMISSION={"*":"deny"}`}}
}

// askAgent runs the user's own agent in a scratch folder. That has no vault, so
// our hooks would do nothing there even if MEMVAULT_OFF did not reach them.
func (c *Client) askAgent(ctx context.Context, request Request) (reply, error) {
	agent := c.agent()
	if !installed(agent) {
		return reply{}, fmt.Errorf("%s is not on PATH; install it, or change extract.agent", cmp.Or(agent, "an agent such as claude"))
	}
	shot := oneShotOf(agent, request)
	if model := c.model(); model != "" {
		shot.args = append(shot.args, "--model", model)
	}
	dir, err := os.MkdirTemp("", "memvault-model-")
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, text := range shot.files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return reply{}, err
		}
	}

	var stdout, stderr lastBytes
	cmd := exec.CommandContext(ctx, agent, shot.args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(shot.input), &stdout, &stderr
	cmd.Env = append(append(cmd.Environ(), shot.env...), "MEMVAULT_OFF=1")
	err = proc.RunContained(cmd)
	got, failed := readReply(string(stdout), string(stderr))
	if err != nil || failed {
		// Agents echo the prompt first, and say what went wrong last.
		said := cmp.Or(strings.TrimSpace(got.text), strings.TrimSpace(string(stderr)))
		return got, fmt.Errorf("%s failed (%s): %s", agent, cmd.ProcessState, cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], fmt.Sprint(err)))
	}
	return got, nil
}

// readReply takes the answer out of the envelope that Claude Code and Gemini
// put it in. The others print it bare, and Codex adds its usage to stderr.
func readReply(stdout, stderr string) (got reply, failed bool) {
	var envelope struct {
		Structured       json.RawMessage `json:"structured_output"`
		IsError          bool            `json:"is_error"`
		Result, Response string
		Usage            tokenCounts
		Stats            struct {
			Models map[string]struct{ Tokens struct{ Total int } }
		}
	}
	_ = json.Unmarshal([]byte(stdout), &envelope)
	got.text = cmp.Or(string(envelope.Structured), envelope.Result, envelope.Response, stdout)
	got.tokens = envelope.Usage.total()
	for _, model := range envelope.Stats.Models {
		got.tokens += model.Tokens.Total
	}
	if at := strings.LastIndex(stderr, "\ntokens used\n"); at >= 0 {
		count, _, _ := strings.Cut(stderr[at+len("\ntokens used\n"):], "\n")
		got.tokens, _ = strconv.Atoi(strings.ReplaceAll(count, ",", ""))
	}
	return got, envelope.IsError
}

// maxReply is the most that is read of an agent's answer.
const maxReply = 1 << 20

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(data []byte) (int, error) {
	if *b = append(*b, data...); len(*b) > 2*maxReply {
		*b = slices.Clone((*b)[len(*b)-maxReply:])
	}
	return len(data), nil
}

package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/internal/proc"
	"memvault/internal/redact"
)

// A run is one question to a program, in a scratch folder. That has no vault,
// so our hooks would do nothing there even if MEMVAULT_OFF did not reach them.
type run struct {
	route
	program              string
	instructions, prompt string
	// scratch is removed afterwards. The program starts in workDir.
	scratch, workDir string
	// environment is all that the program gets.
	environment map[string]string
	// stderr is what the program last printed there.
	stderr string
	// writeErr is the failure of any write, which keeps the program from starting.
	writeErr error
}

func (c *Client) askAgent(ctx context.Context, request Request) (reply, error) {
	p := c.program
	removeAbandonedScratch()
	scratch, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	env := environment()
	for name := range p.routing(env) {
		delete(env, name)
	}
	maps.Copy(env, c.route.env)
	env["MEMVAULT_OFF"] = "1"
	escape, unescape := escapers(p.sigils)
	prompt := escape.Replace(request.Prompt)
	if hasPrefix(strings.TrimSpace(prompt), "/", "!") {
		prompt = "The input follows.\n\n" + prompt // or it would be a command
	}
	got, err := p.ask(ctx, &run{
		route: c.route, program: p.name, scratch: scratch, workDir: scratch, environment: env,
		instructions: request.Instructions(),
		prompt:       prompt,
	})
	got.text = unescape.Replace(got.text)
	return got, err
}

const scratchPrefix = "memvault-model-"

// removeAbandonedScratch clears up after runs that were killed, whose folders
// may hold a copy of the user's sign-in.
func removeAbandonedScratch() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name())) // it may be another user's
		}
	}
}

// escapers swap each sigil with its full-width form, which a model reads as the
// same character and a program does not.
func escapers(sigils string) (escape, unescape *strings.Replacer) {
	const toFullWidth = '！' - '!'
	var there, back []string
	for _, sigil := range sigils {
		there = append(there, string(sigil), string(sigil+toFullWidth))
		back = append(back, string(sigil+toFullWidth), string(sigil))
	}
	return strings.NewReplacer(there...), strings.NewReplacer(back...)
}

// write puts a file into the scratch folder, and returns its path. Long texts
// go in files: cmd.exe would cut an argument at a line end.
func (r *run) write(name string, data []byte) string {
	path := filepath.Join(r.scratch, name)
	r.writeErr = errors.Join(r.writeErr, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
	return path
}

func (r *run) writeJSON(name string, value any) string {
	data, err := json.Marshal(value)
	r.writeErr = errors.Join(r.writeErr, err)
	return r.write(name, data)
}

// answer runs the program on the prompt, with the route's model.
func (r *run) answer(ctx context.Context, args ...string) (stdout string, err error) {
	if r.model != "" {
		args = append(args, "--model="+r.model)
	}
	return r.output(ctx, r.prompt, args...)
}

// output runs the program. If that fails, the error ends with its last words.
func (r *run) output(ctx context.Context, input string, args ...string) (string, error) {
	if r.writeErr != nil {
		return "", r.writeErr
	}
	var stdout, stderr lastBytes
	cmd := exec.CommandContext(ctx, r.program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.workDir, strings.NewReader(input), &stdout, &stderr
	r.environment["PWD"] = r.workDir
	for name, value := range r.environment {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	err := proc.RunContained(cmd)
	r.stderr = string(stderr)
	if err != nil {
		said := cmp.Or(strings.TrimSpace(r.stderr), strings.TrimSpace(string(stdout)))
		return string(stdout), fmt.Errorf("%w: %s", err, lastWords(said))
	}
	return string(stdout), nil
}

// lastWords returns the end of a program's output. It is redacted first, since
// a key that is cut in two is no longer recognised.
func lastWords(output string) string {
	const length = 300
	output = redact.Text(output)
	return strings.ToValidUTF8(output[max(0, len(output)-length):], "")
}

// maxOutput is the most that is read of a program's output.
const maxOutput = 8 << 20

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(data []byte) (int, error) {
	*b = append(*b, data...)
	if len(*b) > 2*maxOutput {
		*b = slices.Clone((*b)[len(*b)-maxOutput:])
	}
	return len(data), nil
}

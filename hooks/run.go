package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"memvault/internal/dispatch"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
)

// maxPayload is the size of the largest payload that a hook reads.
const maxPayload = 64 << 20

// maxInjection is just under the 10,000 bytes at which agents cut a hook's text.
const maxInjection = 9_990

// A Hook is one run of `memvault hook`.
type Hook struct {
	// Agent and Event are as given on the command line. Most payloads name
	// their event themselves.
	Agent, Event string
	// Options.Dir, if set, overrides the folder that the payload names.
	Options memory.Options
	// Program is the memvault that is started for background work, if any.
	Program string
}

// Run handles the payload on stdin, and prints the agent's reply if there is
// one. It never fails, since that could block the agent: it logs why instead.
func (h Hook) Run(stdin io.Reader, stdout io.Writer) {
	defer func() {
		if cause := recover(); cause != nil {
			h.Report(fmt.Errorf("panic: %v", cause))
		}
	}()
	reply, err := h.handle(stdin)
	if reply != nil {
		encoder := json.NewEncoder(stdout)
		encoder.SetEscapeHTML(false)
		err = errors.Join(err, encoder.Encode(reply))
	}
	if err != nil {
		h.Report(err)
	}
}

// Report logs why the hook failed. Where there is no vault, there is no log.
func (h Hook) Report(err error) {
	if place, missing := memory.Locate(h.Options); missing == nil && !Off() {
		place.Logger("").Error(strings.TrimSpace("hook "+h.Agent)+" failed", "error", err)
	}
}

// Off reports whether MEMVAULT_OFF silences the hooks.
func Off() bool {
	switch strings.ToLower(os.Getenv("MEMVAULT_OFF")) {
	case "", "0", "false", "no":
		return false
	}
	return true
}

func (h *Hook) handle(stdin io.Reader) (reply any, err error) {
	// Read before anything else, or the agent may report a broken pipe.
	payload, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1))
	if err != nil || Off() {
		return nil, err
	}
	if len(payload) > maxPayload {
		return nil, errors.New("the payload is over the limit of 64 MiB")
	}
	agent, err := Lookup(h.Agent)
	if err != nil {
		return nil, err
	}
	if string(payload) == probePayload {
		return h.answerProbe(), nil
	}
	c, err := agent.translate(h.Event, payload)
	if err != nil || c.answer != nil {
		return c.answer, err
	}
	if c.Kind == "" || c.Subagent && c.marksSession() {
		return nil, nil
	}

	m, err := h.open(c.Dir)
	if errors.Is(err, memory.ErrNoVault) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text, err := deliver(m, c)
	if text == "" {
		return nil, err
	}
	return c.reply(text), err
}

// marksSession reports whether the call starts or ends a session or a turn.
func (c call) marksSession() bool {
	return c.Kind == event.SessionStart || c.Kind == event.TurnEnd || c.Kind == event.SessionEnd
}

// open opens the vault of the folder that the agent is working in.
func (h *Hook) open(dir string) (*memory.Memory, error) {
	options := h.Options
	options.Dir = cmp.Or(options.Dir, dir)
	place, err := memory.Locate(options)
	if project := os.Getenv("CLAUDE_PROJECT_DIR"); err != nil && project != "" {
		// The agent may have moved into a submodule, or a folder that it then deleted.
		if _, inside := fsutil.Within(project, options.Dir); inside {
			options.Dir = project
			place, err = memory.Locate(options)
		}
	}
	if err != nil {
		return nil, err
	}
	h.Options = options // so that what fails from here on is logged in this vault
	m, err := place.Open()
	if err == nil {
		m.Program = h.Program
	}
	return m, err
}

// deliver hands a call to memory, and returns the text to inject.
func deliver(m *memory.Memory, c call) (string, error) {
	if c.reply == nil && c.Kind == event.SessionStart {
		return "", postpone(m, c.Event)
	}
	open := dispatch.Channels{Context: c.reply != nil}
	if !open.Context {
		_, err := dispatch.Hook(context.Background(), m, c.Event, open)
		return "", err
	}
	var opening dispatch.Reply
	var openingErr error
	if start, ok := postponed(m, c.Event); ok {
		opening, openingErr = dispatch.Hook(context.Background(), m, start, open)
		// The two texts arrive as one, and a token is at most four bytes.
		m.Config.Recall.MaxMemoryTokens = min(m.Config.Recall.MaxMemoryTokens, (maxInjection-len(opening.Context))/4)
	}
	reply, err := dispatch.Hook(context.Background(), m, c.Event, open)
	return strings.TrimSpace(opening.Context + "\n" + reply.Context), errors.Join(openingErr, err)
}

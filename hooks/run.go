package hooks

import (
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
	"memvault/internal/repo"
	"memvault/internal/workspace"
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
	Options workspace.Options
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
	output, err := h.handle(context.Background(), stdin)
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	for _, line := range output {
		err = errors.Join(err, encoder.Encode(line))
	}
	if err != nil {
		h.Report(err)
	}
}

// Report logs why the hook failed. Where there is no vault, there is no log.
func (h Hook) Report(err error) {
	if w, missing := workspace.Locate(h.Options); missing == nil && !Off() {
		w.Logger("").Error(strings.TrimSpace("hook "+h.Agent)+" failed", "error", err)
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

func (h *Hook) handle(ctx context.Context, stdin io.Reader) (output []object, err error) {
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
		return []object{h.answerProbe(ctx)}, nil
	}
	c, err := agent.translate(h.Event, payload)
	if err != nil {
		return nil, err
	}
	if c.answer != nil {
		return []object{c.answer}, nil
	}
	if c.Kind == "" || c.Subagent && c.marksSession() {
		return nil, nil
	}

	store, err := h.open(c)
	if errors.Is(err, workspace.ErrNoVault) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	reply, err := deliver(ctx, store, c)
	if reply.NeedsBackground {
		dispatch.StartBackground(store.Env, h.Program)
	}
	return c.reply.output(reply.Context, reply.Notice), err
}

// marksSession reports whether the call starts or ends a session or a turn.
func (c call) marksSession() bool {
	return c.Kind == event.SessionStart || c.Kind == event.TurnEnd || c.Kind == event.SessionEnd
}

// open opens the vault of the call's session.
func (h *Hook) open(c call) (*memory.Store, error) {
	// A session that began outside any project takes the one that it has moved into.
	first, second := sessionDir(c), c.Dir
	if h.Options.Dir != "" {
		first, second = h.Options.Dir, c.project
	}
	options := h.Options
	options.Dir = first
	w, err := workspace.Locate(options)
	if err != nil && second != "" && second != first {
		options.Dir = second
		w, err = workspace.Locate(options)
	}
	if err != nil {
		return nil, err
	}
	h.Options = options // so that what fails from here on is logged in this vault
	store, err := memory.OpenIn(w, memory.Options{})
	if err == nil {
		return store, nil
	}
	// A hook cannot ask anyone to mend the settings, and what it does not record is lost.
	h.Report(err)
	return memory.OpenIn(w, memory.Options{LastGood: true})
}

// sessionDir returns the agent's working folder if that is in a worktree of the
// session's project, and otherwise the project: a session that looks into another
// repository, a submodule or a scratch folder keeps its memory.
func sessionDir(c call) string {
	if c.project == "" || c.project == c.Dir {
		return c.Dir
	}
	project, projectErr := repo.Find(c.project)
	here, err := repo.Find(c.Dir)
	if projectErr == nil && err == nil && here.CommonDir == project.CommonDir && fsutil.Exists(c.Dir) {
		return c.Dir
	}
	return c.project
}

// deliver hands a call to memory, and returns its reply.
func deliver(ctx context.Context, store *memory.Store, c call) (dispatch.Reply, error) {
	open := dispatch.Channels{Context: c.reply.context != nil, Notice: c.reply.notice != nil && !c.Subagent, NoticesWait: c.reply.noticesWait}
	if !open.Context && c.Kind == event.SessionStart {
		err := postpone(store, c.Event)
		if c.Cause != "compact" {
			return dispatch.Reply{}, err
		}
		c.Kind, c.Cause = event.Compaction, ""
		reply, compactionErr := dispatch.Hook(ctx, store, c.Event, open)
		return dispatch.Reply{NeedsBackground: reply.NeedsBackground}, errors.Join(err, compactionErr)
	}
	if !open.Context {
		return dispatch.Hook(ctx, store, c.Event, open)
	}
	var opening dispatch.Reply
	var openingErr error
	if start, ok := postponed(store, c.Event); ok {
		opening, openingErr = dispatch.Hook(ctx, store, start, open)
		// The two texts arrive as one, and a token is at most four bytes.
		open.MaxTokens = (maxInjection - len(opening.Context)) / 4
	}
	reply, err := dispatch.Hook(ctx, store, c.Event, open)
	reply.Context = strings.TrimSpace(opening.Context + "\n" + reply.Context)
	reply.Notice = strings.TrimSpace(opening.Notice + " " + reply.Notice)
	reply.NeedsBackground = reply.NeedsBackground || opening.NeedsBackground
	return reply, errors.Join(openingErr, err)
}

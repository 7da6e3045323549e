package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"memvault/internal/diag"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/mcp"
	"memvault/internal/recall"
	"memvault/internal/wiring"
	"memvault/internal/workspace"
)

// probePayload asks a hook to show that it works, without starting a session.
const probePayload = `{"memvault":"doctor"}`

func (h *Hook) answerProbe(ctx context.Context) object {
	store, err := h.open(call{})
	if err != nil {
		return object{"error": err.Error()}
	}
	injection, err := recall.At(ctx, store.Env, recall.Request{Event: event.Event{Kind: event.SessionStart}})
	if err != nil {
		return object{"error": err.Error()}
	}
	return object{"bytes": len(injection.Text)}
}

// Examine reports on each agent that is wired or has been heard from, and
// calls the hook and the MCP server as those agents would.
func Examine(ctx context.Context, w workspace.Workspace) []diag.Diagnostic {
	sites, captured := Sites(w), w.Journals().LastHeard()
	var findings []diag.Diagnostic
	for _, a := range Agents() {
		wired := slices.DeleteFunc(slices.Clone(sites), func(s Site) bool { return !s.Wired(a) })
		if last := captured[a.Name]; len(wired) > 0 || !last.IsZero() {
			findings = append(findings, examineAgent(a, wired, last))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, diag.Warningf("agents", "none is wired; run `memvault init`, unless you use the plugin"))
	}
	if Off() {
		return append(findings, diag.Errorf("hook", "MEMVAULT_OFF silences every hook; unset it"))
	}
	inUse := slices.DeleteFunc(slices.Clone(sites), func(s Site) bool { return !slices.ContainsFunc(Agents(), s.Wired) })
	if len(inUse) == 0 {
		inUse = sites[len(sites)-1:]
	}
	env := append(os.Environ(), "MEMVAULT_DIR="+w.Vault.Dir) // it may have been named by --vault
	for _, s := range inUse {
		findings = append(findings, s.probeHook(ctx, env), s.probeServer(ctx, env))
	}
	return findings
}

func examineAgent(a Agent, wired []Site, last time.Time) diag.Diagnostic {
	finding := diag.Okf(a.Name, "")
	var details []string
	for _, s := range wired {
		if a.silencedBy != nil && a.silencedBy(s) != "" {
			return diag.Errorf(a.Name, "%s in its settings silences every hook; remove it", a.silencedBy(s))
		}
		// Whoever has none of the skills has chosen so.
		s.NoSkills = !slices.ContainsFunc(a.files(s), func(f wiring.File) bool { return isSkill(f.Path) && fsutil.Exists(f.Path) })
		changes, err := s.Install([]Agent{a}, true)
		if err != nil {
			return diag.Errorf(a.Name, "%v", err)
		}
		detail := fmt.Sprintf("wired for the %s", s.Scope)
		if i := slices.IndexFunc(changes, func(c Change) bool { return c.Action != wiring.Unchanged }); i >= 0 {
			detail = fmt.Sprintf("%s is missing or out of date: run `memvault init --agent %s --scope %s`",
				s.Name(changes[i].Path), a.Name, s.Scope)
			// Skills come last, and an agent works without them.
			if !isSkill(changes[i].Path) {
				finding.Level = diag.Error
			} else if finding.Level == diag.OK {
				finding.Level = diag.Warning
			}
		}
		details = append(details, detail)
	}
	if last.IsZero() {
		details = append(details, strings.TrimSuffix("nothing captured yet. "+a.Advice, ". "))
	} else {
		details = append(details, "last capture "+last.Local().Format(time.DateTime))
	}
	finding.Message = strings.Join(details, "; ")
	return finding
}

// probeHook runs the command that init writes. It never runs one read from the
// project's settings, which came with the clone.
func (s Site) probeHook(ctx context.Context, env []string) diag.Diagnostic {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", s.command("claude"))
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, s.program(), "hook", "claude")
	}
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = s.Root, env, strings.NewReader(probePayload), time.Second
	out, err := cmd.Output()
	var reply struct {
		Bytes int
		Error string
	}
	switch {
	case err != nil:
	case json.Unmarshal(out, &reply) != nil:
		err = errors.New("it gave no answer; put this memvault on the PATH that your agents start with")
	case reply.Error != "":
		err = errors.New(reply.Error)
	}
	if err != nil {
		return diag.Errorf("hook", "`%s hook` fails: %v", s.program(), err)
	}
	return diag.Okf("hook", "`%s hook` answers, with %d bytes for a new session", s.program(), reply.Bytes)
}

func (s Site) probeServer(ctx context.Context, env []string) diag.Diagnostic {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.program(), "serve")
	cmd.Dir, cmd.Env = s.Root, env
	tools, err := mcp.Probe(ctx, cmd)
	if err != nil {
		return diag.Errorf("mcp", "`%s serve` fails: %v", s.program(), err)
	}
	return diag.Okf("mcp", "`%s serve` offers %d tools, and answers a search", s.program(), tools)
}

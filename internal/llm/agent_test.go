package llm

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"memvault/internal/config"
	"memvault/internal/event"
)

// A machine is a home, a project, and a PATH that holds only stubs.
type machine struct {
	t                  *testing.T
	home, project, bin string
}

func newMachine(t *testing.T) machine {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stubs are shell scripts")
	}
	m := machine{t, t.TempDir(), t.TempDir(), t.TempDir()}
	for name := range environment() {
		if name != "TMPDIR" {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", m.home)
	t.Setenv("PATH", m.bin)
	return m
}

func (m machine) write(path, text string) string {
	m.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m machine) stub(agent, script string) {
	m.write(filepath.Join(m.bin, agent), "#!/bin/sh\nPATH=/usr/bin:/bin\n"+script)
}

// echo makes an agent answer with a text that its shell has expanded.
func (m machine) echo(agent, text string) {
	m.stub(agent, `echo "{\"colour\": \"`+text+`\"}"`)
}

// session returns the origin that a hook with these variables would record.
func (m machine) session(agent string, env map[string]string) Origin {
	for name, value := range env {
		defer m.t.Setenv(name, os.Getenv(name))
		m.t.Setenv(name, value)
	}
	return OriginOf(event.Event{Agent: agent, Model: "big", Dir: m.project})
}

func ask(t *testing.T, origin Origin, attended bool) (string, error) {
	t.Helper()
	settings := config.Default().Extract
	settings.With, settings.TimeoutSeconds = "auto", 20
	client, err := New(settings, origin)
	if err != nil {
		return "", err
	}
	request := question
	request.Attended = attended
	var got colour
	err = client.Ask(t.Context(), request, &got)
	return got.Colour, err
}

func TestOnlyTheSessionsEndpointIsAsked(t *testing.T) {
	type env = map[string]string
	const later = "later"
	gateway := env{"ANTHROPIC_BASE_URL": "http://127.0.0.1:1/work"}
	const namesGateway = `{"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1/work"}}`
	for name, c := range map[string]struct {
		session, now         env
		settings             string
		imported, trusted    bool
		unattended, attended string
	}{
		"the same":            {session: gateway, now: gateway, unattended: "work", attended: "work"},
		"the gateway is gone": {session: gateway, unattended: later, attended: later},
		"a gateway has come":  {now: gateway, unattended: later, attended: later},
		"Bedrock is gone":     {session: env{"CLAUDE_CODE_USE_BEDROCK": "1"}, unattended: later, attended: later},
		"another AWS profile": {
			session:    env{"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "work"},
			now:        env{"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "home"},
			unattended: later, attended: later,
		},
		"an AWS profile that is not used": {now: env{"AWS_PROFILE": "home"}},
		"another key":                     {session: env{"ANTHROPIC_API_KEY": "a"}, now: env{"ANTHROPIC_API_KEY": "b"}, unattended: later},
		"another local port": {
			session: gateway, now: env{"ANTHROPIC_BASE_URL": "http://127.0.0.1:2/work"}, unattended: later, attended: "work",
		},
		"the project names it":            {session: gateway, settings: namesGateway, unattended: "work", attended: "work"},
		"the session ignored the project": {settings: namesGateway},
		"imported":                        {imported: true, unattended: later},
		"imported, trusted project":       {imported: true, trusted: true, settings: namesGateway, unattended: later, attended: "work"},
		"imported, untrusted project":     {imported: true, settings: namesGateway, unattended: later, attended: later},
		"an untrusted project's helper":   {settings: `{"apiKeyHelper": "./key"}`, unattended: later, attended: later},
		"a trusted project's helper":      {settings: `{"apiKeyHelper": "./key"}`, trusted: true},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.echo("claude", "${ANTHROPIC_BASE_URL##*/}")
			m.write(filepath.Join(m.project, ".claude", "settings.local.json"), c.settings)
			if c.trusted {
				m.write(filepath.Join(m.home, ".claude.json"), `{"projects": {"`+m.project+`": {"hasTrustDialogAccepted": true}}}`)
			}
			origin := m.session("claude", c.session)
			if c.imported {
				origin.Endpoint, origin.Account = "", ""
			}
			for name, value := range c.now {
				t.Setenv(name, value)
			}
			for attended, want := range map[bool]string{false: c.unattended, true: c.attended} {
				got, err := ask(t, origin, attended)
				if errors.Is(err, ErrLater) {
					got, err = later, nil
				}
				if got != want || err != nil {
					t.Errorf("attended %v: got %q, %v, want %q", attended, got, err, want)
				}
			}
		})
	}
}

func TestAutoNeverFallsToAnotherAgent(t *testing.T) {
	m := newMachine(t)
	if _, err := ask(t, Origin{}, true); !errors.Is(err, ErrOff) {
		t.Errorf("with no agent: %v", err)
	}
	m.echo("gemini", "gemini")
	for agent, want := range map[string]error{"cursor": ErrOff, "windsurf": ErrOff, "claude": ErrLater, "codex": ErrLater} {
		if got, err := ask(t, m.session(agent, nil), true); !errors.Is(err, want) {
			t.Errorf("%s: got %q, %v", agent, got, err)
		}
	}
	if got, err := ask(t, Origin{}, true); got != "gemini" {
		t.Errorf("with no session and one agent: %v", err)
	}
	m.echo("claude", "claude")
	if _, err := ask(t, Origin{}, true); err == nil || !strings.Contains(err.Error(), "extract.agent") {
		t.Errorf("with no session and two agents: %v", err)
	}
}

func TestTheTranscriptNamesTheProvider(t *testing.T) {
	const usage = `{"type":"session.usage_record","data":{"usage":{"model":"small","isByok":`
	for name, c := range map[string]struct{ agent, transcript, want string }{
		"a local provider":   {"codex", `{"type":"session_meta","payload":{"model_provider":"ollama"}}`, "model_provider=ollama"},
		"a profile's":        {"codex", `{"type":"session_meta","payload":{"model_provider":"work"}}`, "--profile office"},
		"none":               {"codex", "", "no transcript names"},
		"GitHub":             {"copilot", usage + `false}}}`, "--model=small"},
		"one that is hidden": {"copilot", usage + `true}}}`, "hides COPILOT_PROVIDER_BASE_URL"},
		"one in a file": {
			"copilot", `{"type":"session.start","data":{"selectedModel":"work/small"}}` + "\n" + usage + `true}}}`, "--model=work/small",
		},
		"a name that is none": {"gemini", `{"model":"a & b"}`, "is not a name"},
		"the last model":      {"gemini", `{"model":"first"}` + "\n" + `{"model":"second"}`, "--model=second"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.echo(c.agent, "$*")
			m.write(filepath.Join(m.home, ".codex", "office.config.toml"), "[model_providers.work]\nname = 'Work'")
			m.write(filepath.Join(m.home, ".copilot", "providers.json"),
				`{"providers": [{"name": "work", "baseUrl": "http://127.0.0.1:1"}]}`)
			origin := m.session(c.agent, nil)
			origin.Transcript = m.write(filepath.Join(m.home, "transcript"), c.transcript)
			got, err := ask(t, origin, false)
			if errors.Is(err, ErrLater) {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestAgentFailuresAreNamed(t *testing.T) {
	for _, c := range []struct{ agent, script, want string }{
		{"claude", `echo '{"is_error": true, "result": "Not logged in"}'; exit 1`, "claude: Not logged in"},
		{"claude", `echo '[{"type": "system"}, {"is_error": true, "result": "Limit reached"}]'`, "claude: Limit reached"},
		{"claude", `echo '{"result": "Red, I think."}'`, "holds no JSON"},
		{"codex", `echo '{"type": "turn.failed", "error": {"message": "Quota exceeded"}}'`, "codex: Quota exceeded"},
		{"gemini", `echo 'Please set an Auth method' >&2; exit 41`, "exit status 41: Please set an Auth method"},
		{"gemini", `printf 'at main()\n{\n"error": {"message": "Quota spent"}}' >&2; exit 173`, "gemini: Quota spent"},
		{"opencode", `echo '{"type": "error", "error": {"data": {"message": "No credit"}}}'`, "opencode: No credit"},
	} {
		m := newMachine(t)
		m.stub(c.agent, c.script)
		if _, err := ask(t, m.session(c.agent, nil), true); err == nil || !strings.Contains(ReadUsage().LastError, c.want) {
			t.Errorf("%s: got %v", c.want, err)
		}
	}
}

func TestPromptNamesNoFileAndTheCostIsWeighted(t *testing.T) {
	m := newMachine(t)
	m.stub("claude", `input=$(cat)
case $input$PWD in /*|*@*) exit 1 ;; */memvault-model-*) ;; *) exit 1 ;; esac
printf '{"result": "{\\"colour\\": \\"%s off=%s\\"}", "usage": {"input_tokens": 100, "cache_creation_input_tokens": 40,
"cache_read_input_tokens": 30, "output_tokens": 10}}' "${input##* }" "$MEMVAULT_OFF"`)
	settings := config.Default().Extract
	settings.With = "agent"
	client, err := New(settings, Origin{Agent: "cursor"})
	if err != nil {
		t.Fatal(err)
	}
	var got colour
	err = client.Ask(t.Context(), Request{Prompt: "/review @types/node"}, &got)
	if usage := ReadUsage(); err != nil || got.Colour != "@types/node off=1" || usage.Tokens != 180 || usage.Cost != 100+50+3+50 {
		t.Errorf("got %v, %v, %+v", got, err, usage)
	}
}

func TestNoScratchFolderIsLeft(t *testing.T) {
	m := newMachine(t)
	m.echo("gemini", "red")
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	for name, age := range map[string]time.Duration{"killed": 48 * time.Hour, "running": time.Minute} {
		dir := filepath.Dir(m.write(filepath.Join(temp, scratchPrefix+name, "oauth_creds.json"), "{}"))
		if err := os.Chtimes(dir, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	_, err := ask(t, m.session("gemini", nil), false)
	if left, _ := os.ReadDir(temp); err != nil || len(left) != 1 || left[0].Name() != scratchPrefix+"running" {
		t.Errorf("got %v, and left %v", err, left)
	}
}

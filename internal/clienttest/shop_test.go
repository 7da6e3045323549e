//go:build clients

package clienttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memvault/vault"
)

// binDir holds the memvault under test. Its name would trip an unquoted command.
var binDir string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) (err error) {
	if binDir, err = os.MkdirTemp("", "memvault bín "); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(binDir) }()
	build := exec.Command("go", "build", "-o", binDir, "memvault/cmd/memvault")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building memvault: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

// A shop is the sample repository, with a home of its own.
type shop struct {
	t         *testing.T
	dir, home string
	// env holds more of the harness's variables, such as INTERACTIVE=1.
	env []string
}

func newShop(t *testing.T) *shop {
	t.Helper()
	base := t.TempDir()
	s := &shop{t: t, dir: filepath.Join(base, "shop"), home: filepath.Join(base, "home")}
	if err := os.Mkdir(s.home, 0o700); err != nil {
		t.Fatal(err)
	}
	s.run(exec.Command("harness/shop.sh", s.dir))
	return s
}

// run runs cmd with nothing of the caller's environment but PATH.
func (s *shop) run(cmd *exec.Cmd) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	cmd.Env = append([]string{"HOME=" + s.home, "PATH=" + binDir + ":" + os.Getenv("PATH")}, cmd.Env...)
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// memvault runs a command in the repository and returns its output.
func (s *shop) memvault(args ...string) string {
	s.t.Helper()
	cmd := exec.Command(filepath.Join(binDir, "memvault"), args...)
	cmd.Dir = s.dir
	cmd.Env = []string{"MEMVAULT_NO_BACKGROUND=1"} // outside the sandbox, nothing may start a client
	return s.run(cmd)
}

// notes returns every note, those in the inbox too.
func (s *shop) notes() []vault.Note {
	s.t.Helper()
	var notes []vault.Note
	if err := json.Unmarshal([]byte(s.memvault("export", "--format", "json")), &notes); err != nil {
		s.t.Fatal(err)
	}
	return notes
}

// note returns the only note of a type, which must be outside the inbox and
// hold each of the texts in its title, description or body.
func (s *shop) note(kind string, texts ...string) vault.Note {
	s.t.Helper()
	all := s.notes()
	var found []vault.Note
	for _, n := range all {
		if n.Type == kind {
			found = append(found, n)
		}
	}
	if len(found) != 1 || strings.Contains(found[0].Path, "/inbox/") {
		s.t.Fatalf("want one %s outside the inbox, got %+v", kind, all)
	}
	n := found[0]
	for _, text := range texts {
		if !strings.Contains(n.Title+n.Description+n.Body, text) {
			s.t.Errorf("the %s lacks %q: %+v", kind, text, n)
		}
	}
	return n
}

// sandbox runs harness/run.sh and returns the folder of its output. With the
// client "exec", args is any command.
func (s *shop) sandbox(client, scenario string, args ...string) string {
	s.t.Helper()
	out := s.t.TempDir()
	s.t.Cleanup(func() {
		if log, err := os.ReadFile(filepath.Join(out, "client.log")); err == nil && s.t.Failed() {
			s.t.Logf("%s, %s:\n%s", client, scenario, log[max(0, len(log)-2000):])
		}
	})
	cmd := exec.Command("harness/run.sh", append([]string{client, s.dir, scenario}, args...)...)
	cmd.Env = append([]string{
		"CLIENTS_DIR=" + os.Getenv("CLIENTS_DIR"), "RUN_HOME=" + s.home, "OUT_DIR=" + out, "EXTRA_PATH=" + binDir,
	}, s.env...)
	s.run(cmd)
	return out
}

// play runs a scenario through a client, and waits for its notes.
func (s *shop) play(client, scenario string, args ...string) session {
	s.t.Helper()
	out := s.sandbox(client, scenario, args...)
	log, err := os.ReadFile(filepath.Join(out, "requests.jsonl"))
	if err != nil {
		s.t.Fatal(err)
	}
	printed, _ := os.ReadFile(filepath.Join(out, "client.log")) // exec leaves none
	played := session{t: s.t, printed: string(printed)}
	for line := range bytes.Lines(log) {
		var r request
		if err := json.Unmarshal(line, &r); err != nil {
			s.t.Fatal(err)
		}
		switch r.Kind {
		case "step":
			played.requests = append(played.requests, string(r.Body))
			played.steps = append(played.steps, r)
		case "writer":
			played.questions = append(played.questions, r)
		}
	}
	return played
}

// write puts a file into the home or the repository.
func (s *shop) write(dir, name, text string) {
	s.t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		s.t.Fatal(err)
	}
}

// A request is one that the scripted model got.
type request struct {
	Kind, Path string
	Tools      []string
	Body       json.RawMessage
}

// A session is what a client sent to the model, and what it printed.
type session struct {
	t *testing.T
	// steps are the client's own requests, and requests their bodies.
	steps    []request
	requests []string
	// questions are memvault's requests for notes.
	questions []request
	printed   string
}

func (s session) first() string { return s.requests[0] }

func (s session) last() string { return s.requests[len(s.requests)-1] }

// wantSent checks that the first request already holds each of the texts.
func (s session) wantSent(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.first(), text) {
			s.t.Errorf("the model was not sent %q", text)
		}
	}
}

// wantReturned checks that the session's tool calls brought each of the texts.
func (s session) wantReturned(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if strings.Count(s.last(), text) <= strings.Count(s.first(), text) {
			s.t.Errorf("no tool returned %q", text)
		}
	}
}

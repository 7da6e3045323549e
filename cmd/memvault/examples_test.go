//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// notRun matches the examples that need a network, a model, a port or a program
// other than git. TestDocsNameWhatExists still checks their commands and flags.
var notRun = regexp.MustCompile(`model pull|import github|project add \S+[@:]|--model|--rewrite| serve\b| view\b`)

// TestDocsExamples runs the manual's examples, which include those in the
// commands' help. The console blocks of a page are one session, whose output
// must hold the lines shown. Any other block starts in a fresh project.
func TestDocsExamples(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/docs/fixtures.txtar")
	if err != nil {
		t.Fatal(err)
	}
	scripts := map[string]string{}
	for _, file := range archive.Files {
		scripts[file.Name] = string(file.Data)
	}
	for _, p := range readManual(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			var session *sandbox
			for _, b := range p.blocks {
				switch {
				case b.language == "console" && session != nil:
					session.play(b)
				case b.language == "console":
					session = newSandbox(t, scripts)
					session.play(b)
				case b.language == "yaml" || b.language == "markdown":
					newSandbox(t, scripts).load(b)
				default:
					newSandbox(t, scripts).play(b)
				}
			}
		})
	}
}

// A sandbox is a project and a home folder of their own, made when first used.
type sandbox struct {
	t       *testing.T
	scripts map[string]string
	dir     string
	// ids pairs the ids that the page shows with those that were drawn.
	ids []string
}

func newSandbox(t *testing.T, scripts map[string]string) *sandbox {
	return &sandbox{t: t, scripts: scripts}
}

func (s *sandbox) shell(script string) (string, error) {
	if s.dir == "" {
		s.dir = s.t.TempDir()
		err := errors.Join(os.Mkdir(filepath.Join(s.dir, "bin"), 0o700), os.Mkdir(filepath.Join(s.dir, "shop"), 0o700))
		// Nothing else is on PATH, so init finds none of this machine's agents.
		for _, name := range []string{"memvault", "git", "cat", "cp", "mkdir", "rm"} {
			program, missing := exec.LookPath(name)
			err = errors.Join(err, missing, os.Symlink(program, filepath.Join(s.dir, "bin", name)))
		}
		if err != nil {
			s.t.Fatal(err)
		}
		s.must(s.scripts["project"])
	}
	source, _ := filepath.Abs(top)
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir = filepath.Join(s.dir, "shop")
	cmd.Env = []string{
		"HOME=" + s.dir, "PATH=" + filepath.Join(s.dir, "bin"), "SOURCE=" + source, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=file", "HF_HUB_OFFLINE=1", "MEMVAULT_NO_BACKGROUND=1", "MEMVAULT_RECALL_MAX_AGE_DAYS=0",
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() == exitProblems {
		err = nil
	}
	return string(out), err
}

func (s *sandbox) must(script string) string {
	out, err := s.shell(script)
	if err != nil {
		s.t.Fatalf("%s\n%s%v", script, out, err)
	}
	return out
}

var (
	startsOurs = regexp.MustCompile(`^(memvault|git|echo) `)
	// varying matches dates, scores, commits and the ids that end file names.
	varying = regexp.MustCompile(`\d{4}-\d\d-\d\d|\b0\.\d\d\b|^[0-9a-f]{10} Note|-\w{6}\.md`)
	// sampleFault leaves out dangling links, which a sample by itself must have.
	sampleFault = regexp.MustCompile(`::error|anchor|config\.yaml`)
	noteID      = regexp.MustCompile(`^\w{10}\n$`)
)

func (s *sandbox) play(b codeBlock) {
	for _, step := range b.steps() {
		if !startsOurs.MatchString(step.line) || !strings.Contains(step.line, "memvault") && b.language != "console" ||
			notRun.MatchString(step.line) || strings.Contains(step.line, "memvault code ") && !hasCgo() {
			continue
		}
		if setup := s.scripts["before "+strings.TrimSpace(quotedText.ReplaceAllString(step.line, ""))]; setup != "" {
			s.must(setup)
		}
		drawn := strings.NewReplacer(s.ids...)
		got, want := s.must(drawn.Replace(step.line)), drawn.Replace(step.output)
		if noteID.MatchString(want) && noteID.MatchString(got) {
			s.ids = append(s.ids, want[:10], got[:10])
			continue
		}
		rest := "\n" + varying.ReplaceAllString(got, "…")
		for line := range strings.Lines(varying.ReplaceAllString(want, "…")) {
			at := strings.Index(rest, "\n"+line)
			if at < 0 {
				s.t.Errorf("$ %s\n%slacks the line\n%s", step.line, got, line)
				break
			}
			rest = rest[at+len(line):]
		}
	}
}

// load has memvault read a sample of settings, of properties or of a whole note.
func (s *sandbox) load(b codeBlock) {
	s.must("rm .memory/*/*.md .memory/*/*/*.md") // whose ids the samples repeat
	file, text, command := ".memory/sample.md", b.text, "memvault check --format github"
	switch {
	case strings.HasPrefix(text, "anchors:"):
		text = "---\n" + text + "---\n"
	case strings.HasPrefix(text, "format:"):
		file, command = ".memory/config.yaml", "memvault config >/dev/null"
	case b.language == "yaml":
		file, command = "../.config/memvault/config.yaml", "memvault config >/dev/null"
		if runtime.GOOS == "darwin" {
			file = "../Library/Application Support/memvault/config.yaml"
		}
	}
	file = filepath.Join(s.dir, "shop", file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		s.t.Fatal(err)
	}
	if out := s.must(command); sampleFault.MatchString(out) {
		s.t.Errorf("%s%s", b.text, out)
	}
}

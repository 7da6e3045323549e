// Command review gives a real history some decisions, and counts the planted
// violations that `memvault review` names and the real commits that it fails.
//
//	go build ./cmd/memvault && go run ./bench/review -memvault ./memvault
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"memvault/bench/internal/history"
	"memvault/bench/internal/must"
	"memvault/internal/review"
)

type dataset struct {
	Module, Base string
	Decisions    []decision
	Violations   []violation
}

type decision struct {
	Key, Title, Body string
	Files, Forbid    []string
}

type violation struct {
	Breaks, Kind, File, Old, New string
}

// A trial is a clone whose main branch has the decisions.
type trial struct {
	program, dir, home string
	keys               map[string]string // by note id
}

func main() {
	program := flag.String("memvault", "memvault", "the binary")
	file := flag.String("data", "bench/review/testdata/gin.yaml", "the decisions and violations")
	source := flag.String("repo", "", "where the module's history is, or is to be kept")
	flag.Parse()
	var data dataset
	must.Do(yaml.Unmarshal(must.Get(os.ReadFile(*file)), &data))
	work := must.Get(os.MkdirTemp("", "review"))
	defer func() { _ = os.RemoveAll(work) }()
	if *source == "" {
		*source = filepath.Join(work, "history")
	}
	history.Rebuild(data.Module, *source)

	t := &trial{program: must.Get(filepath.Abs(must.Get(exec.LookPath(*program)))), dir: filepath.Join(work, "clone"), home: work}
	history.Git(".", "clone", "--quiet", "--config", "user.name=dev", "--config", "user.email=dev@example.com", *source, t.dir)
	base := t.git("log", "--format=%H", "--grep", "^"+data.Base+"$")
	commits := strings.Fields(t.git("rev-list", "--reverse", base+"..HEAD"))
	t.git("reset", "--quiet", "--hard", base)
	t.decide(data.Decisions)
	t.plant(data.Violations)
	t.replay(commits)
}

func (t *trial) git(args ...string) string {
	return strings.TrimSpace(history.Git(t.dir, args...))
}

func (t *trial) memvault(args ...string) []byte {
	cmd := exec.Command(t.program, args...)
	cmd.Dir, cmd.Env = t.dir, []string{"HOME=" + t.home, "PATH=" + os.Getenv("PATH")}
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 3 {
		must.Do(err)
	}
	return bytes.TrimSpace(out)
}

func (t *trial) decide(decisions []decision) {
	t.memvault("init", "--agent", "none")
	t.keys = map[string]string{}
	for _, d := range decisions {
		args := []string{"note", "add", d.Title, "--type", "decision", "--body", d.Body}
		for _, file := range d.Files {
			args = append(args, "--file", file)
		}
		for _, pattern := range d.Forbid {
			args = append(args, "--forbid", pattern)
		}
		t.keys[string(t.memvault(args...))] = d.Key
	}
	t.git("add", ".memory")
	t.git("commit", "--quiet", "--message", "Decide")
	t.git("clean", "--quiet", "--force", "-d")
}

func (t *trial) review(revisions string) (report review.Report) {
	must.Do(json.Unmarshal(t.memvault("review", revisions, "--json"), &report))
	return report
}

func (t *trial) plant(violations []violation) {
	named, failed := 0, 0
	for _, v := range violations {
		file := filepath.Join(t.dir, v.File)
		old, _ := os.ReadFile(file)
		text := string(old) + v.New
		if v.Old != "" {
			if !strings.Contains(string(old), v.Old) {
				panic(v.File + " lacks " + v.Old)
			}
			text = strings.Replace(string(old), v.Old, v.New, 1)
		}
		must.Do(os.MkdirAll(filepath.Dir(file), 0o755))
		must.Do(os.WriteFile(file, []byte(text), 0o644))
		t.git("add", v.File)
		t.git("commit", "--quiet", "--message", "Break")
		findings := t.review("HEAD~1..HEAD").Findings
		t.git("reset", "--quiet", "--hard", "HEAD~1")
		outcome := "missed"
		if at := slices.IndexFunc(findings, func(f review.Finding) bool { return t.keys[f.Note.ID] == v.Breaks }); at >= 0 {
			outcome = findings[at].Kind
			named++
			if findings[at].Problem {
				failed++
			}
		}
		fmt.Printf("%-10s %-28s %-13s of %d\n", v.Breaks, v.Kind, outcome, len(findings))
	}
	fmt.Printf("named %d of %d violations, %d with exit status 3\n\n", named, len(violations), failed)
}

// replay reviews each commit by itself. Nobody confirms a decision in between.
func (t *trial) replay(commits []string) {
	notes, parent := t.git("rev-parse", "HEAD:.memory"), t.git("rev-parse", "HEAD")
	failed, quiet, kinds := 0, 0, map[string]int{}
	for _, commit := range commits {
		t.git("read-tree", commit)
		t.git("read-tree", "--prefix=.memory/", notes)
		next := t.git("commit-tree", t.git("write-tree"), "-p", parent, "-m", "Replay")
		report := t.review(parent + ".." + next)
		parent = next
		for _, f := range report.Findings {
			kinds[f.Kind]++
			if f.Problem {
				fmt.Printf("%-45s %-10s %s\n", t.git("log", "-1", "--format=%s", commit), t.keys[f.Note.ID], f.Kind)
			}
		}
		if report.Problems() > 0 {
			failed++
		}
		if len(report.Findings) == 0 {
			quiet++
		}
	}
	fmt.Printf("failed %d of %d real commits, and said nothing of %d; findings: %v\n", failed, len(commits), quiet, kinds)
}

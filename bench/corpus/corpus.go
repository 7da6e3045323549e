// Package corpus makes large vaults of real prose for benchmarks.
package corpus

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/internal/anchor"
	"memvault/templates"
	"memvault/vault"
)

const (
	notesPerSession = 20
	linesPerFile    = 200
	// span is the same as in claude-mem's benchmark.
	span = 60 * 24 * time.Hour
)

var (
	types = []string{vault.Discovery, vault.Discovery, vault.Change, vault.Feature, vault.Bugfix, vault.Refactor, vault.Decision}
	tags  = []string{"how-it-works", "why-it-exists", "what-changed", "problem-solution", "gotcha", "pattern", "trade-off"}
)

// A Corpus is a git repository with source files and a vault, all committed.
type Corpus struct {
	Dir string
	// Files are the source files, which the notes are anchored in.
	Files []string
	// Notes are oldest first.
	Notes []*vault.Note
}

// Write makes a repository in dir with count notes of about 150 words. The
// same seed gives the same text.
func Write(dir string, prose Prose, count int, seed uint64) (*Corpus, error) {
	c := &Corpus{Dir: dir}
	random := rand.New(rand.NewPCG(seed, 0))
	files := map[string][]byte{".memory/config.yaml": []byte("format: 1\nproject: " + filepath.Base(dir) + "\n")}
	files[".memory/.gitignore"], _ = templates.Vault.ReadFile("vault/.gitignore")
	for i := range max(count/20, 10) {
		path := fmt.Sprintf("internal/area%d/file%d.go", i%40, i)
		c.Files = append(c.Files, path)
		files[path] = []byte("// " + strings.Join(prose.Passage(random, linesPerFile), "\n// ") + "\npackage area\n\nfunc total() int { return 0 }\n")
	}
	start := time.Now().UTC().Add(-span)
	var decisions []string
	for i := range count {
		n := c.note(i, prose.Passage(random, 11), random, seed)
		n.Created = start.Add(span / time.Duration(count) * time.Duration(i)).Truncate(time.Second)
		first := 1 + random.IntN(linesPerFile-10)
		if lines, err := anchor.New(n.Files[0], files[n.Files[0]], first, first+7); err == nil && n.Type != vault.Summary {
			n.Anchors = []string{lines.String()}
		}
		if n.Type == vault.Decision {
			if len(decisions) > 0 && random.IntN(10) == 0 {
				n.Supersedes = []string{decisions[random.IntN(len(decisions))]}
			}
			decisions = append(decisions, n.ID)
		}
		n.Name = vault.FileName(n, false)
		c.Notes, files[".memory/"+n.Name] = append(c.Notes, n), n.Render()
	}
	return c, c.commit(files)
}

func (c *Corpus) note(i int, sentences []string, random *rand.Rand, seed uint64) *vault.Note {
	idOf := func(i int) string { return vault.DeriveID(fmt.Sprint(seed, " ", i)) }
	last := i - i%notesPerSession + notesPerSession - 1
	n := &vault.Note{
		ID: idOf(i), Type: types[random.IntN(len(types))], Title: Phrase(sentences[0], 9), Description: sentences[1],
		Tags: []string{tags[random.IntN(len(tags))]}, Session: idOf(last), Author: "dev", Source: "claude/rules", Branch: "main",
		Files: slices.Compact([]string{c.Files[random.IntN(len(c.Files))], c.Files[random.IntN(len(c.Files))]}),
		Body:  strings.Join(sentences[2:7], " ") + "\n\n" + strings.Join(sentences[7:], " "),
	}
	if i == last {
		n.Type = vault.Summary
		n.Body = vault.SummaryBody(vault.Progress{
			Request: sentences[2], Investigated: strings.Join(sentences[3:5], " "), Learned: strings.Join(sentences[5:8], " "),
			Completed: strings.Join(sentences[8:10], " "), NextSteps: sentences[10],
		}, templates.For("en"))
	}
	return n
}

func (c *Corpus) commit(files map[string][]byte) error {
	for path, data := range files {
		file := filepath.Join(c.Dir, path)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, data, 0o644); err != nil {
			return err
		}
	}
	return runGit(c.Dir, nil,
		"init -q -b main", "config user.name dev", "config user.email dev@example.com", "config gc.auto 0",
		"add -A", "commit -q -m Start", "repack -adq --window=0") // packed, as a clone is
}

// runGit runs commands in dir, and gives fast-import the stream.
func runGit(dir string, stream io.Reader, commands ...string) error {
	for _, command := range commands {
		git := exec.Command("git", strings.Fields(command)...)
		git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if git.Args[1] == "fast-import" {
			git.Stdin = stream
		}
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", command, err, output)
		}
	}
	return nil
}

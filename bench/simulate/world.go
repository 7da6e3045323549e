//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"memvault/internal/extract/writertest"
)

// A world is one repository, its home folder, and what has been promised there.
type world struct {
	program, base string
	seed          uint64
	wantKills     int64
	model         *writertest.Model

	kills, fullDisks, damaged, checkouts atomic.Int64
	// staging keeps `git add` apart from the distillers, as nothing can stop git
	// from staging a note in the instant in which it is being amended.
	staging sync.RWMutex

	mu sync.Mutex
	// A marker is a word that only one turn, note or edit has. Those promised
	// must end up in the vault once, and those attempted at most once.
	promised, attempted []string
	errs                []error
}

func (w *world) repo(names ...string) string {
	return filepath.Join(w.base, "shop", filepath.Join(names...))
}

func (w *world) simulate() error {
	w.model = writertest.Start(writertest.Literal)
	defer w.model.Close()
	w.write("README", "shop\n")
	w.git("init", "--quiet", "--initial-branch=main")
	w.must(w.program, "init", "--agent", "none")
	w.commit()
	w.git("branch", "other")

	var actors sync.WaitGroup
	steps := []func(*actor){(*actor).editByHand, (*actor).editCaptured, (*actor).checkOut, (*actor).damage}
	for range 8 {
		steps = append(steps, (*actor).session)
	}
	for i, step := range steps {
		a := &actor{world: w, Rand: rand.New(rand.NewPCG(w.seed, uint64(i)))}
		actors.Go(func() {
			for w.kills.Load() < w.wantKills && w.err() == nil {
				step(a)
			}
		})
	}
	actors.Wait()
	if w.err() == nil {
		w.verify()
	}
	return w.err()
}

func (w *world) fail(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.errs = append(w.errs, err)
}

func (w *world) err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.errs...)
}

func (w *world) record(marker string, acknowledged bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if acknowledged {
		w.promised = append(w.promised, marker)
	} else {
		w.attempted = append(w.attempted, marker)
	}
}

func (w *world) write(name, text string) {
	w.fail(errors.Join(os.MkdirAll(filepath.Dir(w.repo(name)), 0o755), os.WriteFile(w.repo(name), []byte(text), 0o644)))
}

// command runs in the repository with a home of its own. The agents start the
// distiller themselves, so that it can be killed by its id.
func (w *world) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = w.repo()
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.base, "MEMVAULT_NO_BACKGROUND=1", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}
	for name, value := range w.model.Env() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// must runs a command that no fault disturbs, and returns its output.
func (w *world) must(name string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := w.command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.fail(fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr))
	}
	return out
}

func (w *world) git(args ...string) { w.must("git", args...) }

func (w *world) commit() {
	w.staging.Lock()
	defer w.staging.Unlock()
	w.git("add", ".memory")
	w.git("commit", "--quiet", "--allow-empty", "--message", "Remember")
}

// An actor is an agent, the editor, git or the vandal.
type actor struct {
	*world
	*rand.Rand
}

// try runs memvault, now and then killed or unable to grow a file past a limit,
// as on a full disk. It reports whether memvault was left alone and succeeded.
func (a *actor) try(input string, lifetime time.Duration, args ...string) bool {
	cmd := a.command(a.program, args...)
	fault, delay := a.IntN(100), time.Duration(a.Int64N(int64(lifetime)))
	full, kill := fault < 4, fault >= 4 && fault < 20
	if full {
		cmd = a.command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d; exec "$0" "$@"`, a.IntN(6)), a.program}, args...)...)
		a.fullDisks.Add(1)
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), io.Discard, &stderr
	if err := cmd.Start(); err != nil {
		a.fail(err)
		return false
	}
	if kill {
		defer time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }).Stop()
	}
	switch err := cmd.Wait(); {
	case kill && !cmd.ProcessState.Exited():
		a.kills.Add(1)
		return false
	case err != nil && (!full || args[0] == "hook"):
		a.fail(fmt.Errorf("%.200s: %w\n%s", cmd, err, &stderr))
	}
	// A hook exits 0 whatever happens, so only a command can vouch for itself.
	return cmd.ProcessState.Success() && (!full || args[0] != "hook")
}

// word makes one up that no other text has.
func (a *actor) word() string {
	var word []byte
	for range 6 {
		word = append(word, "bdfgklmnprtvz"[a.IntN(13)], "aiou"[a.IntN(4)])
	}
	return string(word)
}

func (a *actor) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = a.word()
	}
	return strings.Join(words, " ")
}

func (a *actor) pause() { time.Sleep(time.Duration(100+a.IntN(400)) * time.Millisecond) }

//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"memvault/bench/corpus"
	"memvault/vault"
)

// A bench times steps on one vault. Every answer is checked, because a hook
// that fails exits 0 and looks fast.
type bench struct {
	options
	*corpus.Corpus
	*result
	prose  corpus.Prose
	random *rand.Rand
	work   string
	env    []string
	// err is the first failure, after which steps do nothing.
	err error
}

// A sample is one run of a step, or the median of several.
type sample struct {
	wall, cpu time.Duration
	// floor is the time of an empty Go program, started in the same way just before.
	floor   time.Duration
	peakMiB float64
	// output is what one run printed.
	output string
}

// A result is the figures for one size of vault.
type result struct {
	size    int
	steps   []string
	samples map[string]sample
	// heldMiB is what the MCP server has resident after its searches.
	heldMiB float64
}

func newBench(work string, prose corpus.Prose, size int, o options) (*bench, error) {
	c, err := corpus.Write(filepath.Join(work, "shop"+strconv.Itoa(size)), prose, size, o.seed)
	if err != nil {
		return nil, err
	}
	home := filepath.Join(work, "home"+strconv.Itoa(size))
	b := &bench{
		options: o, Corpus: c, result: &result{size: size, samples: map[string]sample{}},
		prose: prose, random: rand.New(rand.NewPCG(o.seed, 1)), work: work,
		env: []string{"HOME=" + home, "PATH=" + filepath.Join(work, "bin")},
	}
	// Detached children become ours, to be waited for and charged.
	return b, errors.Join(os.Mkdir(home, 0o700), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
}

// measure records the median of several runs of a step, after one to warm up.
func (b *bench) measure(name string, runs int, step func(i int) sample) {
	var samples []sample
	for i := 0; i <= runs && b.err == nil; i++ {
		if s := step(i); i > 0 {
			samples = append(samples, s)
		}
		b.reap()
	}
	if b.err != nil && len(samples) < runs {
		return
	}
	b.record(name, samples...)
}

func (b *bench) record(name string, samples ...sample) {
	if len(samples) == 0 {
		return
	}
	var walls, cpus, floors []time.Duration
	var all sample
	for _, s := range samples {
		walls, cpus, floors = append(walls, s.wall), append(cpus, s.cpu), append(floors, s.floor)
		all.peakMiB = max(all.peakMiB, s.peakMiB)
	}
	all.wall, all.cpu, all.floor = median(walls), median(cpus), median(floors)
	b.steps = append(b.steps, name)
	b.samples[name] = all
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func (b *bench) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(b.work, "bin", args[0]), args[1:]...)
	cmd.Dir, cmd.Env = b.Dir, b.env
	return cmd
}

// exec runs a program to its end, and checks that its output holds want.
func (b *bench) exec(input []byte, want string, args ...string) sample {
	if b.err != nil {
		return sample{}
	}
	var stdout, stderr bytes.Buffer
	cmd := b.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if err != nil || !strings.Contains(stdout.String(), want) {
		b.fail(errors.Join(err, fmt.Errorf("%q: wanted %q, got\n%.500s%.500s", args, want, &stdout, &stderr)))
		return sample{}
	}
	return sample{wall: wall, cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), output: stdout.String()}
}

func (b *bench) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// reap waits for every detached child, and returns what they used.
func (b *bench) reap() sample {
	var total sample
	start := time.Now()
	for {
		var usage unix.Rusage
		if _, err := unix.Wait4(-1, nil, 0, &usage); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			total.wall = time.Since(start)
			return total
		}
		total.cpu += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		total.peakMiB = max(total.peakMiB, float64(usage.Maxrss)/1024)
	}
}

// memoryOf returns the most that a running process has had resident, and what
// it has now, in MiB.
func memoryOf(pid int) (peak, held float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	field := func(name string) (kib float64) {
		_, after, _ := strings.Cut(string(status), name)
		_, _ = fmt.Sscan(after, &kib)
		return kib
	}
	return field("VmHWM:") / 1024, field("VmRSS:") / 1024
}

// anyNote returns a note at random.
func (b *bench) anyNote() *vault.Note {
	return b.Notes[b.random.IntN(len(b.Notes))]
}

// anyQuery returns words that some note has.
func (b *bench) anyQuery() string {
	return corpus.Phrase(b.anyNote().Description, 6)
}

package repo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrNoGit says that the git program could not be found.
var ErrNoGit = errors.New("git is not installed, or not on PATH")

// A GitError is a run of git that failed.
type GitError struct {
	Command  string // such as "log"
	ExitCode int
	Stderr   string
}

func (e *GitError) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.Command, e.ExitCode)
	}
	return "git " + e.Command + ": " + strings.TrimPrefix(e.Stderr, "fatal: ")
}

// A call is one run of git. Paths are kept apart from the other arguments, so
// that none is ever taken as an option or a pattern.
type call struct {
	args  []string
	paths []string
	stdin io.Reader
	// stdout takes the output as it comes; run then returns none.
	stdout io.Writer
	// env is added last, so it overrides the defaults.
	env []string
	// online lets a partial clone fetch the objects that it lacks.
	online bool
}

// git runs git at the top of the work tree and returns its output.
func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, call{args: args})
}

func (r *Repo) run(ctx context.Context, c call) (string, error) {
	var stdout, stderr strings.Builder
	cmd := r.command(ctx, c)
	cmd.Stderr = &stderr
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	err := cmd.Run()
	return stdout.String(), c.failure(ctx, err, stderr.String())
}

// failure explains the error that running git ended with, if there is one.
func (c call) failure(ctx context.Context, err error, stderr string) error {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return ErrNoGit
	case errors.As(err, &exit):
		return &GitError{Command: c.args[0], ExitCode: exit.ExitCode(), Stderr: strings.TrimSpace(stderr)}
	}
	return fmt.Errorf("git %s: %w", c.args[0], err)
}

// A stream is the output of a git that is still running. Either wait reads it
// to its end, or stop ends git early.
type stream struct {
	*bufio.Reader
	wait func() error
	stop func()
}

func (r *Repo) start(ctx context.Context, c call) (*stream, error) {
	var stderr strings.Builder
	cmd := r.command(ctx, c)
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, c.failure(ctx, err, "")
	}
	return &stream{
		Reader: bufio.NewReaderSize(out, 64<<10),
		wait: func() error {
			_, _ = io.Copy(io.Discard, out)
			err := cmd.Wait()
			return c.failure(ctx, err, stderr.String())
		},
		stop: func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		},
	}, nil
}

func (r *Repo) command(ctx context.Context, c call) *exec.Cmd {
	// These settings of the user's would change the output that we parse, or
	// mislabel the messages that we write.
	var args []string
	for _, setting := range [...]string{
		"core.quotePath=false", "log.showSignature=false", "log.follow=false", "log.showRoot=true",
		"log.diffMerges=separate", "i18n.logOutputEncoding=UTF-8", "i18n.commitEncoding=UTF-8",
	} {
		args = append(args, "-c", setting)
	}
	args = append(args, c.args...)
	if len(c.paths) > 0 {
		args = append(args, "--")
		for _, path := range c.paths {
			args = append(args, literal(path))
		}
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout = r.Root, c.stdin, c.stdout
	cmd.WaitDelay = time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), redirectsGit)
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
	if !c.online {
		cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1")
	}
	cmd.Env = append(cmd.Env, c.env...)
	return cmd
}

// literal returns the pathspec that matches path, what is below it, and no
// more. GIT_LITERAL_PATHSPECS would do the same, but the user's hooks would
// inherit it.
func literal(path string) string {
	return ":(literal)" + path
}

// redirectsGit reports whether an environment entry would send git to another
// repository or index, as those that git gives its own hooks do, or would
// change how it reads paths.
func redirectsGit(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_DIFF_OPTS":
		return true
	}
	return strings.HasPrefix(name, "GIT_") && strings.HasSuffix(name, "_PATHSPECS")
}

// line runs git for a one-line answer, and returns "" if git has none.
func (r *Repo) line(ctx context.Context, args ...string) string {
	out, err := r.git(ctx, args...)
	if err != nil {
		return ""
	}
	return strings.TrimRight(out, "\r\n")
}

// fields splits the output that git writes under -z.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

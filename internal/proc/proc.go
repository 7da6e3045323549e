// Package proc starts processes that outlive memvault, runs others so that
// nothing of them outlives it, and tells whether an agent is still running.
package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// waitDelay is how long the output of a process that has ended may stay open.
const waitDelay = 200 * time.Millisecond

// Detach starts a program in a session of its own, with no streams, and does
// not wait for it.
func Detach(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	// Its working folder would keep Windows from removing a worktree.
	cmd.Dir = filepath.Dir(program)
	if err := startDetached(cmd); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only so that a long-lived parent leaves no zombie
	return nil
}

// An ID names a process. The zero ID is that of an unknown one.
type ID struct {
	PID int `json:"pid"`
	// Space is where PID has its meaning: a container has numbers of its own.
	Space string `json:"space"`
}

// Caller returns the program that started this one, looking through shells.
func Caller() ID {
	shells := []string{"sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "pwsh", "powershell", "cmd", "env", "timeout", "nice"}
	// Windows keeps a dead parent's number, and reuses it, so parents can form a ring.
	const maxShells = 16
	for pid, depth := parentPID(), 0; pid > 1 && depth < maxShells; depth++ {
		name, parent, ok := describe(pid)
		if !ok {
			break
		}
		if !slices.Contains(shells, strings.TrimPrefix(name, "-")) {
			return ID{PID: pid, Space: space()}
		}
		pid = parent
	}
	return ID{}
}

// Args returns the process's command line, or nil if that cannot be read.
func (id ID) Args() []string {
	if id.PID == 0 {
		return nil
	}
	return commandLine(id.PID)
}

// Gone reports whether the process is known to have ended.
func (id ID) Gone() bool {
	if id.PID == 0 || id.Space != space() {
		return false
	}
	_, _, running := describe(id.PID)
	return !running
}

func space() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return host + namespace
}

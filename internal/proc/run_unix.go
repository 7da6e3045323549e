//go:build unix

package proc

import (
	"errors"
	"os/exec"
	"syscall"
)

// DefaultEditor is the editor that the system comes with.
const DefaultEditor = "vi"

func parentPID() int { return syscall.Getppid() }

// Command returns the call of a command that a user has set, such as their
// editor, on a file. The command may have arguments of its own.
func Command(line, file string) *exec.Cmd {
	return exec.Command("sh", "-c", line+` "$1"`, "sh", file)
}

func startDetached(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// RunContained runs cmd, and then ends every process that it started. They are
// ended too if this process is killed. Only one may run at a time.
func RunContained(cmd *exec.Cmd) error {
	defer adoptOrphans()()

	// The guard leads a new process group and kills it when its input closes,
	// which the system sees to however this process ends.
	guard := exec.Command("/bin/sh", "-c", "read line; kill -9 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return err
	}
	if err := guard.Start(); err != nil {
		return err
	}
	defer func() {
		_ = lifeline.Close()
		_ = guard.Wait()
	}()

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	cmd.WaitDelay = waitDelay
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

package proc

import (
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// DefaultEditor is the editor that the system comes with.
const DefaultEditor = "notepad"

// Command returns the call of a command that a user has set, such as their
// editor, on a file. The command may have arguments of its own.
func Command(line, file string) *exec.Cmd {
	words, _ := windows.DecomposeCommandLine(line)
	// A program's path may have spaces and no quotes.
	if _, err := exec.LookPath(line); err == nil || len(words) == 0 {
		words = []string{line}
	}
	return exec.Command(words[0], append(words[1:], file)...)
}

func startDetached(cmd *exec.Cmd) error {
	// With no console at all, each git that it starts would open a window.
	const flags = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	// An agent may keep its children in a job that ends with it, and may or may
	// not let them leave. A Cmd can be started only once, so try on another.
	free := exec.Command(cmd.Path, cmd.Args[1:]...)
	free.Dir = cmd.Dir
	free.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags | windows.CREATE_BREAKAWAY_FROM_JOB}
	if free.Start() == nil {
		return free.Process.Release()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
	return cmd.Start()
}

// RunContained runs cmd, and then ends every process that it started. They are
// ended too if this process is killed. Only one may run at a time.
func RunContained(cmd *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job) //nolint:errcheck // the handle is valid
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}

	cmd.WaitDelay = waitDelay
	if err := cmd.Start(); err != nil {
		return err
	}
	var assigned error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assigned = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err := errors.Join(err, assigned); err != nil {
		return errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

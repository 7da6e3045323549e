package proc

import (
	"errors"

	"golang.org/x/sys/unix"
)

// describe returns the name and the parent of a running process.
func describe(pid int) (name string, parent int, running bool) {
	const zombie = 5 // SZOMB
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		// A sandbox may hide a process that is still running.
		return "", 0, !errors.Is(unix.Kill(pid, 0), unix.ESRCH)
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:]), int(info.Eproc.Ppid), info.Proc.P_stat != zombie
}

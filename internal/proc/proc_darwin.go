package proc

import (
	"encoding/binary"
	"errors"
	"strings"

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

// commandLine reads a count, the program's path, padding, and then the arguments.
func commandLine(pid int) []string {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	args := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return args[:min(len(args), int(binary.NativeEndian.Uint32(data)))]
}

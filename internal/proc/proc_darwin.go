package proc

import "golang.org/x/sys/unix"

// describe returns the name and the parent of a running process.
func describe(pid int) (name string, parent int, running bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", 0, false
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:]), int(info.Eproc.Ppid), true
}

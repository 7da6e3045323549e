package proc

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// describe returns the name and the parent of a running process.
func describe(pid int) (name string, parent int, running bool) {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(data)
	start := strings.IndexByte(stat, '(')
	end := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[end+1:])
	hasName := start >= 0 && end >= start
	if !hasName || len(fields) < 2 || fields[0] == "Z" {
		return "", 0, false
	}
	parent, _ = strconv.Atoi(fields[1])
	return stat[start+1 : end], parent, true
}

// adoptOrphans makes this process the parent of each descendant that loses its
// own, as one does that leaves its group to become a daemon. The function it
// returns ends those, and no child that this process started itself.
func adoptOrphans() (end func()) {
	before := children()
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return func() {
		defer unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) //nolint:errcheck // it was allowed a moment ago
		for ended := true; ended; {
			ended = false
			for _, pid := range children() {
				if group, err := unix.Getpgid(pid); err != nil || group == unix.Getpgrp() || slices.Contains(before, pid) {
					continue
				}
				if unix.Kill(pid, unix.SIGKILL) == nil {
					_, _ = unix.Wait4(pid, nil, 0, nil)
					ended = true
				}
			}
		}
	}
}

func children() []int {
	var pids []int
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		data, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(data)) {
			if pid, err := strconv.Atoi(field); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

func commandLine(pid int) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return strings.Split(string(data), "\x00")
}

package proc

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestRunContainedLeavesNoProcess(t *testing.T) {
	const forks = `sleep 60 & echo $!; setsid sleep 60 & echo $!; `
	for name, script := range map[string]string{"ends": forks + "sleep 0.1", "hangs": forks + "wait"} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		var out strings.Builder
		cmd := exec.CommandContext(ctx, "sh", "-c", script)
		cmd.Stdout = &out
		err := RunContained(cmd)
		cancel()
		pids := strings.Fields(out.String())
		if len(pids) != 2 || name == "hangs" && err == nil {
			t.Errorf("%s: got %v and the children %q", name, err, pids)
		}
		for _, pid := range pids {
			if _, err := os.Stat("/proc/" + pid); err == nil {
				t.Errorf("%s: process %s is left", name, pid)
			}
		}
	}
}

func TestGone(t *testing.T) {
	out, err := exec.Command("sh", "-c", "echo $$").Output()
	if err != nil {
		t.Fatal(err)
	}
	ended, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	for id, want := range map[ID]bool{
		{ended, space()}:       true,
		{os.Getpid(), space()}: false,
		{ended, "a container"}: false,
		{}:                     false,
	} {
		if id.Gone() != want {
			t.Errorf("%v: Gone is not %v", id, want)
		}
	}
}

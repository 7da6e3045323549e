package proc

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestRunContainedLeavesNoDaemon(t *testing.T) {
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

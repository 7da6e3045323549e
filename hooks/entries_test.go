package hooks

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestMain plays a memvault that crashes, when a hook's command starts it.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "hook" {
		fmt.Print(os.Args[1:])
		_, _ = io.Copy(os.Stdout, os.Stdin)
		fmt.Fprintln(os.Stderr, "crash")
		os.Exit(2)
	}
	m.Run()
}

func TestHookCommandInEachShell(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	program, err := os.ReadFile(self)
	must(t, err)
	dir := filepath.Join(t.TempDir(), "Zoë's ’new’ $files (x86) & more")
	must(t, os.Mkdir(dir, 0o700))
	present := filepath.Join(dir, "memvault"+filepath.Ext(strings.TrimSuffix(self, ".test")))
	must(t, os.WriteFile(present, program, 0o700))

	for shell, flags := range map[string]string{
		"sh": "-c", "bash": "-c", "zsh": "-c",
		"pwsh": "-NoProfile -NonInteractive -Command", "powershell": "-NoProfile -NonInteractive -Command",
	} {
		t.Run(shell, func(t *testing.T) {
			// On Windows, bash may be that of another system, in WSL.
			if _, err := exec.LookPath(shell); err != nil || runtime.GOOS == "windows" && shell == "bash" {
				t.Skip("not installed")
			}
			for binary, want := range map[string]string{present: `[hook claude]{"prompt": "修复"}`, filepath.Join(dir, "gone"): ""} {
				var stderr strings.Builder
				cmd := exec.Command(shell, append(strings.Fields(flags), Site{Scope: User, Binary: binary}.command("claude"))...)
				cmd.Stdin, cmd.Stderr = strings.NewReader(`{"prompt": "修复"}`), &stderr
				out, err := cmd.Output()
				// Nothing keeps PowerShell from naming a missing program.
				noisy := stderr.Len() > 0 && (binary == present || flags == "-c")
				if err != nil || strings.TrimSpace(string(out)) != want || noisy {
					t.Errorf("%s: got %q, %q, %v", cmd, out, &stderr, err)
				}
			}
		})
	}
}

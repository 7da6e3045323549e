package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary play the programs that the tests start.
func TestMain(m *testing.M) {
	self, _ := os.Executable()
	switch role, file := os.Args[min(1, len(os.Args)-1)], os.Args[len(os.Args)-1]; role {
	case "caller":
		fmt.Print(Caller().PID)
	case "echo":
		fmt.Print(file)
	case "sleep": // until its file is removed
		err := os.WriteFile(file, []byte(strconv.Itoa(os.Getpid())+"\n"), 0o600)
		for ; !os.IsNotExist(err); _, err = os.Stat(file) {
			time.Sleep(10 * time.Millisecond)
		}
	case "detach":
		_ = Detach(self, "sleep", file)
	case "fork":
		_ = exec.Command(self, "sleep", file).Start()
		sleeper(file)
	default:
		os.Exit(m.Run())
	}
}

func player(t *testing.T) string {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return self
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// sleeper waits for a process that was told to sleep on file.
func sleeper(file string) ID {
	id := ID{Space: space()}
	eventually(func() bool {
		data, _ := os.ReadFile(file)
		_, err := fmt.Sscanf(string(data), "%d\n", &id.PID)
		return err == nil
	})
	return id
}

func TestDetachedChildOutlivesItsParentAndHoldsNoPipe(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a pid")
	if out, err := exec.Command(player(t), "detach", file).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	child := sleeper(file)
	if child.PID == 0 || child.Gone() {
		t.Fatalf("the child %v is not running", child)
	}
	if !eventually(func() bool { return os.Remove(file) == nil }) || !eventually(child.Gone) {
		t.Error("the child's end is not seen")
	}
	if (ID{child.PID, "a container"}).Gone() || (ID{}).Gone() {
		t.Error("an unknown process is said to be gone")
	}
}

func TestRunContainedLeavesNoProcess(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pid")
	if err := RunContained(exec.Command(player(t), "fork", file)); err != nil {
		t.Fatal(err)
	}
	if child := sleeper(file); !eventually(child.Gone) {
		t.Errorf("the child %v is left", child)
	}
}

func TestCallerLooksThroughAShell(t *testing.T) {
	cmd := exec.Command("sh", "-c", `"$0" caller; exit`, player(t))
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/c", player(t), "caller")
	}
	if out, err := cmd.Output(); string(out) != strconv.Itoa(os.Getpid()) {
		t.Errorf("got %s and %v, want %d", out, err, os.Getpid())
	}
}

func TestCommandTakesArgumentsAndKeepsTheFileWhole(t *testing.T) {
	const file = `it's "a" $note & more.md`
	if out, err := Command(`"`+player(t)+`" echo`, file).Output(); strings.TrimSpace(string(out)) != file {
		t.Errorf("got %s and %v", out, err)
	}
}

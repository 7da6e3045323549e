package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"memvault": main})
}

// TestScripts runs each file in testdata as a terminal session, with a home
// folder of its own. $EXAMPLE is the example vault.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t))
}

func scriptParams(t *testing.T) testscript.Params {
	example, err := filepath.Abs("../../.memory-example")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			setHome(env.Setenv, home)
			for name, value := range map[string]string{
				// With slashes, a path can stand in JSON, a URL or a pattern.
				"WORK": filepath.ToSlash(env.WorkDir), "EXAMPLE": example,
				"GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": filepath.Dir(env.WorkDir),
			} {
				env.Setenv(name, value)
			}
			if err := os.Mkdir(home, 0o700); err != nil {
				return err
			}
			gitconfig := "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o600)
		},
		Condition: func(name string) (bool, error) {
			if name == "cgo" {
				return hasCgo(), nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"capture":   captureCommand,
			"exits":     exitsCommand,
			"home":      func(ts *testscript.TestScript, _ bool, args []string) { setHome(ts.Setenv, args[0]) },
			"links":     linksCommand,
			"mockapi":   mockAPICommand,
			"tinymodel": tinyModelCommand,
			"writer":    writerCommand,
			"write":     writeCommand,
		},
	}
}

func hasCgo() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"})
}

// setHome makes dir the user's home on any system, as `home DIR` does.
func setHome(setenv func(name, value string), dir string) {
	dir = filepath.ToSlash(dir)
	for name, value := range map[string]string{"HOME": dir, "USERPROFILE": dir, "AppData": dir + "/.config", "LocalAppData": dir + "/.cache"} {
		setenv(name, value)
	}
}

// captureCommand is `capture NAME [KEY]`. It puts the last output in a
// variable, or that key of the JSON object, or of the first in an array.
func captureCommand(ts *testscript.TestScript, _ bool, args []string) {
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) == 2 {
		var object map[string]any
		ts.Check(json.NewDecoder(strings.NewReader(strings.TrimPrefix(value, "["))).Decode(&object))
		value = fmt.Sprint(object[args[1]])
	}
	ts.Setenv(args[0], value)
}

// exitsCommand is `exits STATUS PROGRAM ARG...`.
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if want := "exit status " + args[0]; got != want {
		ts.Fatalf("got %s, want %s", got, want)
	}
}

// writeCommand is `write FILE TEXT [TIMES]`, with Go's escapes in TEXT. It
// writes in place, as some editors do.
func writeCommand(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	if len(args) == 3 {
		times, err := strconv.Atoi(args[2])
		ts.Check(err)
		text = strings.Repeat(text, times)
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}

//go:build tools

// Package packaging tests the install script and the GitHub action against
// releases on a loopback server. packaging/check tries a real release.
package packaging

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	source, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(t.TempDir(), "memvault")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "../cmd/memvault")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"release": release, "action": action, "unfold": unfold},
		Setup: func(env *testscript.Env) error {
			server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "releases"))))
			env.Defer(server.Close)
			env.Vars = append(env.Vars,
				"SOURCE="+source, "BINARY="+binary, "PLATFORM="+runtime.GOOS+"_"+runtime.GOARCH,
				"HOME="+filepath.Join(env.WorkDir, "home"), "MEMVAULT_RELEASES="+server.URL, "MEMVAULT_NO_BACKGROUND=1",
				"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com",
				"GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com",
			)
			return os.Mkdir(filepath.Join(env.WorkDir, "home"), 0o755)
		},
	})
}

// release VERSION PROGRAM serves a program as a release, laid out as on GitHub,
// and makes it the latest.
func release(ts *testscript.TestScript, _ bool, args []string) {
	name := "memvault_" + args[0] + "_" + ts.Getenv("PLATFORM")
	stage := filepath.Join(ts.Getenv("TMPDIR"), name)
	ts.Check(os.Mkdir(stage, 0o755))
	ts.Check(os.WriteFile(filepath.Join(stage, "memvault"), []byte(ts.ReadFile(args[1])), 0o755))
	ts.Check(ts.Exec("tar", "-czf", stage+".tar.gz", "-C", filepath.Dir(stage), name))
	archive := []byte(ts.ReadFile(stage + ".tar.gz"))
	checksums := fmt.Appendf(nil, "%x  %s.tar.gz\n", sha256.Sum256(archive), name)
	for _, folder := range []string{"download/v" + args[0], "latest/download"} {
		dir := filepath.Join(ts.Getenv("WORK"), "releases", folder)
		ts.Check(os.MkdirAll(dir, 0o755))
		ts.Check(os.WriteFile(filepath.Join(dir, name+".tar.gz"), archive, 0o644))
		ts.Check(os.WriteFile(filepath.Join(dir, "checksums.txt"), checksums, 0o644))
	}
}

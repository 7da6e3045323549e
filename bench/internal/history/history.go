// Package history makes git histories of real code for benchmarks.
package history

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"memvault/bench/internal/must"
)

// Rebuild makes a history in dir from the releases of a Go module. Each release
// gives one commit for every file it edits, then one for those it adds,
// deletes or renames. A history that is already there is kept.
func Rebuild(module, dir string) {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		return
	}
	Git(".", "init", "--quiet", "--initial-branch=main", dir)
	Git(dir, "config", "user.name", "dev")
	Git(dir, "config", "user.email", "dev@example.com")
	for _, version := range strings.Fields(string(must.Get(goTool("list", "-m", "-versions", module))))[1:] {
		var release struct{ Dir string }
		if out, err := goTool("mod", "download", "-json", module+"@"+version); err != nil || json.Unmarshal(out, &release) != nil {
			log.Printf("skipping %s, which cannot be downloaded", version)
			continue
		}
		inRelease := func(args ...string) string {
			return Git(dir, append([]string{"--work-tree", release.Dir}, args...)...)
		}
		// Every release's files have the same times, so git must read them all.
		if inRelease("ls-files") != "" {
			inRelease("read-tree", "--empty")
			inRelease("read-tree", "HEAD")
		}
		for path := range strings.SplitSeq(inRelease("diff", "-z", "--name-only", "--diff-filter=M", "--", "*.go"), "\x00") {
			if path != "" {
				inRelease("add", "--force", "--", path)
				inRelease("commit", "--quiet", "--allow-empty", "--message", version+": "+path)
			}
		}
		inRelease("add", "--all", "--force")
		inRelease("commit", "--quiet", "--allow-empty", "--message", version)
	}
	Git(dir, "reset", "--quiet", "--hard")
}

// goTool runs go outside any module, so that no go.mod is changed.
func goTool(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = os.TempDir()
	return cmd.Output()
}

// Git runs git in dir, and returns its output.
func Git(dir string, args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	return string(must.Get(cmd.Output()))
}

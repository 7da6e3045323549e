//go:build browser

package viewer

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestBrowser runs browser/viewer.test.js against the real binary. It needs
// `npm ci` in browser/, and chromium on PATH or in CHROMIUM. With SCREENSHOTS
// set to a folder, it saves a picture of each page there.
func TestBrowser(t *testing.T) {
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(t.TempDir(), "memvault")
	if output, err := exec.Command("go", "build", "-o", binary, "memvault/cmd/memvault").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	s := newShop(t)
	node := exec.Command("node", "--test", "--test-reporter=spec", "browser/viewer.test.js")
	node.Env = append(os.Environ(), "CHROMIUM="+chromium, "MEMVAULT_BINARY="+binary, "SHOP="+s.Dir)
	output, err := node.CombinedOutput()
	if t.Logf("\n%s", output); err != nil {
		t.Error(err)
	}
}

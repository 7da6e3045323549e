//go:build browser

package viewer

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestBrowser runs the tests in browser/ against the real binary: all in Chromium,
// and a few in Firefox. It needs `npm ci` there, and the browsers on PATH or in
// CHROMIUM and FIREFOX. With SCREENSHOTS set to a folder, it saves a picture of
// each page there, and with ONLY set to a pattern, it runs the tests that match.
func TestBrowser(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "memvault")
	if output, err := exec.Command("go", "build", "-o", binary, "memvault/cmd/memvault").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, browser := range []struct{ variable, program, tests string }{
		{"CHROMIUM", "chromium", "."},
		{"FIREFOX", "firefox-esr", "Firefox too"},
	} {
		t.Run(browser.program, func(t *testing.T) {
			program, err := exec.LookPath(cmp.Or(os.Getenv(browser.variable), browser.program))
			if err != nil {
				t.Fatal(err)
			}
			s := newShop(t)
			// Without the client's address, not even Linux can tell whose connection it is.
			anonymous := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r.RemoteAddr = ""
				s.handler.ServeHTTP(w, r)
			}))
			defer anonymous.Close()
			pattern := "--test-name-pattern=" + cmp.Or(os.Getenv("ONLY"), browser.tests)
			node := exec.Command("node", "--test", "--test-reporter=spec", pattern, "browser/all.js")
			node.Env = append(os.Environ(), "FIREFOX=", browser.variable+"="+program, "MEMVAULT_BINARY="+binary,
				"SHOP="+s.Dir, "ANONYMOUS_VIEWER="+Address(anonymous.Listener, token))
			output, err := node.CombinedOutput()
			t.Logf("\n%s", output)
			if err != nil {
				t.Error(err)
			}
		})
	}
}

//go:build tools

package main

import (
	"bufio"
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/repo/repotest"
	"memvault/vault"
)

const serverToken = "made-up-token"

// A workstation runs programs in a repository with a vault, under a home of its own.
type workstation struct {
	*repotest.Tree
	t *testing.T
}

func newWorkstation(t *testing.T) workstation {
	w := workstation{repotest.New(t), t}
	w.Write(".memory/config.yaml", "format: 1\n")
	w.Write("cart.py", "def total():\n    return 0\n")
	return w
}

func (w workstation) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir = w.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(w.Dir), "MEMVAULT_TOKEN=" + serverToken}
	return cmd
}

func (w workstation) run(program string, args ...string) string {
	w.t.Helper()
	var stderr strings.Builder
	cmd := w.command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

// serve starts an HTTP server that ends with the test, and returns its address.
func (w workstation) serve() string {
	server := w.command("memvault", "serve", "--http", ":0", "--write")
	stderr, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = server.Wait() })
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(line), " at ")
	return address
}

func TestAgeOpensOurNotesAndWeOpenItsFiles(t *testing.T) {
	w := newWorkstation(t)
	w.run("age-keygen", "-o", "../age.key")
	w.run("memvault", "key", "add", w.run("age-keygen", "-y", "../age.key"))
	keys := []string{"../age.key"}
	for _, kind := range []string{"ed25519", "rsa"} {
		w.run("ssh-keygen", "-q", "-N", "", "-t", kind, "-f", "../"+kind)
		w.run("memvault", "key", "add", "../"+kind+".pub")
		keys = append(keys, "../"+kind)
	}
	var n vault.Note
	if err := json.Unmarshal([]byte(w.run("memvault", "note", "add", "Zebra terms", "--encrypt", "--json")), &n); err != nil {
		t.Fatal(err)
	}
	for _, key := range keys {
		if text := w.run("age", "-d", "-i", key, n.Path); vault.Parse("a.md", []byte(text)).Title != "Zebra terms" {
			t.Errorf("%s: got %s", key, text)
		}
	}
	w.Write("../plain.md", "# Quokka terms\n")
	w.run("age", "-a", "-R", ".memory/recipients.txt", "-o", ".memory/mine.age.md", "../plain.md")
	if out := w.run("memvault", "search", "quokka"); !strings.Contains(out, "Quokka terms") {
		t.Errorf("got %s", out)
	}
}

func TestInspectorCallsEveryTool(t *testing.T) {
	w := newWorkstation(t)
	for _, target := range [][]string{
		{"memvault", "serve"},
		{w.serve(), "--transport", "http", "--header", "Authorization: Bearer " + serverToken},
	} {
		inspect := func(args ...string) string {
			return w.run("mcp-inspector", append(append([]string{"--cli"}, target...), args...)...)
		}
		id := strings.TrimSpace(w.run("memvault", "note", "add", "Heron totals", "--file", "cart.py"))
		calls := map[string][]string{
			"search": {"query=heron"}, "timeline": {"anchor=" + id}, "get_observations": {`ids=["` + id + `"]`},
			"mem_query": {"query=heron"}, "why": {"path=cart.py"}, "mem_store": {"title=Egret"}, "mem_summarize": {"request=Egret"},
			"mem_forget":   {"id=" + strings.TrimSpace(w.run("memvault", "note", "add", "Ibis"))},
			"mem_feedback": {"id=" + id, "verdict=unhelpful"},
			"smart_search": {"query=total"}, "smart_outline": {"file_path=cart.py"}, "smart_unfold": {"file_path=cart.py", "symbol_name=total"},
		}
		var listed struct{ Tools []struct{ Name string } }
		if err := json.Unmarshal([]byte(inspect("--method", "tools/list")), &listed); err != nil || len(listed.Tools) < 7 {
			t.Fatalf("%s: got %v, %v", target[0], listed, err)
		}
		for _, tool := range listed.Tools {
			out := inspect(append([]string{"--method", "tools/call", "--tool-name", tool.Name, "--tool-arg"}, calls[tool.Name]...)...)
			if strings.Contains(out, `"isError": true`) || !strings.Contains(out, `"text"`) {
				t.Errorf("%s: %s gave %s", target[0], tool.Name, out)
			}
		}
	}
}

// The suite's other scenarios call tools, resources and prompts of its own
// design, or need sessions.
func TestConformance(t *testing.T) {
	w := newWorkstation(t)
	server, err := url.Parse(w.serve())
	if err != nil {
		t.Fatal(err)
	}
	// The suite cannot send a token, so a proxy adds it and changes nothing else.
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = server.Scheme, server.Host
		r.Out.Header.Set("Authorization", "Bearer "+serverToken)
	}})
	defer proxy.Close()
	for _, scenario := range []string{"server-initialize", "ping", "logging-set-level", "tools-list", "dns-rebinding-protection"} {
		out := w.run("conformance", "server", "--url", proxy.URL+"/mcp", "--scenario", scenario)
		if !strings.Contains(out, " 0 failed") {
			t.Errorf("%s: %s", scenario, out)
		}
		t.Log(scenario, out[strings.LastIndex(out, "Passed"):])
	}
}

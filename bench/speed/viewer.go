//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"time"
)

// A reader fetches pages from a running viewer.
type reader struct {
	*bench
	cmd           *exec.Cmd
	origin, token string
}

func (b *bench) startViewer() *reader {
	r := &reader{bench: b, cmd: b.command("memvault", "view", "--addr", "127.0.0.1:0")}
	output, _ := r.cmd.StdoutPipe()
	r.cmd.Stderr = r.cmd.Stdout
	b.fail(r.cmd.Start())
	line, _ := bufio.NewReader(output).ReadString('\n')
	r.origin, r.token, _ = strings.Cut(strings.TrimSpace(line), "/?")
	if r.token == "" {
		b.fail(fmt.Errorf("the viewer printed no address: %q", line))
	}
	return r
}

func (r *reader) close() {
	if r.cmd.Process != nil {
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
	}
}

// get fetches a page, and checks that it holds want.
func (r *reader) get(path, want string) sample {
	if r.err != nil {
		return sample{}
	}
	route, query, _ := strings.Cut(path, "?")
	start := time.Now()
	response, err := http.Get(r.origin + route + "?" + r.token + "&" + query)
	if err != nil {
		r.fail(err)
		return sample{}
	}
	page, err := io.ReadAll(response.Body)
	s := sample{wall: time.Since(start)}
	r.fail(errors.Join(err, response.Body.Close()))
	if response.StatusCode != http.StatusOK || !bytes.Contains(page, []byte(want)) {
		r.fail(fmt.Errorf("%s: wanted %q, got %s", path, want, response.Status))
	}
	s.peakMiB, _ = memoryOf(r.cmd.Process.Pid)
	return s
}

func (b *bench) viewer() {
	b.start("viewed", 0)
	b.reap()
	r := b.startViewer()
	defer r.close()
	// It waits for the marks of every note, which the viewer works out at its start.
	b.record("Viewer: the first `/attention`", r.get("/attention", ""))
	page := func(name string, path func() string) {
		b.measureCalls("Viewer: "+name, b.runs, func() sample { return r.get(path(), "") })
	}
	page("search", func() string { return "/search?q=" + url.QueryEscape(b.anyQuery()) })
	page("a note", func() string { return "/note/" + b.anyNote().ID })
	page("a note's history", func() string { return "/history/" + b.anyNote().ID })
	page("a file", func() string { return "/file?path=" + b.anyNote().Files[0] })
	page("a session", func() string { return "/session/viewed-0" })
	for _, path := range []string{"/", "/decisions", "/graph", "/activity", "/attention", "/context", "/inbox", "/sessions"} {
		page("`"+path+"`", func() string { return path })
	}
}

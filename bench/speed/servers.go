//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"time"
)

// A client speaks MCP with no library, so that the time is the server's.
type client struct {
	*bench
	cmd     *exec.Cmd
	input   io.WriteCloser
	replies *bufio.Reader
	id      int
}

func (b *bench) startMCP() *client {
	c := &client{bench: b, cmd: b.command("memvault", "serve")}
	c.input, _ = c.cmd.StdinPipe()
	output, _ := c.cmd.StdoutPipe()
	c.replies = bufio.NewReader(output)
	b.fail(c.cmd.Start())
	c.request("initialize", "serverInfo", fields{
		"protocolVersion": "2025-06-18", "capabilities": fields{}, "clientInfo": fields{"name": "bench", "version": "1"},
	})
	c.send(fields{"method": "notifications/initialized"})
	return c
}

func (c *client) send(message fields) {
	message["jsonrpc"] = "2.0"
	c.fail(json.NewEncoder(c.input).Encode(message))
}

func (c *client) request(method, want string, params fields) (s sample) {
	start := time.Now()
	c.id++
	c.send(fields{"id": c.id, "method": method, "params": params})
	reply, _ := c.replies.ReadString('\n')
	s.wall = time.Since(start)
	if !strings.Contains(reply, want) || strings.Contains(reply, `"isError":true`) {
		c.fail(fmt.Errorf("%s %v: wanted %q, got %.500s", method, params, want, reply))
	}
	return s
}

func (c *client) call(tool, want string, arguments fields) sample {
	s := c.request("tools/call", want, fields{"name": tool, "arguments": arguments})
	s.peakMiB, s.heldMiB = memoryOf(c.cmd.Process.Pid)
	return s
}

func (c *client) close() {
	c.fail(errors.Join(c.input.Close(), c.cmd.Wait()))
}

func (b *bench) firstResult() sample {
	start := time.Now()
	c := b.startMCP()
	defer c.close()
	s := c.call("search", " 20", fields{"query": b.anyQuery(), "limit": 20})
	s.wall = time.Since(start)
	return s
}

func (b *bench) mcp() {
	b.measure(stepFirstMCP, b.runs, func(int) sample { return b.firstResult() })
	c := b.startMCP()
	defer c.close()
	tool := func(name, want string, arguments func() fields) {
		var samples []sample
		for range b.runs {
			samples = append(samples, c.call(name, want, arguments()))
		}
		b.record("MCP `"+name+"`", samples...)
	}
	tool("search", " 20", func() fields { return fields{"query": b.anyQuery()} })
	tool("timeline", " 20", func() fields { return fields{"anchor": b.anyNote().ID} })
	tool("get_observations", "memvault-context", func() fields { return fields{"ids": []string{b.anyNote().ID, b.anyNote().ID}} })
	tool("mem_query", "memvault-context", func() fields { return fields{"query": b.anyQuery()} })
	tool("why", " 20", func() fields { return fields{"path": b.anyNote().Files[0]} })
	tool("smart_outline", "total", func() fields { return fields{"file_path": b.anyNote().Files[0]} })
	tool("smart_unfold", "total", func() fields { return fields{"file_path": b.anyNote().Files[0], "symbol_name": "total"} })
	tool("smart_search", "total", func() fields { return fields{"query": "total"} })
	tool("mem_store", "Saved", func() fields { return fields{"title": b.anyQuery(), "body": b.anyNote().Body} })
	tool("mem_summarize", "Saved", func() fields { return fields{"request": b.anyQuery()} })
	var removals []sample
	for range min(b.runs, 3) {
		removals = append(removals, c.call("mem_forget", "Removed", fields{"id": b.lastNote()}))
	}
	b.record("MCP `mem_forget`", removals...)
}

func (b *bench) viewer() {
	cmd := b.command("memvault", "view", "--addr", "127.0.0.1:0")
	output, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if b.fail(cmd.Start()); b.err != nil {
		return
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	line, _ := bufio.NewReader(output).ReadString('\n')
	origin, token, found := strings.Cut(strings.TrimSpace(line), "/?")
	if !found {
		b.fail(fmt.Errorf("the viewer printed no address: %q", line))
		return
	}
	// It waits for the marks of every note, which the viewer works out at its start.
	b.record("Viewer: the first `/attention`", b.get(origin+"/attention?"+token))
	page := func(name string, path func() string) {
		var samples []sample
		for range b.runs {
			route, query, _ := strings.Cut(path(), "?")
			s := b.get(origin + route + "?" + token + "&" + query)
			s.peakMiB, s.heldMiB = memoryOf(cmd.Process.Pid)
			samples = append(samples, s)
		}
		b.record("Viewer: "+name, samples...)
	}
	page("search", func() string { return "/search?q=" + url.QueryEscape(b.anyQuery()) })
	page("a note", func() string { return "/note/" + b.anyNote().ID })
	page("a note's history", func() string { return "/history/" + b.anyNote().ID })
	for _, path := range []string{"/", "/decisions", "/graph", "/activity", "/attention", "/context"} {
		page("`"+path+"`", func() string { return path })
	}
}

func (b *bench) get(address string) sample {
	start := time.Now()
	response, err := http.Get(address)
	if err != nil {
		b.fail(err)
		return sample{}
	}
	_, err = io.Copy(io.Discard, response.Body)
	b.fail(errors.Join(err, response.Body.Close()))
	if response.StatusCode != http.StatusOK {
		b.fail(fmt.Errorf("%s: %s", address, response.Status))
	}
	return sample{wall: time.Since(start)}
}

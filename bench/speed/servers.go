//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	s.peakMiB, _ = memoryOf(c.cmd.Process.Pid)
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
	b.measure("MCP start to first keyword result", b.runs, func(int) sample { return b.firstResult() })
	c := b.startMCP()
	defer c.close()
	tool := func(name, want string, arguments func() fields) {
		b.measureCalls("MCP `"+name+"`", b.runs, func() sample { return c.call(name, want, arguments()) })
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
	b.measureCalls("MCP `mem_forget`", min(b.runs, fewRuns), func() sample {
		return c.call("mem_forget", "Removed", fields{"id": b.lastNote()})
	})
}

// warmSearches times running servers on the words that claude-mem's benchmark
// asks for: a common one, and one that is in a thousandth of the notes.
func (b *bench) warmSearches() {
	const common, rare = "cache", "quokka"
	for i := range max(b.size/1000, 1) {
		b.memvault("", "note", "edit", b.Notes[i].ID, "--title", b.Notes[i].Title+" "+rare)
	}
	b.exec(nil, "", "git", "commit", "-qam", "Add a rare word")
	b.memvault("", "distill", "--background")

	c := b.startMCP()
	defer c.close()
	for _, search := range [][2]string{{stepMCPCommon, common}, {stepMCPRare, rare}} {
		b.measureCalls(search[0], 4*b.runs, func() sample { return c.call("search", " 20", fields{"query": search[1], "limit": 20}) })
	}
	time.Sleep(2 * time.Second) // claude-mem too is weighed at rest
	_, b.heldMiB = memoryOf(c.cmd.Process.Pid)

	r := b.startViewer()
	defer r.close()
	r.get("/attention", "") // waits for what the viewer works out at its start
	for _, search := range [][2]string{{stepViewerCommon, common}, {stepViewerRare, rare}} {
		b.measureCalls(search[0], 4*b.runs, func() sample { return r.get("/search?q="+search[1], "/note/") })
	}
}

// measureCalls is measure for a running server, which it must not wait for.
func (b *bench) measureCalls(name string, runs int, call func() sample) {
	var samples []sample
	for range runs {
		samples = append(samples, call())
	}
	if b.err == nil {
		b.record(name, samples...)
	}
}

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/bench/internal/must"
)

const token = "made-up-token"

type bearer struct{}

func (bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(r)
}

// measureLoad has clients search every project while notes are pushed and
// removed, and the server syncs.
func (t *team) measureLoad(clients int, duration time.Duration) {
	server := t.command("nowhere", t.memvault, "serve", "--http", ":0", "--sync", "2s")
	messages := bufio.NewReader(must.Get(server.StderrPipe()))
	must.Do(server.Start())
	defer func() { _ = server.Process.Kill() }()
	greeting := strings.Fields(must.Get(messages.ReadString('\n')))
	url := greeting[len(greeting)-1]
	go func() { _, _ = io.Copy(os.Stderr, messages) }()

	refused := must.Get(http.Post(url, "application/json", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)))
	if body := must.Get(io.ReadAll(refused.Body)); refused.StatusCode != http.StatusUnauthorized || len(body) > 0 {
		log.Panicf("without the token: %s %s", refused.Status, body)
	}
	must.Do(refused.Body.Close())

	var (
		mu       sync.Mutex
		times    []time.Duration
		failures int
		seen     = map[string]bool{}
		running  sync.WaitGroup
	)
	end := time.Now().Add(duration)
	for client := range clients {
		running.Go(func() {
			transport := &sdk.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer{}}}
			session := must.Get(sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(context.Background(), transport, nil))
			defer func() { _ = session.Close() }()
			for i := client; time.Now().Before(end); i++ {
				tool, query := "search", t.queries[i%len(t.queries)]
				if i%4 == 0 {
					tool, query = "mem_query", "wombat" // reads the very files that syncs replace
				}
				start := time.Now()
				text, err := call(session, tool, query)
				mu.Lock()
				if times = append(times, time.Since(start)); err != nil {
					failures++
					log.Print(err)
				} else if _, after, found := strings.Cut(text, "wombat "); found && tool == "mem_query" {
					seen[strings.Fields(after)[0]] = true
				}
				mu.Unlock()
			}
		})
	}
	pushes := 0
	for ; time.Now().Before(end); pushes++ {
		t.run("clone2", "git", "rm", "-q", "--ignore-unmatch", "*-wombat-*")
		t.run("clone2", "git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-q", "--allow-empty", "-m", "Remove a note")
		t.push("clone2", fmt.Sprint("wombat ", pushes))
		time.Sleep(time.Second)
	}
	running.Wait()
	must.Do(server.Process.Signal(syscall.SIGTERM))
	must.Do(server.Wait())
	fmt.Printf("serve --http, %d clients:  %d calls, %d errors, median %v, p99 %v; %d pushes, %d versions of the mirror seen\n",
		clients, len(times), failures, percentile(times, 50), percentile(times, 99), pushes, len(seen))
	if failures > 0 || len(seen) == 0 {
		log.Panic("the server failed, or never synced")
	}
}

func call(session *sdk.ClientSession, tool, query string) (string, error) {
	result, err := session.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: map[string]any{"query": query}})
	if err != nil {
		return "", err
	}
	text, _ := result.Content[0].(*sdk.TextContent)
	if result.IsError {
		return "", fmt.Errorf("%s: %s", tool, text.Text)
	}
	return text.Text, nil
}

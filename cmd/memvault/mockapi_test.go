package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"memvault/internal/extract/writertest"
	"memvault/internal/fsutil"
	"memvault/internal/llm"
)

// mockAPICommand is `mockapi NAME DIR`. It serves DIR/PATH.json for each PATH,
// or else an empty list, on a loopback address that it puts in the variable
// NAME. Requests are logged in DIR/log.
func mockAPICommand(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(args[1])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = fsutil.Append(filepath.Join(dir, "log"), []byte(r.Method+" "+r.URL.String()+" "+string(body)+"\n"))
		answer, err := os.ReadFile(filepath.Join(dir, r.URL.Path+".json"))
		if err != nil {
			answer = []byte("[]")
		}
		_, _ = w.Write(answer)
	}))
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL)
}

// writerCommand is `writer [FILE]`. From then on a stand-in model writes the
// notes: it answers what FILE holds at the time, or else as writertest.Literal.
func writerCommand(ts *testscript.TestScript, _ bool, args []string) {
	answer := writertest.Literal
	if len(args) > 0 {
		file := ts.MkAbs(args[0])
		answer = func(llm.Request) string {
			data, _ := os.ReadFile(file)
			return string(data)
		}
	}
	model := writertest.Start(answer)
	ts.Defer(model.Close)
	for name, value := range model.Env() {
		ts.Setenv(name, value)
	}
}

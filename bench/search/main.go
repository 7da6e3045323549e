// Command search measures how well memvault finds and recalls notes.
//
//	go run ./bench/search -data DIR            # search, beside SQLite FTS5
//	go run ./bench/search -data DIR prompts    # recall at the prompt
//
// bench/README.md describes DIR. Queries and prompts come in two parts: settings
// are chosen on "tune" and figures are given for "report".
package main

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"memvault/bench/internal/must"
	"memvault/internal/memory"
	"memvault/internal/semantic"
	"memvault/internal/workspace"
	"memvault/vault"
)

type evaluation struct {
	data, work, part, model, sets string
	verbose, json                 bool
}

func main() {
	var e evaluation
	flag.StringVar(&e.data, "data", os.Getenv("MEMVAULT_TEST_DATA"), "the folder that holds retrieval/ and transcripts/")
	flag.StringVar(&e.work, "work", "", "keep vaults and vectors in this folder, for the next run")
	flag.StringVar(&e.part, "part", "report", "which queries to ask: tune, report or all")
	flag.StringVar(&e.model, "model", "english", `what to give "model pull", or none`)
	flag.StringVar(&e.sets, "sets", "*", "a pattern for the names of the sets to search")
	flag.BoolVar(&e.verbose, "v", false, "list the prompts that are answered wrongly")
	flag.BoolVar(&e.json, "json", false, "print the scores of search as JSON")
	flag.Parse()
	if e.data == "" {
		log.Fatal("give the folder of the data with -data")
	}
	if e.work == "" {
		e.work = must.Get(os.MkdirTemp("", "search"))
		defer func() { _ = os.RemoveAll(e.work) }()
	}
	e.work = must.Get(filepath.Abs(e.work))
	if flag.Arg(0) == "prompts" {
		e.prompts()
	} else {
		e.retrieval()
	}
}

// useModel gives memvault a home of its own, with the model pulled unless it is none.
func (e *evaluation) useModel(model string) {
	home := filepath.Join(e.work, "home", filepath.Base(model))
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "AppData", "LocalAppData"} {
		must.Do(os.Setenv(name, home))
	}
	if _, err := os.Stat(filepath.Join(home, "pulled")); err != nil && model != "none" {
		must.Get(semantic.PullModel(context.Background(), model, func(string, int64) io.Writer { return io.Discard }))
		must.Do(os.WriteFile(filepath.Join(home, "pulled"), nil, 0o600))
	}
}

// open writes notes to the vault of a name, and gives them their vectors.
func (e *evaluation) open(name string, notes []*vault.Note) *memory.Store {
	dir := filepath.Join(e.work, "vaults", name)
	for _, n := range notes {
		path := filepath.Join(dir, workspace.DefaultDir, n.Name)
		if _, err := os.Stat(path); err != nil {
			must.Do(os.MkdirAll(filepath.Dir(path), 0o700))
			must.Do(os.WriteFile(path, n.Render(), 0o600))
		}
	}
	options := memory.Options{OnNotice: func(message string) { log.Fatal(message) }}
	m := must.Get(memory.Open(options.In(dir, filepath.Join(dir, workspace.DefaultDir))))
	must.Get(m.Embed(context.Background()))
	return m
}

// asks reports whether the query with this key is in the chosen part.
func (e *evaluation) asks(key string) bool {
	return e.part == "all" || (e.part == "tune") == (sha256.Sum256([]byte(key))[0]%2 == 0)
}

func readLines[T any](path string) []T {
	file := must.Get(os.Open(path))
	defer func() { _ = file.Close() }()
	var records []T
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var record T
		if err := decoder.Decode(&record); err != nil {
			must.Do(fmt.Errorf("%s: %w", path, err))
		}
		records = append(records, record)
	}
	return records
}

package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"memvault/bench/internal/must"
	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

//go:embed fts5.py
var fts5Script string

type document struct{ ID, Scope, Title, Text, Date string }

type query struct {
	ID, Scope, Text string
	Relevant        []string
}

// note gives a document an id and a name that say nothing, and no session.
func (d document) note() *vault.Note {
	id := vault.DeriveID(d.ID)
	created := must.Get(vault.ParseTime(cmp.Or(d.Date, "2020-01-01")))
	return &vault.Note{ID: id, Name: id + ".md", Type: vault.Discovery, Title: d.Title, Body: d.Text, Created: created}
}

// A tally adds up the measures of one system on one set.
type tally struct{ queries, recall, hits, reciprocalRanks float64 }

func (t *tally) add(q query, top []string) {
	t.queries++
	first := true
	for i, id := range top {
		if !slices.Contains(q.Relevant, id) {
			continue
		}
		t.recall += 1 / float64(len(q.Relevant))
		if first {
			if t.reciprocalRanks += 1 / float64(i+1); i < 5 {
				t.hits++
			}
		}
		first = false
	}
}

func (e *evaluation) retrieval() {
	sets := must.Get(filepath.Glob(filepath.Join(e.data, "retrieval", e.sets, "queries.jsonl")))
	if len(sets) == 0 {
		sets = must.Get(filepath.Glob(filepath.Join(e.data, e.sets, "queries.jsonl")))
	}
	if len(sets) == 0 {
		log.Fatalf("there is no retrieval/SET/queries.jsonl in %s", e.data)
	}
	e.useModel(e.model)
	systems := []string{"FTS5", "keywords", "with meaning"}
	if e.model == "none" {
		systems = systems[:2]
	}
	var scores []score
	for _, set := range sets {
		for i, t := range e.searchSet(filepath.Dir(set), len(systems)) {
			scores = append(scores, score{filepath.Base(filepath.Dir(set)), systems[i], int(t.queries), t.recall / t.queries, t.hits / t.queries, t.reciprocalRanks / t.queries})
		}
	}
	if e.json {
		must.Do(json.NewEncoder(os.Stdout).Encode(scores))
		return
	}
	fmt.Println("| Set | Queries | Search | Recall@10 | Hit@5 | MRR@10 |\n|---|--:|---|--:|--:|--:|")
	for _, s := range scores {
		fmt.Printf("| %s | %d | %s | %.3f | %.3f | %.3f |\n", s.Set, s.Queries, s.System, s.Recall, s.Hits, s.Reciprocal)
	}
}

// A score is the means of a tally.
type score struct {
	Set, System              string
	Queries                  int
	Recall, Hits, Reciprocal float64
}

// searchSet returns the tallies of FTS5, of keywords and, if asked, of meaning.
func (e *evaluation) searchSet(dir string, systems int) []tally {
	notes, documentOf := map[string][]*vault.Note{}, map[string]string{}
	for _, d := range readLines[document](filepath.Join(dir, "corpus.jsonl")) {
		n := d.note()
		notes[d.Scope], documentOf[n.ID] = append(notes[d.Scope], n), d.ID
	}
	var baseline map[string][]string
	python := exec.Command("python3", "-c", fts5Script, dir)
	python.Stderr = os.Stderr
	must.Do(json.Unmarshal(must.Get(python.Output()), &baseline))

	tallies, vaults := make([]tally, systems), map[string]*memory.Store{}
	for _, q := range readLines[query](filepath.Join(dir, "queries.jsonl")) {
		if !e.asks(q.ID) {
			continue
		}
		if vaults[q.Scope] == nil {
			vaults[q.Scope] = e.open(filepath.Join(filepath.Base(dir), q.Scope), notes[q.Scope])
		}
		tallies[0].add(q, baseline[q.ID])
		for system := 1; system < systems; system++ {
			var top []string
			must.Do(vaults[q.Scope].Read(context.Background(), index.Stat, func(v *memory.View) error {
				results, err := v.Search(memory.Query{Text: q.Text, Limit: 10, Keyword: system == 1})
				for _, n := range results {
					top = append(top, documentOf[n.ID])
				}
				return err
			}))
			tallies[system].add(q, top)
		}
	}
	return tallies
}

//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/memory"
	"memvault/vault"
)

// verify lets the distiller finish, merges the branches and checks the promises.
func (w *world) verify() {
	w.must(w.program, "distill")
	w.commit()
	w.git("checkout", "--quiet", "main")
	w.git("merge", "--quiet", "--no-edit", "other")
	w.must(w.program, "distill", "--background")

	queries := append([]string{"root cause", "remember"}, w.promised[:min(len(w.promised), 5)]...)
	before := w.search(queries)
	w.must(w.program, "reindex")
	if after := w.search(queries); !slices.Equal(before, after) {
		w.fail(fmt.Errorf("search found\n%q\nand after a rebuild\n%q", before, after))
	}

	notes := w.notes("export", "--format", "json")
	paths := map[string]string{}
	for _, n := range notes {
		if other, doubled := paths[n.ID]; doubled {
			w.fail(fmt.Errorf("%s and %s have one id", other, n.Path))
		}
		paths[n.ID] = n.Path
	}
	for _, marker := range slices.Concat(w.promised, w.attempted) {
		if holders := holding(notes, marker); len(holders) > 1 || len(holders) == 0 && slices.Contains(w.promised, marker) {
			w.fail(fmt.Errorf("%s is in %q", marker, holders))
		}
	}
	for name := range strings.Lines(string(w.must("git", "ls-files", ".memory/*/*"))) {
		if !strings.HasSuffix(name, ".md\n") && !strings.Contains(name, ".obsidian") {
			w.fail(fmt.Errorf("git was given %s", name))
		}
	}
}

// holding returns the paths of the notes that a marker's turn, note or edit made.
// A summary repeats its notes' titles, and a follow-up what it supersedes.
func holding(notes []memory.Result, marker string) (paths []string) {
	for _, n := range notes {
		if n.Type != vault.Summary && len(n.SupersededBy) == 0 && strings.Contains(n.Title, marker) || strings.Contains(n.Body, "I add "+marker) {
			paths = append(paths, n.Path)
		}
	}
	return paths
}

func (w *world) search(queries []string) (hits []string) {
	for _, query := range queries {
		for _, n := range w.notes("search", query, "--limit", "10000", "--json") {
			hits = append(hits, n.Path)
		}
	}
	return hits
}

func (w *world) notes(args ...string) (notes []memory.Result) {
	w.fail(json.Unmarshal(w.must(w.program, args...), &notes))
	return notes
}

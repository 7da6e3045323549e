// Redaction measures internal/redact both ways: the made-up secrets that get
// through, and the ordinary text that is lost.
//
//	go run ./bench/redaction [-v] [DIR...]
//
// Each DIR holds ordinary text, taken to have no secret in it: source code,
// package manifests, Markdown, XML or agents' transcripts (*.jsonl). With -v,
// every miss and every changed line is printed.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/redact"
)

func main() {
	verbose := flag.Bool("v", false, "print each miss and each lost line")
	flag.Parse()
	for _, group := range groups() {
		missed, total := group.measure(*verbose)
		fmt.Printf("%-34s %5d of %8d get through (%.2f%%)\n", group.name, missed, total, percent(missed, total))
	}
	c := corpus{verbose: *verbose, seen: map[[sha256.Size]byte]bool{}, tallies: map[string]*tally{}}
	for _, dir := range flag.Args() {
		if err := filepath.WalkDir(dir, c.visit); err != nil {
			log.Fatal(err)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(c.tallies)) {
		t := c.tallies[kind]
		fmt.Printf("%-34s %5d of %8d lines lose text (%.3f%%), and %d more lose personal data\n",
			kind, t.secret, t.lines, percent(t.secret, t.lines), t.personal)
	}
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (g group) measure(verbose bool) (missed, total int) {
	const draws = 10
	for _, form := range g.forms {
		for _, place := range g.places {
			for range draws {
				secret := draw(form)
				text := captured(strings.ReplaceAll(place, "§", secret))
				total++
				// Half of a secret is a leak too.
				if strings.Contains(text, secret[:len(secret)*2/3]) || strings.Contains(text, secret[len(secret)/2:]) {
					missed++
					if verbose {
						fmt.Printf("  missed %q\n", text)
					}
				}
			}
		}
	}
	return missed, total
}

// captured redacts text as capture does.
func captured(text string) string {
	return (&redact.Session{Personal: true}).Text(text)
}

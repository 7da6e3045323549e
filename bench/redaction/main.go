// Redaction measures internal/redact both ways: the made-up secrets that get
// through, and the ordinary text that is lost.
//
//	go run ./bench/redaction [-v] [DIR...]
//
// Each DIR holds source code or agents' transcripts (*.jsonl), taken to have no
// secret in them. With -v, every miss and every lost line is printed.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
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
	for _, dir := range flag.Args() {
		lost, total, err := measureLoss(dir, *verbose)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%-34s %5d of %8d lines lose text (%.3f%%)\n", filepath.Base(dir), lost, total, percent(lost, total))
	}
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (g group) measure(verbose bool) (missed, total int) {
	const draws = 10
	for _, form := range g.forms {
		for _, place := range g.places {
			for range draws {
				secret := draw(form)
				text := redact.Text(strings.ReplaceAll(place, "§", secret))
				total++
				// Half of a secret is a leak too.
				if strings.Contains(text, secret[:len(secret)*2/3]) || strings.Contains(text, secret[len(secret)/2:]) {
					if missed++; verbose {
						fmt.Printf("  missed %q\n", text)
					}
				}
			}
		}
	}
	return missed, total
}

func measureLoss(dir string, verbose bool) (lost, total int, err error) {
	extensions := []string{".jsonl", ".go", ".py", ".js", ".ts", ".rs", ".java", ".md", ".yaml", ".yml", ".sh"}
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !slices.Contains(extensions, filepath.Ext(path)) {
			return err
		}
		data, err := os.ReadFile(path)
		for _, text := range texts(path, string(data)) {
			kept := map[string]bool{}
			for line := range strings.Lines(redact.Text(text)) {
				kept[line] = true
			}
			for line := range strings.Lines(text) {
				if total++; !kept[line] {
					if lost++; verbose {
						fmt.Printf("  lost %s: %.200s\n", filepath.Base(path), strings.TrimSpace(redact.Text(line)))
					}
				}
			}
		}
		return err
	})
	return lost, total, err
}

// texts returns a source file whole, and the distinct strings of a transcript,
// apart from the sealed reasoning that memvault never reads.
func texts(path, data string) []string {
	if filepath.Ext(path) != ".jsonl" {
		return []string{data}
	}
	var found []string
	var collect func(value any)
	collect = func(value any) {
		switch value := value.(type) {
		case string:
			found = append(found, value)
		case []any:
			for _, item := range value {
				collect(item)
			}
		case map[string]any:
			for name, item := range value {
				if name != "signature" && name != "encrypted_content" {
					collect(item)
				}
			}
		}
	}
	for line := range strings.Lines(data) {
		var record any
		if json.Unmarshal([]byte(line), &record) == nil {
			collect(record)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

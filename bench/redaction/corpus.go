package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/redact"
)

// A corpus counts the lines of ordinary text that redaction changes, by kind of file.
type corpus struct {
	verbose bool
	// seen keeps a file that is installed many times from counting more than once.
	seen    map[[sha256.Size]byte]bool
	tallies map[string]*tally
}

type tally struct {
	lines, secret, personal int
}

func kindOf(path string) string {
	switch filepath.Base(path) {
	case "package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "go.mod", "go.sum",
		"Cargo.toml", "Cargo.lock", "pyproject.toml", "requirements.txt", "Gemfile.lock", "composer.json":
		return "package manifests"
	}
	switch filepath.Ext(path) {
	case ".md":
		return "Markdown"
	case ".xml", ".pom", ".csproj", ".vcxproj", ".props", ".plist":
		return "XML"
	case ".jsonl":
		return "transcripts"
	case ".go":
		return "Go"
	}
	return ""
}

func (c *corpus) visit(path string, entry fs.DirEntry, err error) error {
	kind := kindOf(path)
	if err != nil || kind == "" || !entry.Type().IsRegular() {
		return err
	}
	data, err := os.ReadFile(path)
	sum := sha256.Sum256(data)
	if err != nil || c.seen[sum] {
		return err
	}
	c.seen[sum] = true
	if c.tallies[kind] == nil {
		c.tallies[kind] = &tally{}
	}
	for _, text := range texts(path, string(data)) {
		t, withoutSecrets := c.tallies[kind], redact.Text(text)
		t.lines += len(slices.Collect(strings.Lines(text)))
		t.secret += c.changedLines("secret "+kind, text, withoutSecrets)
		t.personal += c.changedLines("personal "+kind, withoutSecrets, captured(withoutSecrets))
	}
	return nil
}

func (c *corpus) changedLines(label, before, after string) (changed int) {
	if before == after {
		return 0
	}
	kept := map[string]bool{}
	for line := range strings.Lines(after) {
		kept[line] = true
	}
	for line := range strings.Lines(before) {
		if kept[line] {
			continue
		}
		changed++
		if c.verbose {
			fmt.Printf("  %s: %.200q\n", label, strings.TrimSpace(line))
		}
	}
	return changed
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

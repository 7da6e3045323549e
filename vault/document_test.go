package vault_test

import (
	"strings"
	"testing"

	"memvault/vault"
)

func FuzzSections(f *testing.F) {
	f.Add("# Title\n\nSee `a/b.go` and [c](../c.go).\n", "## Same\n\ntext\n\n### Same 1\n\n")
	f.Add("---\nid: x\nstatus: superseded\n---\n", "## ?\n\n## a.b#c\n")
	f.Fuzz(func(t *testing.T, head, part string) {
		const file = "docs/c#/a.md"
		n := vault.ParseDocument(file, []byte(head+strings.Repeat(part, 9000/(1+len(part)))))
		if n == nil {
			return
		}
		ids := map[string]bool{}
		for i, section := range n.Sections(func(string) bool { return true }) {
			path, anchor := vault.DocumentOf(section.Name)
			if ids[section.ID] || path != file || (anchor == "") != (i == 0) || section.Retired() != n.Retired() {
				t.Fatalf("section %d is %+v", i, section)
			}
			ids[section.ID] = true
		}
	})
}

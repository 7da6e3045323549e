//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// guard times the hook after an edit, with 200 merged patterns that apply everywhere.
func (b *bench) guard() {
	const patterns = 200
	notes := &vault.Vault{Dir: filepath.Join(b.Dir, ".memory")}
	b.exec(nil, "", "sh", "-c", "git add -A && git commit -q --allow-empty -m Before")
	for i := range patterns {
		n := *b.anyNote()
		n.ID, n.Type, n.Forbid = vault.DeriveID(fmt.Sprint("guard", i)), vault.Decision, []string{fmt.Sprintf(`\blegacy%d\.Call\(`, i)}
		n.Files, n.Anchors, n.Supersedes = nil, nil, nil
		n.Name = vault.FileName(&n, false)
		b.fail(notes.Write(vault.File{Name: n.Name, Data: n.Render()}))
	}
	b.exec(nil, "", "sh", "-c", "git add -A && git commit -qm Patterns")
	b.memvault("", "distill", "--background")

	file := filepath.Join(b.Dir, b.Files[0])
	original, err := os.ReadFile(file)
	b.fail(err)
	add := func(line, want string) sample {
		b.fail(fsutil.Append(file, []byte(line+"\n")))
		return b.hook("PostToolUse", "guard", want, fields{
			"tool_name": "Edit", "tool_use_id": line, "tool_input": fields{"file_path": file, "old_string": "", "new_string": line},
		})
	}
	b.measure("Hook with 200 patterns: an allowed edit", b.runs, func(i int) sample {
		return add(fmt.Sprintf("var _ = modern%d.Call()", i), "")
	})
	b.measure("Hook with 200 patterns: a forbidden edit", min(b.runs, patterns-1), func(i int) sample {
		return add(fmt.Sprintf("var _ = legacy%d.Call()", i), vault.DeriveID(fmt.Sprint("guard", i)))
	})
	b.measure("`review --working`, with 200 patterns", b.slowRuns(), func(int) sample { return b.weighed("legacy", "review", "--working") })
	b.fail(os.WriteFile(file, original, 0o644))
	b.exec(nil, "", "git", "revert", "--no-edit", "HEAD")
}

package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

var manualDir = flag.String("manual", "", "write man pages and shell completions into this folder, for a release")

// TestManual makes the man pages and completions of a release. Only a test can
// reach the commands without the generator being linked into the binary.
func TestManual(t *testing.T) {
	dir := cmp.Or(*manualDir, t.TempDir())
	root := newRootCommand(&app{stdout: io.Discard, stderr: io.Discard})
	root.InitDefaultCompletionCmd()
	root.DisableAutoGenTag = true
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	err := errors.Join(
		os.RemoveAll(man), os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
		root.GenBashCompletionFileV2(filepath.Join(completions, "memvault.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "memvault.zsh")),
		root.GenFishCompletionFile(filepath.Join(completions, "memvault.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "memvault.ps1")),
	)
	if err != nil {
		t.Fatal(err)
	}
	writeManPages(t, root, man)
}

func writeManPages(t *testing.T, cmd *cobra.Command, dir string) {
	// The generator reads help as Markdown, which would swallow these.
	plain := strings.NewReplacer("<", `\<`, "*", `\*`, "_", `\_`)
	cmd.Long = plain.Replace(cmd.Long)
	var page, packed bytes.Buffer
	name := strings.ReplaceAll(cmd.CommandPath(), " ", "-")
	if err := doc.GenMan(cmd, &doc.GenManHeader{Title: strings.ToUpper(name), Source: "memvault", Manual: "memvault manual"}, &page); err != nil {
		t.Fatal(err)
	}
	if cmd.Short == "" || !strings.Contains(page.String(), ".SH SYNOPSIS") {
		t.Errorf("%s has no summary or no synopsis", name)
	}
	packer := gzip.NewWriter(&packed)
	_, err := page.WriteTo(packer)
	if err := errors.Join(err, packer.Close(), os.WriteFile(filepath.Join(dir, name+".1.gz"), packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			writeManPages(t, child, dir)
		}
	}
}

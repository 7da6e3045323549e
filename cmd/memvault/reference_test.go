package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"memvault/internal/config"
	"memvault/internal/textutil"
)

var update = flag.Bool("update", false, "write the generated files again")

const referenceIntro = `# Commands

<!-- Generated from the commands' help: go test ./cmd/memvault -run Reference -update -->

Data goes to standard output, and messages and progress to standard error. Nothing prompts without a terminal.

| Exit status | Means |
|---|---|
| 0 | Success, also for a search without hits. ` + "`hook`" + ` never exits otherwise. |
| 1 | An error |
| 2 | Wrong usage |
| 3 | ` + "`check`, `review` or `doctor`" + ` found problems |

Every command takes:

`

func TestReferenceIsCurrent(t *testing.T) {
	root := newRootCommand(&app{})
	root.InitDefaultCompletionCmd()
	var doc strings.Builder
	doc.WriteString(referenceIntro + "```\n" + root.PersistentFlags().FlagUsages() + "```\n")
	for _, group := range append(root.Groups(), &cobra.Group{Title: "The shell"}) {
		fmt.Fprintf(&doc, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				writeReference(&doc, cmd)
			}
		}
	}
	const path = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(doc.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if data, _ := os.ReadFile(path); textutil.Decode(data) != doc.String() {
		t.Error("docs/commands.md is out of date; run this test with -update")
	}
}

func writeReference(doc *strings.Builder, cmd *cobra.Command) {
	if cmd.Hidden {
		return
	}
	if cmd.Name() == "completion" {
		doc.WriteString("\n### `completion bash|zsh|fish|powershell`\n\nPrint the script that completes commands, ids, tags and types. Its `--help` says how to load it.\n")
		return
	}
	text := cmd.Long
	if text == "" {
		text = cmd.Short + "."
	}
	// Markdown would run the rows of an indented table together.
	text = regexp.MustCompile(`(?m)(^  .*\n)+`).ReplaceAllString(text, "```\n$0```\n")
	usage := strings.TrimSuffix(strings.TrimPrefix(cmd.UseLine(), "memvault "), " [flags]")
	fmt.Fprintf(doc, "\n### `%s`\n\n%s\n", usage, text)
	if block := strings.Trim(cmd.LocalFlags().FlagUsages()+"\n"+cmd.Example, "\n"); block != "" {
		doc.WriteString("\n```\n" + block + "\n```\n")
	}
	for _, child := range cmd.Commands() {
		writeReference(doc, child)
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range config.Default().Settings() {
		_, row, found := strings.Cut(string(page), "| `"+s.Key+"` | ")
		if !found || s.Text() != "" && !strings.HasPrefix(row, "`"+s.Text()+"` |") {
			t.Errorf("docs/settings.md lacks %s, or its default %s", s.Key, s.Text())
		}
	}
}

package main

import (
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/yuin/goldmark/v2/ast"

	"memvault/internal/config"
	"memvault/internal/markdown"
	"memvault/internal/textutil"
)

const top = "../.."

// A page is what a document of the manual says that can be checked.
type page struct {
	name                  string
	anchors, links, spans []string
	blocks                []codeBlock
}

type codeBlock struct{ language, text string }

func readManual(t *testing.T) map[string]*page {
	t.Helper()
	files, _ := filepath.Glob(top + "/docs/*.md")
	for _, name := range []string{"README.md", "CONTRIBUTING.md", "CHANGELOG.md", "bench/README.md", "internal/clienttest/README.md"} {
		files = append(files, top+"/"+name)
	}
	manual := map[string]*page{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimPrefix(filepath.ToSlash(file), top+"/")
		manual[name] = readPage(name, []byte(textutil.Decode(data)))
	}
	return manual
}

func readPage(name string, source []byte) *page {
	p, punctuation := &page{name: name}, regexp.MustCompile(`[^\pL\pN _-]`)
	_ = ast.Walk(markdown.Parse(source, ""), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading: // named as on GitHub
			p.anchors = append(p.anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(markdown.Text(node, source)), ""), " ", "-"))
		case *ast.Link:
			p.links = append(p.links, node.Destination.Value(source))
		case *ast.Image:
			p.links = append(p.links, node.Destination.Value(source))
		case *ast.CodeSpan:
			p.spans = append(p.spans, markdown.Text(node, source))
		case *ast.CodeBlock:
			p.blocks = append(p.blocks, codeBlock{node.Info.Value(source), node.Value.Str(source)})
		}
		return ast.WalkContinue, nil
	})
	return p
}

func TestDocsLinks(t *testing.T) {
	manual := readManual(t)
	for _, p := range manual {
		if path.Dir(p.name) == "docs" && !slices.Contains(manual["README.md"].links, p.name) {
			t.Errorf("the README does not link to %s", p.name)
		}
		for _, link := range p.links {
			address, err := url.Parse(link)
			if err != nil || address.IsAbs() {
				continue
			}
			target := p.name
			if address.Path != "" {
				target = path.Join(path.Dir(p.name), address.Path)
			}
			_, err = os.Stat(filepath.Join(top, target))
			if err != nil || address.Fragment != "" && (manual[target] == nil || !slices.Contains(manual[target].anchors, address.Fragment)) {
				t.Errorf("%s: the link %s leads nowhere", p.name, link)
			}
		}
	}
}

// TestDocsNameWhatExists checks the commands, flags, settings and source files
// in code spans and shell blocks, also those that no test can run.
func TestDocsNameWhatExists(t *testing.T) {
	sourcePath := regexp.MustCompile(`(?:^| )(?:\./)?((?:bench|cmd/memvault|\.ci|index|templates|internal)/[\w./*-]+)`)
	setting := regexp.MustCompile(`^(?:recall|capture|extract|embed)\.[a-z_]+`)
	for _, p := range readManual(t) {
		texts := p.spans
		for _, b := range p.blocks {
			for _, step := range b.steps() {
				texts = append(texts, step.line)
			}
		}
		for _, text := range texts {
			checkCommands(t, p.name, text)
			if key := setting.FindString(text); key != "" && !strings.HasSuffix(key, ".md") {
				if _, err := config.Default().Setting(key); err != nil {
					t.Errorf("%s: %v", p.name, err)
				}
			}
			for _, match := range sourcePath.FindAllStringSubmatch(text, -1) {
				found, _ := filepath.Glob(filepath.Join(top, strings.TrimSuffix(match[1], "/...")))
				if len(found) == 0 && !strings.Contains(match[1], "NAME") && !strings.Contains(text, "memvault code ") {
					t.Errorf("%s: there is no %s", p.name, match[1])
				}
			}
		}
	}
}

var (
	quotedText = regexp.MustCompile(`"[^"]*"|'[^']*'|\s#\s.*`)
	invocation = regexp.MustCompile(`(?:^|[|&;] |=\S+ |\) )memvault ([^|&;>]+)`)
)

// checkCommands checks the subcommand and the flags of each use of memvault in
// a line. Prose leaves out the program's name, as in `init --stage`.
func checkCommands(t *testing.T, where, line string) {
	t.Helper()
	root := newRootCommand(&app{stdout: io.Discard, stderr: io.Discard})
	root.InitDefaultCompletionCmd()
	first, _, _ := strings.Cut(line, " ")
	if strings.Contains(line, " --") && slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == first }) {
		line = "memvault " + line
	}
	for _, match := range invocation.FindAllStringSubmatch(quotedText.ReplaceAllString(line, " TEXT"), -1) {
		cmd, args, err := root.Find(strings.Fields(match[1]))
		if err != nil || cmd.HasSubCommands() && len(args) > 0 && regexp.MustCompile(`^[a-z]`).MatchString(args[0]) {
			t.Errorf("%s: `%s` names no command", where, line)
			continue
		}
		cmd.InitDefaultHelpFlag()
		cmd.InitDefaultVersionFlag()
		for _, arg := range args {
			if name, _, _ := strings.Cut(arg, "="); len(name) > 2 && name[:2] == "--" && cmd.Flag(name[2:]) == nil {
				t.Errorf("%s: `%s` has no flag %s", where, cmd.CommandPath(), name)
			}
		}
	}
}

// A step is a command line of a block, and the output that is shown for it.
type step struct{ line, output string }

// steps returns the command lines of a shell block, a console block, or the
// unnamed block under a command in the reference.
func (b codeBlock) steps() []step {
	var steps []step
	for line := range strings.Lines(strings.ReplaceAll(b.text, "\\\n", "")) {
		command, prompted := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		switch {
		case b.language == "console" && !prompted && len(steps) > 0:
			steps[len(steps)-1].output += line
		case b.language == "console", b.language == "sh", b.language == "" && command != "" && command[0] != '-' && invocation.MatchString(command):
			steps = append(steps, step{line: command})
		}
	}
	return steps
}

package main

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// linksCommand is `links VAULT`. It follows each relative link as GitHub would,
// where there is no inbox, and prints how many there are.
func linksCommand(ts *testscript.TestScript, _ bool, args []string) {
	files, count := os.DirFS(ts.MkAbs(args[0])), 0
	ts.Check(fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".md" {
			return err
		}
		source, _ := fs.ReadFile(files, name)
		return ast.Walk(parser.New().Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			link, ok := node.(*ast.Link)
			if !ok || !entering {
				return ast.WalkContinue, nil
			}
			address, err := url.Parse(link.Destination.Value(source))
			if err != nil || address.IsAbs() {
				return ast.WalkContinue, err
			}
			count++
			target := path.Join(path.Dir(name), address.Path)
			if _, err := os.Stat(ts.MkAbs(path.Join(args[0], target))); err != nil || strings.HasPrefix(target, "inbox/") && !strings.HasPrefix(name, "inbox/") {
				ts.Fatalf("%s links to %s, which a clone lacks", name, target)
			}
			return ast.WalkContinue, nil
		})
	}))
	_, _ = fmt.Fprintln(ts.Stdout(), count, "links")
}

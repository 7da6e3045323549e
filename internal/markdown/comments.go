package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// withoutComments takes out what stands between %% and %%, which may be many
// blocks. A mark in code is none, and nor is one without its pair.
func withoutComments(body []byte) (rest []byte, comments []string) {
	mark := []byte("%%")
	if bytes.Count(body, mark) < 2 {
		return body, nil
	}
	prose := withCodeBlanked(body)
	done := 0
	for {
		before, after, _ := bytes.Cut(prose[done:], mark)
		length := bytes.Index(after, mark)
		if length < 0 {
			return append(rest, body[done:]...), comments
		}
		start := done + len(before) + len(mark)
		rest = append(rest, body[done:start-len(mark)]...)
		comments = append(comments, strings.TrimSpace(string(body[start:start+length])))
		done = start + length + len(mark)
	}
}

func withCodeBlanked(body []byte) []byte {
	prose := bytes.Clone(body)
	_ = ast.Walk(Parse(body, ""), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeBlock:
			for _, line := range node.Value.Segments() {
				clear(prose[line.Start:line.Stop])
			}
		case *ast.CodeSpan:
			for _, at := range node.Value.Indices() {
				clear(prose[at.Start:at.Stop])
			}
		}
		return ast.WalkContinue, nil
	})
	return prose
}

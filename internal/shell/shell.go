// Package shell reads what an agent's commands did.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A command is one program with its arguments, and its here-document.
type command struct {
	words []string
	input string
	// redirected are the files that its input and output are redirected to.
	redirected []string
}

// commands returns those of a command line, as far as that can be parsed.
func commands(line string) []command {
	var found []command
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(line)) {
		if err != nil {
			break
		}
		syntax.Walk(statement, func(node syntax.Node) bool {
			if s, ok := node.(*syntax.Stmt); ok {
				found = append(found, commandOf(s))
			}
			return true
		})
	}
	return found
}

func commandOf(statement *syntax.Stmt) command {
	var c command
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			c.words = append(c.words, literal(word.Parts))
		}
	}
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			c.input = literal(redirect.Hdoc.Parts)
		}
		if op := redirect.Op; op == syntax.RdrIn || op == syntax.RdrOut || op == syntax.AppOut {
			c.redirected = append(c.redirected, literal(redirect.Word.Parts))
		}
	}
	return c
}

// literal returns the text of a word, without running anything. A substitution
// stands for its here-document, since agents write "$(cat <<EOF …)".
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		case *syntax.CmdSubst:
			for _, statement := range part.Stmts {
				text.WriteString(commandOf(statement).input)
			}
		}
	}
	return text.String()
}

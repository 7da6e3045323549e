// Package shell reads what an agent's commands did.
package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A command is one program with its arguments, and its here-document.
type command struct {
	words []string
	// values has what each of the words may expand to.
	values [][]value
	input  string
	// redirected are the files that its input and output are redirected to.
	redirected []value
	// dir is the folder that it runs in.
	dir string
}

// commands returns those of a command line that starts in dir, as far as that can be parsed.
func commands(line, dir string) []command {
	var r reader
	r.script(line, &scope{dir: dir, previousDir: dir, expanded: new(0)})
	return r.found
}

// A reader follows a command line as a shell would, but runs nothing.
type reader struct {
	found []command
	// depth counts the shells that were started within each other.
	depth int
}

func (r *reader) script(text string, s *scope) {
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			break
		}
		r.walk(statement, s)
	}
}

func (r *reader) walk(root syntax.Node, s *scope) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			r.statement(node, s)
		case *syntax.Assign:
			if node.Name != nil {
				s.set(node.Name.Value, s.expand(node.Value))
			}
		case *syntax.WordIter:
			s.set(node.Name.Value, s.expand(node.Items...))
		case *syntax.Subshell:
			return r.subshell(node.Stmts, s)
		case *syntax.CmdSubst:
			return r.subshell(node.Stmts, s)
		case *syntax.ProcSubst:
			return r.subshell(node.Stmts, s)
		}
		return true
	})
}

// subshell reads statements whose changes end with them, and tells Walk not to.
func (r *reader) subshell(statements []*syntax.Stmt, s *scope) bool {
	inner := s.clone()
	for _, statement := range statements {
		r.walk(statement, inner)
	}
	return false
}

func (r *reader) statement(statement *syntax.Stmt, s *scope) {
	const deepest = 3
	c := commandOf(statement, s).unwrapped()
	if script, ok := c.script(); ok && r.depth < deepest {
		r.depth++
		r.script(script, s.clone())
		r.depth--
		c.words, c.values = nil, nil
	}
	if c.changesFolder() {
		s.changeFolder(c)
	}
	r.found = append(r.found, c)
}

func commandOf(statement *syntax.Stmt, s *scope) command {
	c := command{input: hereDocument(statement), dir: s.dir}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			c.words = append(c.words, literal(word.Parts))
			c.values = append(c.values, s.expand(word))
		}
	}
	for _, redirect := range statement.Redirs {
		if op := redirect.Op; op == syntax.RdrIn || op == syntax.RdrOut || op == syntax.AppOut {
			c.redirected = append(c.redirected, s.expand(redirect.Word)...)
		}
	}
	return c
}

func (c command) program() string {
	if len(c.words) == 0 || c.words[0] == "" {
		return ""
	}
	return filepath.Base(c.words[0])
}

// from returns the command without its first words.
func (c command) from(word int) command {
	c.words, c.values = c.words[word:], c.values[word:]
	return c
}

// unwrapped returns the command that one such as `env` or `timeout` runs.
func (c command) unwrapped() command {
	isSetting := func(word string) bool {
		return word == "" || strings.Contains(word, "=") || strings.ContainsAny(word[:1], "-0123456789")
	}
	for slices.Contains([]string{"env", "sudo", "timeout", "nice", "nohup", "exec"}, c.program()) {
		at := slices.IndexFunc(c.words[1:], func(word string) bool { return !isSetting(word) })
		if at < 0 {
			break
		}
		c = c.from(1 + at)
	}
	return c
}

// script returns what a shell is given to run, with -c or as a here-document.
func (c command) script() (string, bool) {
	if !slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh"}, c.program()) {
		return "", false
	}
	for i, word := range c.words[:len(c.words)-1] {
		if isShortOption(word) && strings.Contains(word, "c") {
			return c.words[i+1], true
		}
	}
	return c.input, c.input != "" && len(c.operands()) == 0
}

// operands returns the values of the arguments that are no options.
func (c command) operands() []value {
	return slices.DeleteFunc(slices.Concat(c.values[1:]...), func(v value) bool { return v.text == "" || v.text[0] == '-' })
}

func isShortOption(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
}

func hereDocument(statement *syntax.Stmt) string {
	for _, redirect := range slices.Backward(statement.Redirs) {
		if redirect.Hdoc != nil {
			return literal(redirect.Hdoc.Parts)
		}
	}
	return ""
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
				text.WriteString(hereDocument(statement))
			}
		}
	}
	return text.String()
}

package shell

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds, since a few words can expand without end.
const (
	maxVariables = 32
	maxValues    = 20 // of a word
	maxValueSize = 1024
	maxExpanded  = 1 << 20 // bytes, in a command line
)

// A scope is what a shell knows at one place in a command line.
type scope struct {
	dir, previousDir string
	variables        map[string][]value
	// expanded counts the bytes of all values so far, those of subshells too.
	expanded *int
}

// A value is what a word expands to, before any files are looked for.
type value struct {
	text   string
	isGlob bool
}

func (s *scope) clone() *scope {
	inner := *s
	inner.variables = maps.Clone(s.variables)
	return &inner
}

// set takes several values for the variable of a loop.
func (s *scope) set(name string, values []value) {
	if s.variables == nil {
		s.variables = map[string][]value{}
	}
	if _, isSet := s.variables[name]; isSet || len(s.variables) < maxVariables {
		s.variables[name] = values
	}
}

func (s *scope) get(name string) []value {
	switch name {
	case "PWD":
		if filepath.IsAbs(s.dir) {
			return []value{{text: s.dir}}
		}
		return []value{{text: "."}}
	case "HOME":
		if home, err := os.UserHomeDir(); err == nil {
			return []value{{text: home}}
		}
	}
	return s.variables[name]
}

func (c command) changesFolder() bool {
	return slices.Contains([]string{"cd", "pushd", "popd"}, c.program())
}

// changeFolder stays where it is if the folder is not known. Most often that is
// the top of the repository, where the agent is already.
func (s *scope) changeFolder(c command) {
	operands := c.operands()
	switch {
	case c.program() == "popd" || slices.Contains(c.words, "-"):
		s.dir, s.previousDir = s.previousDir, s.dir
	case len(operands) == 1 && len(s.dir) < maxValueSize:
		s.dir, s.previousDir = from(s.dir, operands[0].text), s.dir
	default:
		s.previousDir = s.dir
	}
}

// expand returns the values of words. One that depends on a program's output or
// on the environment has none.
func (s *scope) expand(words ...*syntax.Word) []value {
	var values []value
	for _, word := range words {
		if word != nil && len(values) < maxValues {
			split := *word // SplitBraces makes nodes that Walk does not know
			syntax.SplitBraces(&split)
			values = append(values, s.join(split.Parts, false)...)
		}
	}
	return values[:min(len(values), maxValues)]
}

// join returns each way to put the values of the parts together.
func (s *scope) join(parts []syntax.WordPart, quoted bool) []value {
	joined := []value{{}}
	for _, part := range parts {
		var longer []value
		ends := s.valuesOf(part, quoted)
		for _, start := range joined {
			for _, end := range ends {
				size := len(start.text) + len(end.text)
				*s.expanded += 1 + size
				if len(longer) < maxValues && size <= maxValueSize && *s.expanded <= maxExpanded {
					longer = append(longer, value{text: start.text + end.text, isGlob: start.isGlob || end.isGlob})
				}
			}
		}
		joined = longer
	}
	return joined
}

func (s *scope) valuesOf(part syntax.WordPart, quoted bool) []value {
	switch part := part.(type) {
	case *syntax.Lit:
		if quoted {
			return []value{{text: part.Value}}
		}
		return []value{s.unquoted(part.Value)}
	case *syntax.SglQuoted:
		return []value{{text: part.Value}}
	case *syntax.DblQuoted:
		return s.join(part.Parts, true)
	case *syntax.BraceExp:
		var values []value
		for _, word := range part.Elems {
			values = append(values, s.join(word.Parts, false)...)
		}
		return values
	case *syntax.ParamExp:
		if isPlain(part) {
			return s.get(part.Param.Value)
		}
	case *syntax.CmdSubst:
		if isPwd(part) {
			return s.get("PWD")
		}
	}
	return nil
}

// unquoted reads a tilde and escapes. Other backslashes stay, for Windows.
func (s *scope) unquoted(text string) value {
	isGlob := hasWildcard(text)
	if strings.Contains(text, `\`) {
		for _, special := range ` ()[]$&'` {
			text = strings.ReplaceAll(text, `\`+string(special), string(special))
		}
	}
	if rest, found := strings.CutPrefix(text, "~/"); found {
		for _, home := range s.get("HOME") {
			text = home.text + "/" + rest
		}
	}
	return value{text: text, isGlob: isGlob}
}

// isPlain tells $name and ${name} from such as ${name%.go}, which are longer.
func isPlain(p *syntax.ParamExp) bool {
	return p.Param != nil && (p.Short || int(p.End().Offset()-p.Pos().Offset()) == len("${}")+len(p.Param.Value))
}

func isPwd(substitution *syntax.CmdSubst) bool {
	if len(substitution.Stmts) != 1 {
		return false
	}
	call, ok := substitution.Stmts[0].Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "pwd"
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

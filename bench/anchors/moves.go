package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"memvault/bench/internal/must"
	"memvault/internal/anchor"
	"memvault/internal/gitstate"
)

// A source is a Go file, with the lines of its functions as slice bounds.
type source struct {
	lines     []string
	functions [][2]int
}

// moves anchors real functions, moves each and changes one of its words, and
// counts how often exactly its own lines are found.
func moves(dir string, count int, random *rand.Rand) {
	sources := readSources(dir)
	var within, across int
	for range count {
		i := random.IntN(len(sources))
		from := sources[i]
		other := sources[(i+1+random.IntN(len(sources)-1))%len(sources)]
		f := from.functions[random.IntN(len(from.functions))]
		old := []byte(strings.Join(from.lines, "\n"))
		a := must.Get(anchor.New("a.go", old, f[0]+1, f[1]))
		edited := changeWord(from.lines[f[0]:f[1]], random)

		rest := parse(slices.Delete(slices.Clone(from.lines), f[0], f[1]))
		if file, want := rest.insert(edited, random); a.Find(file).String() == want {
			within++
		}
		file, want := other.insert(edited, random)
		target := gitstate.MoveTarget(a, gitstate.Source{Path: "b.go", Before: anchor.Scan(old)}, []gitstate.Candidate{{
			Path:   "a.go",
			Before: func() *anchor.File { return scan(other.lines) },
			After:  func() *anchor.File { return file },
		}})
		if a.Find(scan(rest.lines)).Lost() && target != "" && a.Find(file).String() == want {
			across++
		}
	}
	fmt.Printf("moved and edited functions found at exactly their lines: %.1f%% within a file, %.1f%% in another\n",
		100*float64(within)/float64(count), 100*float64(across)/float64(count))
}

func readSources(dir string) []source {
	var sources []source
	for path := range strings.FieldsSeq(git(dir, "ls-files", "*.go")) {
		if s := parse(strings.Split(string(must.Get(os.ReadFile(filepath.Join(dir, path)))), "\n")); len(s.functions) > 2 {
			sources = append(sources, s)
		}
	}
	return sources
}

func parse(lines []string) source {
	s := source{lines: lines}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", strings.Join(lines, "\n"), 0)
	if err != nil {
		return s
	}
	for _, declaration := range file.Decls {
		if f, isFunction := declaration.(*ast.FuncDecl); isFunction {
			s.functions = append(s.functions, [2]int{positions.Position(f.Pos()).Line - 1, positions.Position(f.End()).Line})
		}
	}
	return s
}

// insert puts lines after a random function, and says where they then are.
func (s source) insert(lines []string, random *rand.Rand) (*anchor.File, string) {
	at := s.functions[random.IntN(len(s.functions))][1]
	want := anchor.Location{Path: "a.go", First: at + 2, Last: at + 1 + len(lines)}
	return scan(slices.Concat(s.lines[:at], []string{""}, lines, s.lines[at:])), want.String()
}

var word = regexp.MustCompile(`[A-Za-z]\w+`)

func changeWord(lines []string, random *rand.Rand) []string {
	text := strings.Join(lines, "\n")
	words := word.FindAllStringIndex(text, -1)
	at := words[random.IntN(len(words))]
	return strings.Split(text[:at[0]]+"other"+text[at[1]:], "\n")
}

func scan(lines []string) *anchor.File {
	return anchor.Scan([]byte(strings.Join(lines, "\n")))
}

package explore

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// A language says which files are written in it and how to read their syntax trees.
type language struct {
	name       string
	extensions string // each with a space after it
	// grammar names the tree-sitter grammar, and the rules in [declarations].
	grammar string
	// closures says that functions within functions are worth listing.
	closures bool
}

var languages = []language{
	{name: "Go", grammar: "go", extensions: ".go "},
	{name: "Python", grammar: "python", extensions: ".py .pyi .pyw ", closures: true},
	{name: "JavaScript", grammar: "javascript", extensions: ".js .jsx .mjs .cjs ", closures: true},
	{name: "TypeScript", grammar: "typescript", extensions: ".ts .mts .cts ", closures: true},
	{name: "TSX", grammar: "tsx", extensions: ".tsx ", closures: true},
	{name: "Vue", grammar: "typescript", extensions: ".vue ", closures: true},
	{name: "Rust", grammar: "rust", extensions: ".rs "},
	{name: "Java", grammar: "java", extensions: ".java "},
	{name: "Kotlin", grammar: "kotlin", extensions: ".kt .kts "},
	{name: "C", grammar: "c", extensions: ".c "},
	// A .h file may be in either language, and the C++ grammar reads both.
	{name: "C++", grammar: "cpp", extensions: ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tcc "},
	{name: "C#", grammar: "csharp", extensions: ".cs "},
	{name: "Ruby", grammar: "ruby", extensions: ".rb .rake .gemspec "},
	{name: "PHP", grammar: "php", extensions: ".php .phtml "},
	{name: "Bash", grammar: "bash", extensions: ".sh .bash .bats "},
}

func languageOf(name string) *language {
	extension := strings.ToLower(path.Ext(name))
	if extension == "" {
		return nil
	}
	extension += " "
	for i := range languages {
		if strings.Contains(languages[i].extensions, extension) {
			return &languages[i]
		}
	}
	return nil
}

// languageOfScript goes by the interpreter on a #! line.
func languageOfScript(data []byte) *language {
	line, _, _ := bytes.Cut(data[:min(len(data), scriptHead)], []byte("\n"))
	if !bytes.HasPrefix(line, []byte("#!")) {
		return nil
	}
	for word := range strings.FieldsSeq(string(line)) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "sh", "bash", "dash", "ksh":
			return languageOf(".sh")
		case "python":
			return languageOf(".py")
		case "node":
			return languageOf(".js")
		case "ruby":
			return languageOf(".rb")
		case "php":
			return languageOf(".php")
		}
	}
	return nil
}

// scriptHead is how much of a file can hold its #! line.
const scriptHead = 256

func languageNames() string {
	var names []string
	for _, lang := range languages {
		names = append(names, lang.name)
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

// The kinds of symbol that are treated specially. Others only label one.
const (
	kindFunction  = "function"
	kindMethod    = "method"
	kindPrototype = "prototype"
	kindConstant  = "constant"
	kindVariable  = "variable"
	kindModule    = "module"
)

func isValue(kind string) bool { return kind == kindConstant || kind == kindVariable }

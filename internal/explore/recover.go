//go:build cgo

package explore

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"memvault/internal/textutil"
)

// A span is a stretch of a file, by offsets.
type span struct{ from, to int }

// blocks cuts a stretch before each line that looks like the start of a
// top-level declaration: at the margin, and after the end of something.
func blocks(src *source, from, to int) []span {
	var cut []span
	ended := false
	for n := src.lineAt(from); from < to && n <= src.lineAt(to-1); n++ {
		line, start := strings.TrimRight(src.lines(n, n), " \t\r\n"), src.starts[n-1]
		if opens := start > from && mayOpen(line); opens && (ended || declarationHead().MatchString(line)) {
			cut = append(cut, span{from, start})
			from = start
		}
		ended = endsBlock(line)
	}
	return append(cut, span{from, to})
}

// mayOpen reports whether a line is at the margin, and closes nothing.
func mayOpen(line string) bool {
	if line == "" || line == "end" {
		return false
	}
	return !strings.ContainsAny(line[:1], " \t{})]*") && !strings.HasPrefix(line, "#e")
}

func endsBlock(line string) bool {
	if line == "" || line == "end" {
		return true
	}
	return line[0] == '}' || strings.HasSuffix(line, ";") && !strings.ContainsAny(line[:1], " \t")
}

// declarationHead matches a line that declares something with a keyword.
var declarationHead = textutil.LazyRegexp(`^(?:[a-z]+(?:\([a-z]+\))? +)*?` +
	`(func|fn|def|fun|function|class|struct|enum|interface|trait|type|object) +` +
	`(?:\([^()]*\) *)?([\pL_][\pL\pN_]*) *(?:[(<{\[:=]|$|[a-z]+ )` +
	`|^([\w:.-]+) *\(\)\s*\{?$`) // a shell function has no keyword

// salvage goes by the keyword for a declaration too broken to be parsed.
func salvage(src *source, block span, found []Symbol) []Symbol {
	first := src.lineAt(block.from)
	head := strings.TrimSpace(src.lines(first, first))
	match := declarationHead().FindStringSubmatch(head)
	if match == nil || strings.HasSuffix(head, ";") || slices.ContainsFunc(found, func(s Symbol) bool { return s.Line == first }) {
		return nil
	}
	kind := match[1]
	if kind == "" || kind == "def" || kind[0] == 'f' {
		kind = kindFunction
	}
	last := src.lineAt(block.from + len(strings.TrimRight(src.text[block.from:block.to], " \t\r\n")) - 1)
	return []Symbol{{
		Name: match[2] + match[3], Kind: kind, Signature: textutil.Clip(strings.TrimRight(head, " {:"), maxSignature),
		Line: first, EndLine: max(first, last), leadLine: first, nameLine: first,
	}}
}

// withoutMacros blanks what most often keeps C, C++ and C# from parsing
// without a preprocessor: the directives of conditionals, with later branches
// whose brackets do not balance, and macros that stand for attributes.
func withoutMacros(lang *language, text string) string {
	plain := []byte(text)
	blank := func(from, to int) {
		for i := from; i < to; i++ {
			if plain[i] != '\n' {
				plain[i] = ' '
			}
		}
	}
	var branches []int // for each open #if, where its current later branch starts, or -1
	for _, at := range conditional().FindAllStringSubmatchIndex(text, -1) {
		blank(at[0], at[1])
		word, top := text[at[2]:at[3]], len(branches)-1
		if word == "if" {
			branches = append(branches, -1)
			continue
		}
		if top < 0 {
			continue
		}
		if start := branches[top]; start >= 0 && !standsAlone(string(plain[start:at[0]])) {
			blank(start, at[0])
		}
		branches[top] = at[1]
		if word == "endif" {
			branches = branches[:top]
		}
	}
	if lang.grammar != "csharp" {
		for _, at := range attributeMacro().FindAllSubmatchIndex(plain, -1) {
			for group := 2; group < len(at); group += 2 {
				if at[group] >= 0 {
					blank(at[group], at[group+1])
				}
			}
		}
	}
	return string(plain)
}

// standsAlone reports whether a branch is whole declarations or statements.
func standsAlone(branch string) bool {
	branch = strings.TrimSpace(branch)
	return strings.Count(branch, "{") == strings.Count(branch, "}") &&
		(strings.Contains(branch, ";") || strings.Contains(branch, "#"))
}

var conditional = textutil.LazyRegexp(`(?m)^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\r?\n)*.*`)

var attributeMacro = sync.OnceValue(func() *regexp.Regexp {
	const macro = `_*[A-Z][A-Z0-9]*_[A-Z0-9_]+\b(?:\([^()\n]*\))?`
	return regexp.MustCompile(`(?m)` +
		`\b(?:class|struct)[ \t]+(_*[A-Z][A-Z0-9_]+(?:\([^()\n]*\))?)[ \t]+\w+(?:\s+final)?\s*[:{]` + // class EXPORT Name {
		`|^[ \t]*(_*[A-Z][A-Z0-9]*_[A-Z0-9_]+)[ \t\r]*$` + // BEGIN_DECLS
		`|^[ \t]*(?:(?:static|inline|extern|virtual)[ \t]+)*(` + macro + `)[ \t]+[a-zA-Z_][\w:<>]*[ \t*&]+[\w*&]` + // EXPORT int name
		`|\btypedef[ \t]+\w+(\([^()\n]*\))[ \t]+\w+;` + // typedef list_of(int) name;
		`|\(([A-Z_]{3,})[ \t]+\*\w+\)[ \t]*\(` + // (WINAPI *name)(
		`|\bnamespace[ \t]+\w+[ \t]+(` + macro + `)` + // namespace std VISIBLE(default)
		`|\)(?:\s*const)?((?:\s+(?:` + macro + `|__[A-Z]+\b))+)\s*[;{]`) // f() NO_THROW {
})

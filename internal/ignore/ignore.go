// Package ignore matches paths against patterns in the dialect of .gitignore,
// without starting git. Paths are slash-separated and relative to one root.
package ignore

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// Rules are patterns in git's order: the last one that matches decides.
type Rules []rule

// A rule is one pattern. go-git's matcher would need working around for "!src/" and
// "**", and brings in gob, whose start-up every hook would pay for.
type rule struct {
	folder      string // of the file that the pattern is from
	glob        string // for the path below that folder
	foldersOnly bool
	negated     bool
}

// With returns the rules followed by those in the lines of text, which apply
// below folder: "" for the root, or a path with a final slash.
func (rules Rules) With(text, folder string) Rules {
	rules = slices.Clip(rules)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, parseRule(line, folder))
		}
	}
	return rules
}

// WithFile is With for the lines of a file, which need not exist.
func (rules Rules) WithFile(file, folder string) Rules {
	data, err := fsutil.ReadPlain(file, 16)
	if err != nil {
		return rules
	}
	return rules.With(textutil.Decode(data), folder)
}

func parseRule(line, folder string) rule {
	r := rule{folder: folder}
	if !strings.HasSuffix(line, `\ `) {
		line = strings.TrimRight(line, " ")
	}
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.foldersOnly = strings.CutSuffix(line, "/")
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	if strings.HasSuffix(line, "/**") {
		line += "/*" // what is in a folder, and not the folder itself
	}
	r.glob = plainBraces.Replace(strings.TrimPrefix(line, "/"))
	return r
}

// plainBraces escapes what doublestar would take for alternatives, and git does not.
var plainBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func (r rule) matches(path string, isDir bool) bool {
	return (isDir || !r.foldersOnly) && doublestar.MatchUnvalidated(r.glob, path[len(r.folder):])
}

// Match reports whether the rules ignore a path for its own sake, whatever they
// say of the folders above it. All rules must be from those folders.
func (rules Rules) Match(path string, isDir bool) bool {
	for _, r := range slices.Backward(rules) {
		if r.matches(path, isDir) {
			return !r.negated
		}
	}
	return false
}

// Descend goes from root down to a path, and adds the rules of each .gitignore
// file on the way. It reports whether the path or a folder above it is ignored.
func (rules Rules) Descend(root, path string, isDir bool) (_ Rules, ignored bool) {
	folder := ""
	for name := range strings.SplitSeq(path, "/") {
		rules = rules.WithFile(filepath.Join(root, folder, ".gitignore"), folder)
		if rules.Match(folder+name, isDir || folder+name != path) {
			return rules, true
		}
		folder += name + "/"
	}
	return rules, false
}

// ExpandBraces returns a pattern for each choice of each {a,b}.
func ExpandBraces(pattern string) []string {
	inside, after, closed := strings.Cut(pattern, "}")
	open := strings.LastIndexByte(inside, '{')
	if !closed || open < 0 {
		return []string{pattern}
	}
	var patterns []string
	for choice := range strings.SplitSeq(inside[open+1:], ",") {
		patterns = append(patterns, ExpandBraces(inside[:open]+choice+after)...)
	}
	return patterns
}

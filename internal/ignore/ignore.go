// Package ignore matches paths against patterns in the dialect of .gitignore,
// without starting git. Paths are slash-separated and relative to one root.
package ignore

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// Rules are patterns in git's order: the last one that matches decides.
type Rules []rule

// A rule is one pattern. go-git lets a pattern match all that lies below what it
// names, by which "!src/" would bring back the ignored files in src. So a rule
// asks it apart about the names that end a path, and the folders before them.
type rule struct {
	folderDepth int               // of the file that the pattern is from
	head        gitignore.Pattern // what stands before the last "**", if anything does
	anyDepth    bool
	tail        gitignore.Pattern
	tailLength  int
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
	r := rule{folderDepth: strings.Count(folder, "/")}
	line, r.negated = strings.CutPrefix(line, "!")
	line = strings.ReplaceAll(line, "[!", "[^") // as filepath.Match spells it
	if !strings.Contains(strings.TrimRight(line, "/ "), "/") {
		line = "**/" + line
	}
	line = "/" + strings.TrimPrefix(line, "/")
	if strings.HasSuffix(strings.TrimRight(line, "/"), "/**") {
		at := strings.LastIndex(line, "**")
		line = line[:at] + "**/*" + line[at+len("**"):]
	}
	if at := strings.LastIndex(line, "/**/"); at >= 0 {
		r.anyDepth = true
		if strings.Trim(strings.ReplaceAll(line[:at], "**", ""), "/") != "" {
			r.head = gitignore.ParsePattern(line[:at], nil)
		}
		line = line[at+len("/**"):]
	}
	r.tail = gitignore.ParsePattern(strings.ReplaceAll(line, "**", "*"), nil)
	r.tailLength = strings.Count(strings.TrimRight(line, "/ "), "/")
	return r
}

func (r rule) matches(names []string, isDir bool) bool {
	names = names[r.folderDepth:]
	split := len(names) - r.tailLength
	if split < 0 || split > 0 && !r.anyDepth {
		return false
	}
	if r.tail.Match(names[split:], isDir) == gitignore.NoMatch {
		return false
	}
	return r.head == nil || r.head.Match(names[:split], true) != gitignore.NoMatch
}

// Match reports whether the rules ignore a path for its own sake, whatever they
// say of the folders above it. All rules must be from those folders.
func (rules Rules) Match(path string, isDir bool) bool {
	names := strings.Split(path, "/")
	for _, r := range slices.Backward(rules) {
		if r.matches(names, isDir) {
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

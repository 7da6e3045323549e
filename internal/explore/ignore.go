package explore

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// An ignoreRule is one line of a .gitignore file.
type ignoreRule struct {
	folder   string // of the file, with a final slash; empty at the root
	glob     string
	anchored bool // matches the path below folder, and not only the last name
	dirOnly  bool
	negated  bool
}

// ignoreRules are in git's order: the last one that matches decides.
type ignoreRules []ignoreRule

// with returns the rules followed by those of a file, which need not exist.
func (rules ignoreRules) with(file, folder string) ignoreRules {
	data, err := fsutil.ReadPlain(file, 16)
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for line := range strings.Lines(textutil.Decode(data)) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{folder: folder}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.dirOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		// Unlike doublestar, git has no {a,b}, and its dir/** is not dir itself.
		rule.glob = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
		if strings.HasSuffix(rule.glob, "/**") {
			rule.glob += "/*"
		}
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignoreRules) ignore(name string, isDir bool) bool {
	base := path.Base(name)
	if strings.EqualFold(base, ".git") {
		return true
	}
	for _, rule := range slices.Backward(rules) {
		subject := base
		if rule.anchored {
			subject = name[len(rule.folder):]
		}
		if (isDir || !rule.dirOnly) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}

// rulesAbove returns the rules of the folders above name, and whether they
// ignore it or a folder on the way.
func (t Workspace) rulesAbove(name string, isDir bool) (rules ignoreRules, ignored bool) {
	for _, file := range t.ExcludeFiles {
		rules = rules.with(file, "")
	}
	if name == "." {
		return rules, false
	}
	folder := ""
	for part := range strings.SplitSeq(name, "/") {
		rules = rules.with(filepath.Join(t.Root, folder, ".gitignore"), folder)
		if rules.ignore(folder+part, isDir || folder+part != name) {
			return nil, true
		}
		folder += part + "/"
	}
	return rules, false
}

// walk calls visit for each file in or below a folder that is not ignored.
// It follows no symlink, and passes over folders that it cannot read.
func (t Workspace) walk(folder string, rules ignoreRules, visit func(name string)) {
	dir := filepath.Join(t.Root, folder)
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".gitignore" && e.Type().IsRegular() }) {
		rules = rules.with(filepath.Join(dir, ".gitignore"), folder)
	}
	for _, entry := range entries {
		name := folder + entry.Name()
		switch {
		case rules.ignore(name, entry.IsDir()):
		case entry.IsDir():
			t.walk(name+"/", rules, visit)
		case entry.Type().IsRegular():
			visit(name)
		}
	}
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"memvault/bench/internal/must"
	"memvault/internal/anchor"
	"memvault/vault"
)

// judge returns the state of a sample at head, going by git alone.
//
// By blame, the lines are current if all reach head with nothing between them,
// changed if some do, and gone if none does but for lone brackets. Blame cannot
// tell a line that was edited from one that was deleted, so the second state
// also asks git diff: lines with others in their place are changed.
func judge(dir, head string, s sample) (byBlame, state string) {
	a := s.anchor
	out := git(dir, "blame", "--reverse", s.commit+".."+head, "-w", "-M", "-C", "--line-porcelain",
		"-L", fmt.Sprintf("%d,%d", a.First, a.Last), "--", a.Path)
	var first, last, all, survive, telling int
	var header []string
	var path string
	paths := map[string]bool{}
	for line := range strings.SplitSeq(out, "\n") {
		switch {
		case header == nil:
			header = strings.Fields(line)
		case strings.HasPrefix(line, "filename "):
			path = strings.TrimPrefix(line, "filename ")
		case strings.HasPrefix(line, "\t"):
			if strings.TrimSpace(line) != "" {
				all++
				if header[0] == head {
					survive++
					last = must.Get(strconv.Atoi(header[1]))
					paths[path] = true
					if first == 0 {
						first = last
					}
					if strings.ContainsFunc(line, unicode.IsLetter) {
						telling++
					}
				}
			}
			header = nil
		}
	}
	switch {
	case survive == all && len(paths) == 1 && sameText(dir, s, anchor.Location{Path: path, First: first, Last: last}):
		return vault.CodeCurrent, vault.CodeCurrent
	case telling > 0:
		return vault.CodeChanged, vault.CodeChanged
	case replaced(dir, head, s):
		return vault.CodeGone, vault.CodeChanged
	}
	return vault.CodeGone, vault.CodeGone
}

var hunk = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@`)

// replaced reports whether the hunk that removes the sample's lines adds at
// least half as many as it removes.
func replaced(dir, head string, s sample) bool {
	number := func(digits string) int {
		if digits == "" {
			return 1
		}
		return must.Get(strconv.Atoi(digits))
	}
	for _, h := range hunk.FindAllStringSubmatch(git(dir, "diff", "-w", "-U0", s.commit, head, "--", s.anchor.Path), -1) {
		from := number(h[1])
		removed := number(h[2])
		added := number(h[3])
		overlaps := from <= s.anchor.Last && from+removed > s.anchor.First
		if removed > 0 && overlaps && 2*added >= removed {
			return true
		}
	}
	return false
}

// sameText reports whether a place holds the sample's words, and no others.
func sameText(dir string, s sample, place anchor.Location) bool {
	now := strings.Split(string(must.Get(os.ReadFile(filepath.Join(dir, place.Path)))), "\n")
	words := func(lines []string, first, last int) []string {
		return strings.Fields(strings.Join(lines[first-1:max(last, first-1)], "\n"))
	}
	return slices.Equal(words(s.lines, s.anchor.First, s.anchor.Last), words(now, place.First, place.Last))
}

package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

// ChangedFolders returns the folders in which a command line that starts in dir
// surely commits or edits files, in order.
func ChangedFolders(line, dir string) []string {
	var folders []string
	for _, c := range commands(line[:min(len(line), longestLine)], dir) {
		if _, commits := c.git("commit"); commits && c.program() == "git" {
			folders = append(folders, c.withoutGitOptions().dir)
		}
		for _, file := range c.edited() {
			folders = append(folders, filepath.Dir(from(c.dir, file.text)))
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// edited returns the files to which a command writes text that it was given.
func (c command) edited() []value {
	isInPlace := func(word string) bool { return strings.HasPrefix(word, "-i") || strings.HasPrefix(word, "--in-place") }
	switch program := c.program(); {
	case program == "sed" && slices.ContainsFunc(c.words, isInPlace):
		operands := c.operands()
		return operands[max(0, len(operands)-1):] // the first may be its script
	case program == "tee" && c.input != "":
		return c.operands()
	case program == "cat" && c.input != "", program == "echo", program == "printf":
		return c.redirected
	}
	return nil
}

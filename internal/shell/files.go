package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// A Use is what a command line works with.
type Use struct {
	// Files are what it may read or write, as absolute paths if its folder is one.
	// A pattern or a script can pass for one, so the caller looks which exist.
	Files []string
	// Programs are what else it runs, each with its subcommand, as in "git rebase".
	Programs []string
}

// fileTools print or change the text of the files that they are given.
const fileTools = " cat tac nl head tail less more bat sed awk cut sort diff grep egrep rg jq yq tee "

// maxFiles is the most files, and programs, that a Use has.
const maxFiles = 20

// longestLine is how much of a command line is read.
const longestLine = 32 << 10

// UseOf reads a command line that starts in dir, without running any of it. Globs
// are expanded only if dir is absolute.
func UseOf(line, dir string) Use {
	if !filepath.IsAbs(dir) {
		dir = ""
	}
	var use Use
	var globs globber
	for _, c := range commands(line[:min(len(line), longestLine)], dir) {
		use.addFiles(c.dir, c.redirected, &globs)
		if c.program() == "git" {
			c = c.withoutGitOptions()
		}
		switch program := c.program(); {
		case program == "" || c.changesFolder():
		case strings.Contains(fileTools, " "+program+" "):
			use.addFiles(c.dir, c.operands(), &globs)
		case program == "git" && len(c.words) > 1 && slices.Contains([]string{"diff", "show", "blame"}, c.words[1]):
			files := c.from(1).operands()
			for i, file := range files {
				files[i].text = file.text[strings.IndexByte(file.text, ':')+1:] // REVISION:PATH
			}
			use.addFiles(c.dir, files, &globs)
		default:
			use.Programs = append(use.Programs, c.name())
		}
	}
	first := func(all []string) []string { return all[:min(len(all), maxFiles)] }
	return Use{Files: first(use.Files), Programs: first(textutil.Unique(use.Programs))}
}

func (u *Use) addFiles(dir string, files []value, globs *globber) {
	for _, file := range files {
		if len(u.Files) >= maxFiles {
			return
		}
		paths := []string{from(dir, file.text)}
		if file.isGlob && filepath.IsAbs(dir) {
			paths = globs.matches(paths[0])
		}
		u.Files = textutil.Unique(append(u.Files, paths...))
	}
}

// name returns the program and its subcommand, and for "npm run lint" the task too.
func (c command) name() string {
	name := c.program()
	for _, word := range c.words[1:min(len(c.words), 3)] {
		if word == "" || word[0] == '-' || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-_:") != "" {
			break
		}
		name += " " + word
		if word != "run" && word != "exec" {
			break
		}
	}
	return name
}

package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// A Use is what a command line works with.
type Use struct {
	// Files are what it may read or write, from the folder in which it starts.
	// A pattern or a script can pass for one, so the caller looks which exist.
	Files []string
	// Programs are what else it runs, each with its subcommand, as in "git rebase".
	Programs []string
}

// fileTools print or change the text of the files that they are given.
const fileTools = " cat tac nl head tail less more bat sed awk cut sort diff grep egrep rg jq yq tee "

// UseOf reads a command line, without running any of it.
func UseOf(line string) Use {
	const longest, most = 32 << 10, 20
	var use Use
	dir := ""
	for _, c := range commands(line[:min(len(line), longest)]) {
		files := c.redirected
		switch program := c.program(); {
		case program == "":
		case program == "cd" && len(c.words) == 2:
			dir = from(dir, c.words[1])
		case strings.Contains(fileTools, " "+program+" "):
			files = append(files, operands(c.words[1:])...)
		case program == "git" && len(c.words) > 1 && slices.Contains([]string{"diff", "show", "blame"}, c.words[1]):
			for _, operand := range operands(c.words[2:]) {
				files = append(files, operand[strings.IndexByte(operand, ':')+1:]) // REVISION:PATH
			}
		default:
			use.Programs = append(use.Programs, c.name())
		}
		for _, file := range files {
			use.Files = append(use.Files, from(dir, file))
		}
	}
	first := func(all []string) []string { return all[:min(len(all), most)] }
	return Use{Files: first(textutil.Unique(use.Files)), Programs: first(textutil.Unique(use.Programs))}
}

func (c command) program() string {
	if len(c.words) == 0 || c.words[0] == "" {
		return ""
	}
	return filepath.Base(c.words[0])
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

func operands(arguments []string) []string {
	return slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return word == "" || word[0] == '-' })
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

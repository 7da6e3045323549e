// Package shell reads what an agent's commands did: the files that they wrote,
// the commits that they made, and the checks that failed or passed.
package shell

import (
	"path"
	"slices"
	"strings"
)

// A Command is one program and its arguments, out of a shell command line.
type Command []string

// Split splits a command line, well enough to tell what it runs. The
// text of a here-document is returned apart.
func Split(line string) (commands []Command, document string) {
	line, document = cutDocument(line)
	var current Command
	var word strings.Builder
	var quote byte
	for i := 0; i <= len(line); i++ {
		b := byte('\n')
		if i < len(line) {
			b = line[i]
		}
		switch {
		case b == '\\' && quote != '\'' && i+1 < len(line) && (quote == 0 || strings.IndexByte("\"\\$`", line[i+1]) >= 0):
			if i++; line[i] != '\n' {
				word.WriteByte(line[i])
			}
		case b == quote && quote != 0:
			quote = 0
		case quote != 0 && i < len(line):
			word.WriteByte(b)
		case b == '"' || b == '\'':
			quote = b
		case strings.IndexByte(" \t\n;|", b) >= 0 || b == '&' && !strings.HasSuffix(word.String(), ">"):
			if word.Len() > 0 {
				current = append(current, word.String())
				word.Reset()
			}
			if b != ' ' && b != '\t' && len(current) > 0 {
				commands, current = append(commands, current), nil
			}
		default:
			word.WriteByte(b)
		}
	}
	return commands, document
}

// cutDocument takes the here-documents out of a command line, and returns the last.
func cutDocument(line string) (rest, document string) {
	for {
		before, after, ok := strings.Cut(line, "<<")
		opening, body, _ := strings.Cut(after, "\n")
		marker, tail, _ := strings.Cut(strings.TrimLeft(opening, "- "), " ")
		if marker = strings.Trim(marker, `'"`); !ok || marker == "" {
			return rest + line, document
		}
		document, line, _ = strings.Cut(body, "\n"+marker)
		rest += before + tail
	}
}

// program returns the command from its program on, without variables set for it.
func (c Command) program() Command {
	for len(c) > 1 && (strings.Contains(c[0], "=") || c[0] == "time" || c[0] == "env") {
		c = c[1:]
	}
	return c
}

// Git returns the subcommand and its arguments, if the command runs git.
func (c Command) Git() (string, []string) {
	if c = c.program(); c[0] != "git" {
		return "", nil
	}
	for i := 1; i < len(c); i++ {
		if c[i] == "-c" || c[i] == "-C" {
			i++
		} else if !strings.HasPrefix(c[i], "-") {
			return c[i], c[i+1:]
		}
	}
	return "", nil
}

// CommitMessage returns the message that the arguments of git commit give.
func CommitMessage(args []string, document string) string {
	var parts []string
	for i, arg := range args {
		text, ok := strings.CutPrefix(arg, "--message=")
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "m") && len(arg) <= 4
		if (short || arg == "--message") && i+1 < len(args) {
			text, ok = args[i+1], true
		}
		if ok && !strings.HasPrefix(text, "$") {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 {
		parts = []string{document}
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// A purpose is why a command is run.
type purpose int

const (
	running purpose = iota
	looking
	linting
	building
	testing
)

func (c Command) purpose() purpose {
	c = c.program()
	if lookers.Prefix(path.Base(c[0])) == len(path.Base(c[0])) {
		return looking
	}
	// A task runner names its task among the first few words.
	head := strings.ToLower(strings.ReplaceAll(strings.Join(c[:min(len(c), 4)], " "), "_", " "))
	switch {
	case strings.Contains(head, "/tmp/"):
		return running
	case linters.In(head):
		return linting
	case builders.In(head) && !testRunners.In(strings.Join(c[:min(len(c), 2)], " ")):
		return building
	case testRunners.In(head):
		return testing
	}
	return running
}

// String returns the command as it might be typed again, without redirections.
func (c Command) String() string {
	var words []string
	for _, word := range c {
		if strings.HasPrefix(strings.TrimLeft(word, "12"), ">") {
			break
		}
		// Folders set for one run are this machine's business.
		if word == "env" || len(words) == 0 && strings.Contains(word, "=/") {
			continue
		}
		if strings.ContainsAny(word, " |*()") {
			word = "'" + word + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// Written returns the file that the command writes, where that is plain.
func (c Command) Written() string {
	c = c.program()
	last := c[len(c)-1]
	inPlace := slices.ContainsFunc(c, func(arg string) bool { return strings.HasPrefix(arg, "-i") || arg == "-pi" })
	redirected := len(c) == 3 && c[0] == "cat" && (c[1] == ">" || c[1] == ">>")
	if (redirected || inPlace && (c[0] == "sed" || c[0] == "perl")) && !strings.ContainsAny(last, "$* ") {
		return last
	}
	return ""
}

// Discarded returns the files and folders whose changes the command throws away.
func (c Command) Discarded() []string {
	switch sub, args := c.Git(); {
	case sub == "revert", sub == "reset" && slices.Contains(args, "--hard"):
		return []string{"."}
	case sub == "restore" && !slices.Contains(args, "--staged"), sub == "checkout" && !slices.Contains(args, "-b"):
		return args
	}
	return nil
}

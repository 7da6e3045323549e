package shell

import (
	"path"
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// A Commit is one run of `git commit`.
type Commit struct {
	// Message is "" if it is not there to read.
	Message string
	// Unverified says that the repository's hooks were skipped.
	Unverified bool
}

// Commits returns those of a command line.
func Commits(line string) []Commit {
	if !strings.Contains(line, "commit") {
		return nil
	}
	var commits []Commit
	for _, c := range commands(line, "") {
		if args, ok := c.git("commit"); ok {
			unverified := slices.Contains(args, "--no-verify") || slices.Contains(args, "-n")
			commits = append(commits, Commit{Message: commitMessage(args, c.input), Unverified: unverified})
		}
	}
	return commits
}

var commitReport = textutil.LazyRegexp(`(?m)^\[(\S+) (?:\(root-commit\) )?[0-9a-f]{7,}\] `)

// CommitBranch returns the branch that git says it has committed to, or "".
func CommitBranch(output string) string {
	if match := commitReport().FindStringSubmatch(output); match != nil {
		return match[1]
	}
	return ""
}

// git returns the arguments of the git subcommand, if the command runs that. It
// looks through wrappers such as sudo and env.
func (c command) git(subcommand string) ([]string, bool) {
	at := slices.IndexFunc(c.words, func(word string) bool { return path.Base(word) == "git" })
	if at < 0 || at > 0 && c.words[0] == "echo" {
		return nil, false
	}
	words := c.from(at).withoutGitOptions().words
	if len(words) < 2 {
		return nil, false
	}
	return words[2:], words[1] == subcommand
}

// withoutGitOptions returns a run of git without the options before its
// subcommand, in the folder that they name.
func (c command) withoutGitOptions() command {
	at := 1
	for ; at < len(c.words) && strings.HasPrefix(c.words[at], "-"); at++ {
		option := c.words[at]
		if !slices.Contains([]string{"-c", "-C", "--git-dir", "--work-tree"}, option) || at+1 == len(c.words) {
			continue
		}
		at++
		if option == "-C" && len(c.values[at]) == 1 {
			c.dir = from(c.dir, c.values[at][0].text)
		}
	}
	c.words = slices.Concat(c.words[:1], c.words[at:])
	c.values = slices.Concat(c.values[:1], c.values[at:])
	return c
}

func commitMessage(args []string, input string) string {
	var paragraphs []string
	for i, arg := range args {
		takesNext := arg == "--message" || isShortOption(arg) && strings.IndexByte(arg, 'm') == len(arg)-1
		if text, ok := strings.CutPrefix(arg, "--message="); ok {
			paragraphs = append(paragraphs, text)
		} else if takesNext && i+1 < len(args) {
			paragraphs = append(paragraphs, args[i+1])
		}
	}
	if len(paragraphs) == 0 {
		return strings.TrimSpace(input)
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

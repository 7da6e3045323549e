package review

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"memvault/internal/anchor"
	"memvault/internal/markdown"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/vault"
)

// The levels of a Problem. Only an error fails a check.
const (
	Error   = "error"
	Warning = "warning"
)

// A Problem is something wrong with a file of the vault.
type Problem struct {
	Level string `json:"level"`
	// Kind is frontmatter, conflict, secret, plain-text, unreadable, settings,
	// duplicate-id, fork, cycle, link or anchor.
	Kind    string `json:"kind"`
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// String returns the problem in the form that editors can jump to.
func (p Problem) String() string {
	return textutil.OneLine(fmt.Sprintf("%s:%d: %s: %s", p.Path, max(p.Line, 1), p.Level, p.Message))
}

// Check examines the notes that git would share, so not those in the inbox.
// shown is the vault's folder as problems are to name it. With encrypted, every
// note must be.
func Check(v *vault.Vault, shown string, encrypted bool) (problems []Problem, checked int, err error) {
	var names []string
	others := map[string]bool{}
	err = fs.WalkDir(os.DirFS(v.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (name == vault.Inbox || !vault.IsNoteFolder(entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && vault.IsNoteFile(entry.Name()):
			names = append(names, name)
		default:
			others[vault.LinkKey(name)] = true
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	notes := make([]*vault.Note, len(names))
	found := make([][]Problem, len(names))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		reading.Go(func() error {
			notes[i], found[i] = checkFile(v, name, path.Join(shown, name), encrypted)
			return nil
		})
	}
	_ = reading.Wait()
	notes = slices.DeleteFunc(notes, func(n *vault.Note) bool { return n == nil })
	known := byKey(notes)
	problems = slices.Concat(slices.Concat(found...), duplicates(notes), forks(notes, known), dangling(v, notes, known, others))
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	for i := range problems {
		problems[i].Message = redact.Text(problems[i].Message) // a CI log may be public
	}
	return problems, len(names), nil
}

// Unfit returns why a file of the vault must not be committed. Bad frontmatter
// is no reason, since the next commit can put it right.
func Unfit(v *vault.Vault, name, shown string, encrypted bool) []Problem {
	_, problems := checkFile(v, name, shown, encrypted)
	return slices.DeleteFunc(problems, func(p Problem) bool { return p.Level != Error || p.Kind == "frontmatter" })
}

// checkFile returns the note, without its body, and what is wrong with it alone.
func checkFile(v *vault.Vault, name, shown string, encrypted bool) (*vault.Note, []Problem) {
	data, err := v.ReadStored(name)
	if err != nil {
		return nil, []Problem{{Level: Error, Kind: "unreadable", Path: shown, Message: cmp.Or(errors.Unwrap(err), err).Error()}}
	}
	n := vault.Parse(name, data) // not decrypted, so that no title reaches a CI log
	n.Path, n.Body = shown, ""
	problems := checkText(shown, data)
	if !n.Locked && vault.IsNote(name) && (encrypted || vault.IsEncrypted(name)) {
		problems = append(problems, Problem{Level: Error, Kind: "plain-text", Path: shown, Message: "this note should be encrypted, and is not; run `memvault reencrypt`"})
	}
	// A conflict in the frontmatter also breaks it, and is the one to fix.
	if n.Fault != nil && !slices.ContainsFunc(problems, func(p Problem) bool { return p.Kind == "conflict" }) {
		problems = append(problems, Problem{Error, "frontmatter", shown, n.Fault.Line, n.Fault.Reason})
	}
	for _, text := range n.Anchors {
		if _, err := anchor.Parse(text); err != nil {
			problems = append(problems, Problem{Warning, "anchor", shown, lineOf(data, text), fmt.Sprintf("anchor %q: %v", text, err)})
		}
	}
	return n, problems
}

// checkText returns the secrets and the conflict markers in a note's bytes.
func checkText(shown string, data []byte) []Problem {
	text := textutil.Decode(data)
	var problems []Problem
	if !vault.IsEncrypted(shown) || !vault.Parse(path.Base(shown), data).Locked {
		for _, secret := range redact.Find(text) {
			problems = append(problems, Problem{Error, "secret", shown, secret.Line, "looks like a secret (" + secret.Kind + "); remove it, and revoke it if it was pushed"})
		}
	}
	number, fenced := 0, false
	for line := range strings.Lines(text) {
		number++
		if markdown.IsFence(line) {
			fenced = !fenced
		}
		// Seven > alone may be a deep quotation, and seven = underline a heading.
		if marker, _, _ := strings.Cut(strings.TrimRight(line, "\n"), " "); marker == "<<<<<<<" || marker == ">>>>>>>" && len(line) > 9 {
			if !fenced {
				return append(problems, Problem{Error, "conflict", shown, number, "a merge conflict is not resolved; keep one side and delete the markers"})
			} else if marker[0] == '<' {
				problems = append(problems, Problem{Warning, "conflict", shown, number, "a code block holds conflict markers; unless they are an example, resolve them"})
			}
		}
	}
	return problems
}

// lineOf returns the first line that holds text, in any letter case, or 0.
func lineOf(data []byte, text string) int {
	before, _, found := strings.Cut(strings.ToLower(textutil.Decode(data)), strings.ToLower(text))
	if !found {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}

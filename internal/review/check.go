package review

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"memvault/internal/anchor"
	"memvault/internal/diag"
	"memvault/internal/guard"
	"memvault/internal/markdown"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/vault"
)

// Check examines the notes that git would share, so not those in the inbox.
// shown is the vault's folder as problems are to name it. With encrypted, every
// note must be.
//
// The kinds of problem are frontmatter, conflict, secret, plain-text, unreadable,
// settings, inbox, duplicate-id, fork, cycle, link, anchor, forbid, text and date.
// Notes may also refer to the documents at the given paths.
func Check(v *vault.Vault, shown string, encrypted bool, documents ...string) (problems []diag.Diagnostic, checked int, err error) {
	called := newCatalog()
	for _, file := range documents {
		called.addFile((&vault.Note{ID: vault.FileID(file), Name: file}).Keys()...)
	}
	names, err := sharedNotes(v, func(other string) { called.addFile(vault.LinkKey(other)) })
	if err != nil {
		return nil, 0, err
	}
	// A large vault's notes do not fit in memory together, so the few that need a second look are read again.
	outlines := make([]*outline, len(names))
	problems = inParallel(names, func(i int, name string) []diag.Diagnostic {
		n, found := checkFile(v, name, path.Join(shown, name), encrypted)
		if n != nil {
			outlines[i] = called.outline(n)
		}
		return found
	})
	outlines = slices.DeleteFunc(outlines, func(o *outline) bool { return o == nil })
	called.addNotes(outlines)
	notes := inParallel(entangled(outlines), func(_ int, name string) []*vault.Note {
		if n, _, err := readShared(v, name, path.Join(shown, name)); err == nil {
			return []*vault.Note{n}
		}
		return nil
	})
	loose := inParallel(called.withLooseLinks(outlines), func(_ int, name string) []diag.Diagnostic {
		return dangling(v, name, path.Join(shown, name), called)
	})
	graph := vault.GraphOf(notes)
	problems = slices.Concat(problems, duplicates(notes), cycles(notes, graph), forks(notes, graph), loose)
	slices.SortStableFunc(problems, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	for i := range problems {
		problems[i].Message = redact.Text(problems[i].Message) // a CI log may be public
	}
	return problems, len(names), nil
}

// sharedNotes returns the names of the notes outside the inbox, and calls other with that of each other file.
func sharedNotes(v *vault.Vault, other func(name string)) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(v.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (name == vault.Inbox || !vault.IsNoteFolder(entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && vault.IsNoteFile(entry.Name()):
			names = append(names, name)
		default:
			other(name)
		}
		return nil
	})
	return names, err
}

// inParallel returns all that read makes of each name, in order.
func inParallel[T any](names []string, read func(i int, name string) []T) []T {
	results := make([][]T, len(names))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		reading.Go(func() error {
			results[i] = read(i, name)
			return nil
		})
	}
	_ = reading.Wait()
	return slices.Concat(results...)
}

// readShared returns a note without its body, and its bytes. It is not decrypted, so that no title reaches a CI log.
func readShared(v *vault.Vault, name, shown string) (*vault.Note, []byte, error) {
	data, err := v.ReadStored(name)
	if err != nil {
		return nil, nil, err
	}
	n := vault.Parse(name, data)
	n.Path, n.Body = shown, ""
	return n, data, nil
}

// Unfit returns why a file of the vault must not be committed. Bad frontmatter
// or a bad pattern is no reason, since the next commit can put it right.
func Unfit(v *vault.Vault, name, shown string, encrypted bool) []diag.Diagnostic {
	_, problems := checkFile(v, name, shown, encrypted)
	return slices.DeleteFunc(problems, func(p diag.Diagnostic) bool {
		return p.Level != diag.Error || p.Kind == "frontmatter" || p.Kind == "forbid"
	})
}

// checkFile returns the note, without its body, and what is wrong with it alone.
func checkFile(v *vault.Vault, name, shown string, encrypted bool) (*vault.Note, []diag.Diagnostic) {
	n, data, err := readShared(v, name, shown)
	if err != nil {
		return nil, []diag.Diagnostic{diag.Errorf("unreadable", "%v", cmp.Or(errors.Unwrap(err), err)).At(shown, 0)}
	}
	problems := checkText(shown, data)
	if !n.Locked && vault.IsNote(name) && (encrypted || vault.IsEncrypted(name)) {
		problem := diag.Errorf("plain-text", "this note should be encrypted, and is not; run `memvault reencrypt`")
		problems = append(problems, problem.At(shown, 0))
	}
	// A conflict in the frontmatter also breaks it, and is the one to fix.
	conflicted := slices.ContainsFunc(problems, func(p diag.Diagnostic) bool { return p.Kind == "conflict" })
	switch {
	case n.Fault == nil || conflicted:
	case n.Fault.Minor:
		problems = append(problems, diag.Warningf("text", "%s", n.Fault.Reason).At(shown, n.Fault.Line))
	default:
		problems = append(problems, diag.Errorf("frontmatter", "%s", n.Fault.Reason).At(shown, n.Fault.Line))
	}
	if fault := n.DateFault(time.Now()); fault != "" {
		problems = append(problems, diag.Warningf("date", "%s", fault).At(shown, lineOf(data, n.Created.Format("2006"))))
	}
	for _, err := range guard.Problems(n) {
		problems = append(problems, diag.Errorf("forbid", "%v", err).At(shown, lineOf(data, "\nforbid")+1))
	}
	for _, text := range n.Anchors {
		if _, err := anchor.Parse(text); err != nil {
			problems = append(problems, diag.Warningf("anchor", "anchor %q: %v", text, err).At(shown, lineOf(data, text)))
		}
	}
	return n, problems
}

// checkText returns the secrets and the conflict markers in a note's bytes.
func checkText(shown string, data []byte) []diag.Diagnostic {
	text := textutil.Decode(data)
	var problems []diag.Diagnostic
	if !vault.IsEncrypted(shown) || !vault.Parse(path.Base(shown), data).Locked {
		for _, secret := range redact.Find(text) {
			problem := diag.Errorf("secret", "looks like a secret (%s); remove it, and revoke it if it was pushed", secret.Kind)
			problems = append(problems, problem.At(shown, secret.Line))
		}
	}
	if visible := redact.Visible(text); visible != text {
		line := 1 + strings.Count(text[:commonPrefix(text, visible)], "\n")
		problems = append(problems, diag.Warningf("text", "it holds characters that a reviewer cannot see; remove them").At(shown, line))
	}
	number, fenced := 0, false
	for line := range strings.Lines(text) {
		number++
		if markdown.IsFence(line) {
			fenced = !fenced
		}
		// Seven > alone may be a deep quotation, and seven = underline a heading.
		marker, _, _ := strings.Cut(strings.TrimRight(line, "\n"), " ")
		if marker == "<<<<<<<" || marker == ">>>>>>>" && len(line) > 9 {
			if !fenced {
				problem := diag.Errorf("conflict", "a merge conflict is not resolved; keep one side and delete the markers")
				return append(problems, problem.At(shown, number))
			} else if marker[0] == '<' {
				problem := diag.Warningf("conflict", "a code block holds conflict markers; unless they are an example, resolve them")
				problems = append(problems, problem.At(shown, number))
			}
		}
	}
	return problems
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// lineOf returns the first line that holds text, in any letter case, or 0.
func lineOf(data []byte, text string) int {
	before, _, found := strings.Cut(strings.ToLower(textutil.Decode(data)), strings.ToLower(text))
	if !found {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}

package repo

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// A Message is what a commit says of itself.
type Message struct {
	Hash          string
	Author        string
	Written       time.Time
	Subject, Body string
}

// Messages returns those of the commits in revisions, such as "HEAD" or
// "v1..main", newest first and without merges.
func (l Log) Messages(ctx context.Context, revisions string) ([]Message, error) {
	if revisions == "HEAD" && l.repo.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD") == "" {
		return nil, nil
	}
	out, err := l.repo.git(ctx, "log", "-z", "--no-merges", "--format=%H%n%aN%n%at%n%s%n%b", "--end-of-options", revisions, "--")
	if err != nil {
		return nil, err
	}
	var messages []Message
	for _, entry := range fields(strings.ToValidUTF8(out, "\uFFFD")) {
		if f := strings.SplitN(entry, "\n", 5); len(f) == 5 {
			seconds, _ := strconv.ParseInt(f[2], 10, 64)
			messages = append(messages, Message{f[0], f[1], time.Unix(seconds, 0).UTC(), f[3], f[4]})
		}
	}
	return messages, nil
}

// A Patch is what a commit did to a text file that it left in place.
type Patch struct {
	Path string
	// Blob is the hash of the file as the commit left it.
	Blob  string
	IsNew bool
	// Size counts the lines added and removed.
	Size int
	// Added holds the first and last line of each run of new lines.
	Added [][2]int
}

// Patches returns the patches of each of the commits, by its full hash.
func (l Log) Patches(ctx context.Context, commits []string) (map[string][]Patch, error) {
	out, err := l.repo.start(ctx, call{
		args:   []string{"diff-tree", "--stdin", "--root", "-r", "--unified=0", "--full-index", "--find-renames", "--ignore-submodules"},
		stdin:  strings.NewReader(strings.Join(commits, "\n") + "\n"),
		online: true,
	})
	if err != nil {
		return nil, err
	}
	patches, err := readPatches(out.Reader)
	if err != nil {
		out.stop()
		return nil, err
	}
	// The commit at which a shallow clone starts only seems to add every file.
	for commit := range strings.FieldsSeq(readLine(l.repo.CommonDir, "shallow")) {
		delete(patches, commit)
	}
	return patches, out.wait()
}

func readPatches(diff *bufio.Reader) (map[string][]Patch, error) {
	patches := map[string][]Patch{}
	var commit string
	var patch Patch
	finish := func() {
		if patch.Path != "" {
			patches[commit] = append(patches[commit], patch)
		}
		patch = Patch{}
	}
	// Only a line's start matters, and a minified file is one long line.
	for continued := false; ; {
		data, more, err := diff.ReadLine()
		if errors.Is(err, io.EOF) {
			finish()
			return patches, nil
		} else if err != nil {
			return nil, err
		}
		isContent := continued || len(data) == 0
		if !isContent && patch.Size > 0 {
			isContent = strings.ContainsRune(`+-\`, rune(data[0]))
		}
		continued = more
		if isContent {
			continue
		}
		switch word, rest, spaced := strings.Cut(string(data), " "); {
		case !spaced:
			finish()
			commit = word
		case word == "diff":
			finish()
		default:
			patch.readHeader(word, rest)
		}
	}
}

func (p *Patch) readHeader(word, rest string) {
	switch word {
	case "new":
		p.IsNew = strings.HasPrefix(rest, "file")
	case "index": // old..new mode
		_, after, _ := strings.Cut(rest, "..")
		p.Blob, _, _ = strings.Cut(after, " ")
	case "+++":
		name := strings.TrimSuffix(rest, "\t")
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		if path, kept := strings.CutPrefix(name, "b/"); kept {
			p.Path = path
		}
	case "@@": // -12,3 +14,5 @@
		before, after, _ := strings.Cut(rest, " +")
		after, _, _ = strings.Cut(after, " ")
		_, removed := hunkRange(before)
		first, added := hunkRange(after)
		p.Size += removed + added
		if added > 0 {
			p.Added = append(p.Added, [2]int{first, first + added - 1})
		}
	}
}

// hunkRange reads "14,5", or "14" for a single line.
func hunkRange(text string) (first, length int) {
	start, count, several := strings.Cut(text, ",")
	first, _ = strconv.Atoi(start)
	if !several {
		return first, 1
	}
	length, _ = strconv.Atoi(count)
	return first, length
}

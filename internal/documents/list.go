package documents

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"memvault/internal/diag"
	"memvault/internal/fsutil"
	"memvault/internal/ignore"
	"memvault/vault"
)

// A Listing is the documents that there are now.
type Listing struct {
	Files map[string]bool
	// Watched has the signature of each folder and ignore file that the listing
	// depends on. While they all stay the same, so does the listing.
	Watched map[string]fsutil.FileSig
	// Warnings name the patterns that match nothing, and the files that are too large.
	Warnings []string
}

// A lister makes one Listing.
type lister struct {
	*Set
	Listing
	entries, matches int
	bytes            int64
}

// List finds the documents. Past a limit it stops at once, and lists none.
func (s *Set) List() (Listing, error) {
	l := &lister{Set: s, Listing: Listing{Files: map[string]bool{}, Watched: map[string]fsutil.FileSig{}}}
	for _, p := range s.patterns {
		glob, before := strings.Join(p.names, "/"), l.matches
		if err := l.list(p); err != nil {
			return Listing{}, fmt.Errorf("with %q, sources is over its limit of %w; name narrower folders", glob, err)
		}
		if l.matches == before {
			l.Warnings = append(l.Warnings, fmt.Sprintf("the source %q matches no Markdown; symlinks are not followed", glob))
		}
	}
	return l.Listing, nil
}

// list goes down to the pattern's base a name at a time, so through no symlink.
func (l *lister) list(p pattern) error {
	folder := ""
	var ignored ignore.Rules
	for name := range strings.FieldsFuncSeq(p.base, func(r rune) bool { return r == '/' }) {
		next := path.Join(folder, name)
		sig := fsutil.SettledSig(l.Path(folder))
		info, err := os.Lstat(l.Path(next))
		if err != nil || !info.IsDir() {
			l.Watched[folder] = sig
		}
		switch {
		case err != nil || l.leavesOut(p, next, info.IsDir()):
			return nil
		case !info.IsDir() && next == strings.Join(p.names, "/"):
			return l.add(next, fs.FileInfoToDirEntry(info))
		case !info.IsDir():
			return nil
		}
		ignored = l.withIgnoreFile(ignored, folder)
		folder = next
	}
	// Whoever names an ignored folder means all that is in it.
	if slices.Contains(l.Unshared(), path.Clean(p.base)) {
		ignored = nil
	}
	return l.walk(p, folder, p.base == strings.Join(p.names, "/"), ignored)
}

func (l *lister) withIgnoreFile(rules ignore.Rules, folder string) ignore.Rules {
	file := path.Join(folder, ".gitignore")
	sig := fsutil.SettledSig(l.Path(file))
	if !fsutil.Exists(l.Path(file)) {
		return rules
	}
	l.Watched[file] = sig
	return rules.WithFile(l.Path(file), strings.TrimPrefix(folder+"/", "/"))
}

// walk lists a folder. whole says that the pattern has matched it, or one above it.
func (l *lister) walk(p pattern, folder string, whole bool, ignored ignore.Rules) error {
	l.Watched[folder] = fsutil.SettledSig(l.Path(folder))
	entries, err := l.readFolder(folder)
	if err != nil {
		return err
	}
	ignored = l.withIgnoreFile(ignored, folder)
	for _, entry := range entries {
		file, isDir := path.Join(folder, fsutil.GitSpelling(entry.Name())), entry.IsDir()
		if !isDir && !vault.IsMarkdown(file) || l.leavesOut(p, file, isDir) || ignored.Match(file, isDir) {
			continue
		}
		matches := whole || p.rule.Match(file, isDir)
		switch {
		case isDir && (matches || p.mayMatchBelow(file)) && !l.isRepository(file):
			err = l.walk(p, file, matches, ignored)
		case !isDir && matches:
			err = l.add(file, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p pattern) mayMatchBelow(folder string) bool {
	for i, name := range strings.Split(folder, "/") {
		if p.names[i] == "**" {
			return true
		}
		if matches, _ := path.Match(strings.ReplaceAll(p.names[i], "[!", "[^"), name); !matches || i == len(p.names)-1 {
			return false
		}
	}
	return true
}

// isRepository reports whether a folder is a submodule or another work tree.
func (l *lister) isRepository(folder string) bool {
	return fsutil.Exists(l.Path(folder + "/.git"))
}

// readFolder returns nothing for a folder that cannot be read.
func (l *lister) readFolder(folder string) (entries []fs.DirEntry, overLimit error) {
	const batch = 1000
	f, err := os.Open(l.Path(folder))
	if err != nil {
		return nil, nil
	}
	defer func() { _ = f.Close() }()
	for err == nil {
		var more []fs.DirEntry
		more, err = f.ReadDir(batch)
		entries = append(entries, more...)
		l.entries += len(more)
		if l.entries > MaxEntries {
			return nil, fmt.Errorf("%d files and folders to look through, for at most %d documents", MaxEntries, MaxFiles)
		}
	}
	return entries, nil
}

func (l *lister) add(file string, entry fs.DirEntry) (overLimit error) {
	info, err := entry.Info()
	isDocument := err == nil && info.Mode().IsRegular() && vault.IsMarkdown(file)
	if !isDocument {
		return nil
	}
	l.matches++
	if l.Files[file] {
		return nil
	}
	l.Files[file] = true
	if info.Size() > vault.MaxNoteSize {
		l.Warnings = append(l.Warnings, fmt.Sprintf("%s is over the limit of 1 MiB, so it is left out", file))
	} else {
		l.bytes += info.Size()
	}
	switch {
	case len(l.Files) > MaxFiles:
		return fmt.Errorf("%d documents", MaxFiles)
	case l.bytes > MaxBytes:
		return fmt.Errorf("%d MiB", MaxBytes>>20)
	}
	return nil
}

// Check says what is wrong with the patterns, and with what they match.
func (s *Set) Check() (problems []diag.Diagnostic) {
	listing, err := s.List()
	if err := errors.Join(s.Invalid, err); err != nil {
		problems = append(problems, diag.Errorf("sources", "%v", err))
	}
	for _, warning := range listing.Warnings {
		problems = append(problems, diag.Warningf("sources", "%s", warning))
	}
	return problems
}

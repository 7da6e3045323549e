package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"memvault/internal/documents"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/redact"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	markdownSource = "import/markdown"
	// originProperty is the file that a note was imported from, if that is in the repository.
	originProperty = "origin"
)

// A document is a Markdown file on its way to being a note.
type document struct {
	file     string // absolute
	note     *vault.Note
	isRecord bool
}

// MarkdownSources returns those of the usual places for a project's decision
// records, Cursor rules and Claude Code memory that exist.
func MarkdownSources(root string) []string {
	var places []string
	for _, folder := range documents.RecordFolders() {
		places = append(places, filepath.Join(root, folder))
	}
	places = append(places, filepath.Join(root, ".cursor", "rules"), filepath.Join(root, ".cursorrules"))
	if home, err := os.UserHomeDir(); err == nil {
		places = append(places, event.ClaudeMemoryDir(home, root))
	}
	return slices.DeleteFunc(places, func(place string) bool {
		_, err := os.Stat(place)
		return err != nil
	})
}

// Markdown imports files and folders of Markdown, and leaves them as they are.
// Links among the files lead to the new notes.
func Markdown(ctx context.Context, sources []string, into *Destination) (*Batch, error) {
	m := &markdownReader{into: into, origins: originsOf(into), byFile: map[string]*document{}, byID: map[string]*document{}}
	m.batch = &Batch{Files: map[string]string{}}
	for _, source := range sources {
		if err := m.walk(ctx, source); err != nil {
			return nil, err
		}
	}
	links := newLinker(m.documents, into)
	links.supersede()
	for _, d := range m.documents {
		links.rewrite(d)
		m.batch.Notes = append(m.batch.Notes, d.note)
		m.batch.Files[d.note.ID] = cmp.Or(property(d.note, originProperty), d.file)
	}
	return m.batch, nil
}

type markdownReader struct {
	into      *Destination
	origins   origins
	batch     *Batch
	documents []*document
	byFile    map[string]*document
	byID      map[string]*document
}

func (m *markdownReader) walk(ctx context.Context, source string) error {
	root, err := filepath.Abs(source)
	if err == nil {
		root, err = fsutil.Resolve(root)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; name a Markdown file or a folder of them", source)
	} else if err != nil {
		return err
	}
	committed := firstCommitTimes(ctx, root)
	found := false
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		name := filepath.Base(file)
		switch {
		case err != nil && file == root:
			return err
		case err != nil:
			m.batch.reject(err)
		case entry.IsDir() && file == m.into.dir,
			entry.IsDir() && file != root && (name == "node_modules" || !vault.IsNoteFolder(name) && name != ".cursor"):
			return fs.SkipDir
		case entry.Type().IsRegular() && isMarkdown(name) && m.byFile[file] == nil:
			found = true
			m.read(file, root, committed[file])
		case m.byFile[file] != nil:
			found = true
		}
		return nil
	})
	if err == nil && !found {
		return fmt.Errorf("%s holds no Markdown (.md, .markdown, .mdc or .cursorrules) from outside the vault", source)
	}
	return err
}

func isMarkdown(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return name == ".cursorrules" || name[0] != '.' && slices.Contains([]string{".md", ".markdown", ".mdc"}, extension)
}

// firstCommitTimes dates the files at or below root, if git knows them.
func firstCommitTimes(ctx context.Context, root string) map[string]time.Time {
	times := map[string]time.Time{}
	r, err := repo.Find(root)
	if err != nil {
		return times
	}
	rel, _ := r.Rel(root)
	byPath, _ := r.Log().FirstCommitTimes(ctx, rel) // without git, the file's own time will do
	for path, when := range byPath {
		times[r.Abs(path)] = when
	}
	return times
}

func (m *markdownReader) read(file, root string, committed time.Time) {
	byAgent := isAgentMemory(file)
	text, err := readText(file, byAgent)
	if err != nil {
		m.batch.reject(err)
		return
	}
	// The folder that was named counts, but not those above it.
	place, _ := filepath.Rel(filepath.Dir(root), file)
	if file == root {
		place = filepath.Join(filepath.Base(filepath.Dir(file)), place)
	}
	place = filepath.ToSlash(place)
	text = quoteValues(text)
	d := &document{file: file}
	d.note, d.isRecord = vault.ParseRecord(place, []byte(text))
	n := d.note
	if reason := n.WhyNoKnowledge(); reason != "" {
		m.batch.skip(reason)
		return
	}
	d.adapt(place, text)
	m.identify(d)
	m.byFile[file], m.byID[n.ID] = d, d
	m.documents = append(m.documents, d)

	n.Created = cmp.Or(n.Created, committed)
	if n.Created.IsZero() {
		n.Created = modified(file)
	}
	// Other notes link to the name, so it is settled now, and holds no secret.
	n.Title = redact.Text(n.Title)
	if held := m.into.notes[n.ID]; held != nil {
		n.Name = held.Name
		return
	}
	if n.Fault != nil {
		m.batch.Warnings = append(m.batch.Warnings, fmt.Sprintf("%s: %v", file, n.Fault))
	}
	n.Name = vault.FileName(n, isPrivate(n, place, byAgent))
}

// readText returns a file's text, redacted. Titles and descriptions are cut from it,
// and there a secret's end, or the name of its property, would no longer give it away.
func readText(file string, byAgent bool) (string, error) {
	folder := vault.Vault{Dir: filepath.Dir(file)}
	data, err := folder.ReadFile(filepath.Base(file))
	if err != nil {
		return "", err
	}
	if fault := vault.EncodingFault(data); fault != nil {
		return "", fmt.Errorf("%s: %w", file, fault)
	}
	text := textutil.Decode(data)
	if strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%s is not text; save it as UTF-8", file)
	}
	redactor := redact.Session{Personal: byAgent}
	return redactor.Text(text), nil
}

func modified(file string) time.Time {
	if info, err := os.Stat(file); err == nil {
		return info.ModTime().UTC().Truncate(time.Second)
	}
	return time.Now().UTC().Truncate(time.Second)
}

// identify gives the note an id that is the same on every machine.
func (m *markdownReader) identify(d *document) {
	n := d.note
	// Where a folder lies differs among teammates, so outside the repository
	// only the end of the path counts, and the title tells namesakes apart.
	origin := []string{markdownSource, filepath.Base(filepath.Dir(d.file)), stem(d.file), n.Title}
	derived := vault.DeriveID(norm.NFC.String(strings.Join(origin, "\x00"))) // macOS may decompose accents
	if path, ok := m.into.repoPath(d.file); ok {
		derived = vault.FileID(path)
		setProperty(n, originProperty, path)
		if held := m.origins.noteOf(path, n.Title); held != nil && m.byID[held.ID] == nil {
			if !n.ImplicitID && n.ID != held.ID {
				n.Aliases = append(n.Aliases, n.ID)
			}
			n.ID, n.ImplicitID = held.ID, false
			return
		}
		// The note of a file that was here before has followed it elsewhere.
		for m.into.notes[derived] != nil && property(m.into.notes[derived], originProperty) != "" {
			derived = vault.DeriveID(derived)
		}
	}
	for m.byID[derived] != nil {
		derived = vault.DeriveID(derived)
	}
	if !n.ImplicitID {
		// The writer's own id stands, unless it already means another note.
		held := m.into.notes[n.ID]
		same := held == nil || held.Title == n.Title || slices.Contains(held.Aliases, stem(d.file))
		if m.byID[n.ID] == nil && m.into.notes[derived] == nil && same {
			return
		}
		n.Aliases = append(n.Aliases, n.ID)
	}
	n.ID, n.ImplicitID = derived, false
}

// stem returns a file's name without its folder and extension.
func stem(file string) string {
	base := filepath.Base(file)
	return cmp.Or(strings.TrimSuffix(base, filepath.Ext(base)), base[1:])
}

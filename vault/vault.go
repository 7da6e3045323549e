package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// MaxNoteSize is the size of the largest note, in bytes.
const MaxNoteSize = 1 << 20

// ErrTooLarge is returned for a note over MaxNoteSize.
var ErrTooLarge = errors.New("a note may be at most 1 MiB; split it, or link to the large part")

// A Vault is a folder of notes. Names are slash-separated paths inside it, and
// symlinks are never followed.
type Vault struct {
	Dir string
	// Cipher is for encrypted notes. Without one, they are locked.
	Cipher Cipher
}

// Path returns where the file called name is.
func (v *Vault) Path(name string) string {
	return filepath.Join(v.Dir, filepath.FromSlash(name))
}

// Read parses the note called name. One that cannot be decrypted is Locked.
func (v *Vault) Read(name string) (*Note, error) {
	data, err := v.ReadStored(name)
	if err != nil {
		return nil, err
	}
	return v.Open(name, data), nil
}

// Body returns the text below a note's frontmatter, which it spares the time of
// parsing, or "" if the note cannot be read.
func (v *Vault) Body(name string) string {
	data, _ := v.ReadFile(name)
	return trimBlankLines(skipBlock(withYAMLFrontmatter(textutil.Decode(data))))
}

// ReadFile returns the text of the note called name, or ErrLocked.
func (v *Vault) ReadFile(name string) ([]byte, error) {
	stored, err := v.ReadStored(name)
	if err != nil {
		return nil, err
	}
	return v.Decode(name, stored)
}

// ReadStored returns a note's bytes as git sees them, still encrypted if it is.
func (v *Vault) ReadStored(name string) ([]byte, error) {
	file := v.Path(name)
	info, err := os.Lstat(file)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: file, Err: fs.ErrNotExist}
	case info.Size() > maxStoredSize(name):
		return nil, &fs.PathError{Op: "read", Path: file, Err: ErrTooLarge}
	}
	return fsutil.ReadFile(file)
}

// Exists reports whether anything is called name.
func (v *Vault) Exists(name string) bool {
	_, err := os.Lstat(v.Path(name))
	return err == nil
}

// HasFile reports whether name is a plain file that no symlink leads to.
func (v *Vault) HasFile(name string) bool {
	info, err := os.Lstat(v.Path(name))
	if err != nil || !info.Mode().IsRegular() || !fs.ValidPath(name) {
		return false
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(v.Path(folder)); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}

// A File is the bytes of a note under its name.
type File struct {
	Name string
	Data []byte
	// Replaces, unless it is zero, is the digest of the only text that may be
	// overwritten. With any other there, the write fails with fsutil.ErrChanged.
	Replaces Digest
}

// Write creates or replaces the files. Each is written whole or not at all.
func (v *Vault) Write(files ...File) error {
	folders := map[string]bool{}
	var batch []fsutil.File
	for _, f := range files {
		data, err := v.encode(f)
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
		if !filepath.IsLocal(f.Name) || !IsNote(f.Name) {
			return fmt.Errorf("%q is not the name of a note inside the vault", f.Name)
		}
		if f.Replaces == (Digest{}) {
			folders[path.Dir(f.Name)] = true
			batch = append(batch, fsutil.File{Path: v.Path(f.Name), Data: data})
		} else if err := v.swap(f, data); err != nil {
			return err
		}
	}
	if len(batch) == 0 {
		return nil
	}
	return v.inFolders(folders, func() error { return fsutil.WriteFiles(batch, 0o644) })
}

func (v *Vault) swap(f File, data []byte) error {
	return fsutil.Swap(v.Path(f.Name), data, func(stored []byte) bool {
		text, err := v.Decode(f.Name, stored)
		return err == nil && DigestOf(text) == f.Replaces
	})
}

// inFolders makes the folders and then calls write. It tries again if one has
// gone, as git removes each folder that a checkout leaves empty.
func (v *Vault) inFolders(folders map[string]bool, write func() error) error {
	attempt := func() error {
		for folder := range folders {
			if err := v.makeFolder(folder); err != nil {
				return err
			}
			if err := v.hideInbox(folder); err != nil {
				return err
			}
		}
		return write()
	}
	err := attempt()
	for tries := 1; tries < 3 && errors.Is(err, fs.ErrNotExist); tries++ {
		err = attempt()
	}
	return err
}

// hideInbox gives the inbox an ignore file of its own before a note goes into
// folder. The vault's is missing on a branch from before the vault, and after
// `git clean` if it was never committed, while the inbox stays.
func (v *Vault) hideInbox(folder string) error {
	const name = Inbox + "/.gitignore"
	const everything = "*\n"
	if top, _, _ := strings.Cut(folder, "/"); top != Inbox {
		return nil
	}
	if rules, _ := v.ReadStored(name); string(rules) == everything {
		return nil
	}
	return fsutil.WriteFile(v.Path(name), []byte(everything), 0o644)
}

// Move renames a note, in one step, to a name that is not in use.
func (v *Vault) Move(from, to string) error {
	if IsEncrypted(from) != IsEncrypted(to) {
		return fmt.Errorf("cannot move %s to %s: only one is the name of an encrypted note", from, to)
	}
	if v.Exists(to) {
		return &fs.PathError{Op: "move", Path: v.Path(to), Err: fs.ErrExist}
	}
	return v.inFolders(map[string]bool{path.Dir(to): true}, func() error { return fsutil.Rename(v.Path(from), v.Path(to)) })
}

// Remove deletes the note called name.
func (v *Vault) Remove(name string) error {
	return fsutil.Remove(v.Path(name))
}

// makeFolder creates a folder and its parents. A symlink that arrived with a
// clone must not lead a write out of the vault.
func (v *Vault) makeFolder(name string) error {
	if name == "." {
		return nil
	}
	if err := v.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	dir := v.Path(name)
	if err := os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(dir)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a symlink or a file; replace it with a folder", dir)
	}
	return err
}
